import { useLayoutEffect } from "preact/hooks";

/** Whether a key is a shortcut: not typing, not in a dialog, and not the browser's. */
function isForPage(event: KeyboardEvent): boolean {
  const isTaken =
    (event.target as Element).closest("input, textarea, select") ??
    document.querySelector("dialog[open]");
  return !isTaken && !event.ctrlKey && !event.metaKey && !event.altKey && !event.defaultPrevented;
}

/** Shortcuts that work while a component shows. */
export function useKeys(actions: Partial<Record<string, () => void>>): void {
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const action = isForPage(event) ? actions[event.key] : undefined;
      if (action) event.preventDefault();
      action?.();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [actions]);
}
