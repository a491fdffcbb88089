/** The server's open captures, which are the page's tabs. */
import { get, messageOf, post, send, type Parameters } from "../api/client";
import type { Capture, Session } from "../api/types";
import { adjust, go, hashOf, parseHash, selection, type Selection } from "./selection";
import { Store } from "./store";

const POLL_MS = 150;

export const session = new Store<Session | undefined>(undefined);

/** The outcome of an action that has no place of its own on the page. */
export const notice = new Store<{ text: string; isError: boolean } | undefined>(undefined);

export function complain(error: unknown): void {
  notice.set({ text: messageOf(error), isError: true });
}

const captures = () => session.value?.captures ?? [];

export const findCapture = (id: string | undefined): Capture | undefined =>
  captures().find((capture) => String(capture.id) === id);

let poll: number | undefined;

export async function refresh(): Promise<void> {
  session.set(await send<Session>(get("captures")));
  clearTimeout(poll);
  if (captures().some((capture) => capture.state === "opening"))
    poll = window.setTimeout(() => void refresh().catch(complain), POLL_MS);
}

const lastSelections = new Map<string | undefined, Selection>();

/** Each tab comes back as it was left. */
export function showCapture(id: number | undefined): void {
  const capture = id?.toString();
  lastSelections.set(selection.value.capture, selection.value);
  go(id === undefined ? {} : (lastSelections.get(capture) ?? { capture }));
}

/** Ids last only as long as the server, so a project's view names captures by their places. */
function renumber(view: Selection, rename: (id: string) => number | undefined): Selection {
  const renamed = (id?: string) => (id ? rename(id)?.toString() : undefined);
  return { ...view, capture: renamed(view.capture), base: renamed(view.base) };
}

/** With no project, it is just the first tab. */
function restoredView(): Selection {
  const { view = "", ids = captures().map(({ id }) => id) } = session.value?.project ?? {};
  return renumber({ capture: "0", ...parseHash(view) }, (place) => ids[Number(place)]);
}

export async function saveProject(path: string): Promise<void> {
  const ids = captures().flatMap(({ id, state }) => (state === "failed" ? [] : id));
  const view = renumber(selection.value, (id) =>
    ids.includes(Number(id)) ? ids.indexOf(Number(id)) : undefined,
  );
  await send(post("project", { path, id: ids }, hashOf(view)));
  await refresh();
  notice.set({ text: `Saved ${path}`, isError: false });
}

export async function start(): Promise<void> {
  await refresh();
  if (!selection.value.capture) adjust({ ...restoredView(), ...selection.value });
}

/** Opens a capture, or those of a project. */
export async function open(parameters: Parameters & { path: string }): Promise<void> {
  const opened = await send<Capture>(post("open", parameters));
  await refresh();
  if (session.value?.project?.path === parameters.path) go(restoredView());
  else showCapture(opened.id);
}

export async function close(id: number): Promise<void> {
  const place = captures().findIndex((capture) => capture.id === id);
  if (selection.value.capture === String(id))
    showCapture((captures()[place + 1] ?? captures()[place - 1])?.id);
  await send(post("close", { id }));
  await refresh();
}

export const baseName = (path: string): string => path.split("/").filter(Boolean).at(-1) ?? path;

/** With its folder where another tab has the same name, as workloads of one chip do. */
export function nameOf({ path, run, method }: Capture): string {
  const clashes = captures().some((c) => c.path !== path && baseName(c.path) === baseName(path));
  const name = clashes ? path.split("/").filter(Boolean).slice(-2).join("/") : baseName(path);
  return [name, run != null && `run ${run}`, method].filter(Boolean).join(", ");
}
