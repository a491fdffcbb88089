/** One of the server's permitted folders, and the way to the others. */
import { useEffect, useRef } from "preact/hooks";
import { get } from "../api/client";
import type { Entry, Listing } from "../api/types";
import { useAnswer, type Answer } from "../api/useAnswer";
import { Await } from "../parts/Await";
import { Search } from "../parts/controls";
import { Icon } from "../parts/Icon";
import { spellAmount, spellBytes } from "../spell";
import { findCapture } from "../state/session";
import { Store, useStore } from "../state/store";

/** Every dialog starts where the last one was. With no path it lists the roots. */
const folder = new Store<string | undefined>(undefined);
const search = new Store("");
folder.subscribe(() => search.set(""));

export function useListing(): Answer<Listing> {
  const [path, words] = [useStore(folder), useStore(search)];
  const answer = useAnswer<Listing>(get("browse", { path, search: words }));
  useEffect(() => () => search.set(""), []);
  const [only, ...others] = answer.data && !answer.data.path ? answer.data.entries : [];
  const isOneRoot = only?.is_folder && !others.length && !findCapture(only.path);
  useEffect(() => {
    if (isOneRoot && !path && !words) folder.set(only.path);
  }, [isOneRoot]);
  return answer;
}

interface Props {
  answer: Answer<Listing>;
  /** Without it, only folders can be entered. */
  onOpen?: (entry: Entry) => void;
}

function moveFocus(event: KeyboardEvent & { currentTarget: HTMLElement }) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  const buttons = [
    ...event.currentTarget.querySelectorAll<HTMLElement>("button:first-child:enabled"),
  ];
  buttons[
    buttons.findIndex((button) => button.parentElement?.contains(event.target as Node)) + step
  ]?.focus();
  event.preventDefault();
}

export function Folder({ answer, onOpen }: Props) {
  const list = useRef<HTMLUListElement>(null);
  const { path, parent, roots = [] } = answer.data ?? {};
  useEffect(() => {
    if (onOpen) list.current?.querySelector("button")?.focus();
  }, [path, !answer.data]);
  // The first click of a double one has put another folder's entries under the pointer.
  const ignoreRepeats = (event: MouseEvent) => {
    if (event.detail > 1) event.stopPropagation();
  };
  const canRise = answer.error ?? (path && (parent ?? roots.length > 1));
  return (
    <>
      <div class="path">
        <button
          type="button"
          aria-label="Up"
          disabled={!canRise}
          onClick={() => folder.set(parent ?? undefined)}
        >
          <Icon name="up" />
        </button>
        <code>{path ?? "The paths that are served"}</code>
        <Search
          label="Search this folder"
          value={search.value}
          onInput={(words) => search.set(words)}
        />
      </div>
      <Await answer={answer}>
        {({ entries, total }) => (
          <ul
            class="entries"
            key={path}
            ref={list}
            onKeyDown={moveFocus}
            onClickCapture={ignoreRepeats}
          >
            {entries.map((entry) => (
              <li key={entry.path}>
                <button
                  type="button"
                  class={entry.is_capture || entry.is_folder ? "plain" : "plain faint"}
                  disabled={!entry.is_folder && !onOpen}
                  onClick={() => (entry.is_folder ? folder.set(entry.path) : onOpen?.(entry))}
                >
                  <Icon name={entry.is_capture ? "capture" : entry.is_folder ? "folder" : "file"} />
                  <span>{entry.name}</span>
                </button>
                {!entry.is_folder && entry.size !== null && (
                  <small class="faint">{spellBytes(entry.size)}</small>
                )}
                {entry.is_capture && onOpen && (
                  <button
                    type="button"
                    aria-label={`Open ${entry.name}`}
                    onClick={() => onOpen(entry)}
                  >
                    Open
                  </button>
                )}
              </li>
            ))}
            {!entries.length && (
              <li class="faint">{search.value ? "Nothing matches." : "This folder is empty."}</li>
            )}
            {total > entries.length && (
              <li class="faint">A search finds the other {spellAmount(total - entries.length)}.</li>
            )}
          </ul>
        )}
      </Await>
    </>
  );
}
