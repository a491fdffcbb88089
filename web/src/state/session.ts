/** The server's open captures, which are the page's tabs. */
import { get, messageOf, post, send, type Parameters } from "../api/client";
import type { Capture, Saving, Session } from "../api/types";
import { keyOf, nameAmong } from "./names";
import { parseView, selectionOfFlags, spellView } from "./project";
import { adjust, go, selection, type Selection } from "./selection";
import { Store } from "./store";

/** How often the server is asked: while a capture opens, and else whether one was rewritten. */
const OPENING_POLL_MS = 150;
const POLL_MS = 2000;

export const session = new Store<Session | undefined>(undefined);

/** The outcome of an action that has no place of its own on the page. */
export const notice = new Store<{ text: string; isError: boolean } | undefined>(undefined);

export function complain(error: unknown): void {
  notice.set({ text: messageOf(error), isError: true });
}

const captures = () => session.value?.captures ?? [];

export const findCapture = (key: string | undefined): Capture | undefined =>
  captures().find((capture) => keyOf(capture) === key);

export const nameOf = (capture: Capture): string => nameAmong(capture, captures());

/** By capture: the selection that its tab was left with. */
const tabs = new Map<string | undefined, Selection>();
selection.subscribe((now) => tabs.set(now.capture, now));

const tabOf = (capture: string): Selection => tabs.get(capture) ?? { capture };

export const showCapture = (capture: Capture | undefined): void =>
  go(capture ? tabOf(keyOf(capture)) : {});

/** A kernel is selected by its name, which lasts. Numbers would now mean other records. */
function noteRewritten(capture: Capture) {
  const key = keyOf(capture);
  const numbers = {
    shape: undefined,
    dispatch: undefined,
    slice: undefined,
    mark: undefined,
    instruction: undefined,
  };
  tabs.set(key, { ...tabOf(key), ...numbers });
  if (selection.value.capture === key) adjust(numbers);
  notice.set({ text: `${nameOf(capture)} changed on disk, and was read again.`, isError: false });
}

let poll: number | undefined;
let [asked, answered] = [0, 0];

export async function refresh(): Promise<void> {
  const turn = ++asked;
  const fresh = await send<Session>(get("captures"));
  if (turn < answered) return;
  answered = turn;
  for (const capture of fresh.captures)
    if (captures().some(({ id, revision }) => id === capture.id && revision !== capture.revision))
      noteRewritten(capture);
  if (JSON.stringify(fresh) !== JSON.stringify(session.value)) session.set(fresh);
  clearTimeout(poll);
  const isOpening = fresh.captures.some(({ state }) => state === "opening");
  poll = window.setTimeout(checkDisk, isOpening ? OPENING_POLL_MS : POLL_MS);
}

export function checkDisk(): void {
  if (!document.hidden) void refresh().catch(complain);
}

/** Gives each tab of the project its selection, and returns that of the one in front. */
function restoreProject(project: NonNullable<Session["project"]>): Selection {
  const keys = project.ids.map(
    (id) =>
      captures()
        .filter((each) => each.id === id)
        .map(keyOf)[0],
  );
  const saved = parseView(project.view, keys);
  for (const capture of keys) tabs.set(capture, { ...selectionOfFlags(project.flags), capture });
  for (const tab of saved) tabs.set(tab.capture, tab);
  return tabs.get(saved[0]?.capture ?? keys[0]) ?? {};
}

/** Resolves to false, with nothing written, if there is such a file and it may not be replaced. */
export async function saveProject(path: string, mayReplace: boolean): Promise<boolean> {
  const saved = captures().filter(({ state }) => state !== "failed");
  const keys = saved.map(keyOf);
  const isInFront = (key: string) => Number(key === selection.value.capture);
  const view = spellView([...keys].sort((a, b) => isInFront(b) - isInFront(a)).map(tabOf), keys);
  const parameters = { path, id: saved.map(({ id }) => id), if_new: mayReplace ? undefined : 1 };
  if ((await send<Saving>(post("project", parameters, view))).exists) return false;
  await refresh();
  notice.set({ text: `Saved ${path}`, isError: false });
  return true;
}

/** An address that names no capture is about the first. */
export async function start(): Promise<void> {
  await refresh();
  document.addEventListener("visibilitychange", checkDisk);
  const wanted = selection.value;
  const [project, first] = [session.value?.project, captures()[0]];
  const front = project ? restoreProject(project) : { capture: first && keyOf(first) };
  adjust(Object.keys(wanted).length ? { capture: front.capture, ...wanted } : front);
}

/** Opens a capture, or those of a project. `place` changes the selection of the capture's tab. */
export async function open(
  parameters: Parameters & { path: string },
  place?: Selection,
): Promise<void> {
  const opened = await send<Capture>(post("open", parameters));
  await refresh();
  const project = session.value?.project;
  if (project?.path === parameters.path) go(restoreProject(project));
  else go({ ...tabOf(keyOf(opened)), ...place });
}

export async function close(capture: Capture): Promise<void> {
  const place = captures().findIndex(({ id }) => id === capture.id);
  await send(post("close", { id: capture.id }));
  const others = captures().filter(({ id }) => id !== capture.id);
  answered = ++asked; // An answer that is on its way would still list it.
  if (session.value) session.set({ ...session.value, captures: others });
  if (selection.value.capture === keyOf(capture)) showCapture(others[place] ?? others.at(-1));
  await refresh();
}
