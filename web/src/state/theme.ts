/** Dark or light: the system's, until the reader chooses. */
import { Store } from "./store";

const KEY = "ridgepoint-theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/** A browser may forbid storage; the choice then lasts as long as the page. */
function storage(): Storage | undefined {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}

const preferred = () => storage()?.getItem(KEY) ?? (systemIsDark.matches ? "dark" : "light");

export const theme = new Store("light");
theme.subscribe((name) => (document.documentElement.dataset.theme = name));
theme.set(preferred());
systemIsDark.addEventListener("change", () => theme.set(preferred()));

export function toggleTheme(): void {
  theme.set(theme.value === "dark" ? "light" : "dark");
  storage()?.setItem(KEY, theme.value);
}
