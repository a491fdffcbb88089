/** The captures in a folder of ranks or cases. */
import { get } from "../api/client";
import { rowsOf, textOf } from "../api/report";
import type { Capture, Cell } from "../api/types";
import { useAnswer } from "../api/useAnswer";
import { toKernel, toWindow, type Selection } from "../state/selection";
import { complain, open } from "../state/session";

export interface Members {
  /** The path of a rank or a case, if that is one capture. */
  pathOf: (key: "rank" | "case", name: Cell | undefined) => string | undefined;
  /** Captures of counters are set against the first, and a report calls them "Run 1" and so on. */
  runs: string[];
  isLoading: boolean;
}

/** A folder whose captures have counters. Its report sets the others against the first. */
export const isFolderOfRuns = ({ format, has }: Capture): boolean =>
  format === "cases" && has.panels;

export function useMembers(capture: Capture): Members {
  const { id, format, rank } = capture;
  const isFolder = format === "cases" || rank !== null;
  const { data, isLoading } = useAnswer(isFolder ? get("info", { id, only: "captures" }) : null);
  const pathOf: Members["pathOf"] = (key, name) => {
    const own = rowsOf(data, "captures").filter((row) => row[key] === name);
    return own.length === 1 ? textOf(own[0]?.path) : undefined;
  };
  const runs = isFolderOfRuns(capture)
    ? rowsOf(data, "captures").map((row) => textOf(row.case))
    : [];
  return { pathOf, runs, isLoading };
}

/** The text with each "Run 2" replaced by the name of that case. */
export const withCases = (text: string, runs: string[]): string =>
  text.replace(/\bRun (\d+)\b/g, (run, number: string) => runs[Number(number) - 1] ?? run);

/** Opens one in a tab of its own. A `place` in it is shown without the selection that the tab had. */
export function openMember(path: string, place?: Selection): void {
  const whole = {
    ...toKernel(),
    ...toWindow(),
    view: undefined,
    metric: undefined,
    table: undefined,
  };
  open({ path }, place && { ...whole, ...place }).catch(complain);
}

/** Opens both, and sets the first against the second. */
export function compareMembers(path: string, base: string): void {
  void open({ path: base }).then(() => openMember(path, { view: "compare", base }), complain);
}
