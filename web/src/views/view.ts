/** What a view is, and how it asks for the selection. all.ts lists the views. */
import type { FunctionComponent } from "preact";
import { get, type Parameters } from "../api/client";
import { FIRST_ROWS, rowsOf } from "../api/report";
import type { Capture, Report, Row } from "../api/types";
import { useAnswer, type Answer } from "../api/useAnswer";
import { filtersOf, isNarrowed, windowOf, type Selection } from "../state/selection";

/** What every view is given. */
export interface ViewProps {
  capture: Capture;
  /** The report on all of the capture. It tells what the capture has. */
  whole: Report;
  /** The report on all kernels of the window. A long table has only its first rows. */
  overview: Report;
  now: Selection;
  /** What the selection comes to: the row of api/selection, if any dispatches are chosen. */
  selected: Row | undefined;
  /** While this is true, the selection may yet turn out to hold nothing. */
  isResolving: boolean;
  /** The views that the capture has. */
  views: View[];
}

/** What tells whether a capture has a view. */
export type Contents = Pick<ViewProps, "capture" | "whole">;

export type Part = "kernel" | "shape" | "dispatch" | "window";

export const EVERY_PART: Part[] = ["kernel", "shape", "dispatch", "window"];

export interface View {
  id: string;
  title: string;
  Body: FunctionComponent<ViewProps>;
  /** Whether the capture has what it shows. Without this, every capture has. */
  applies?: (contents: Contents) => unknown;
  /** The parts of the selection that narrow it. For any other, the page says that it shows all. */
  obeys?: Part[] | ((props: ViewProps) => Part[]);
  /** What it does with the selection instead. Such a view also shows while that holds nothing. */
  marks?: string;
  /** The report's sections that it shows, and which Report therefore leaves out. */
  sections?: RegExp;
  /** The same for single tables. */
  tables?: RegExp;
}

/** The view that shows a table of the report, if that is not Report. */
export const homeOf = (views: View[], section: string, table: string): View | undefined =>
  views.find(({ sections, tables }) => !!sections?.test(section) || tables?.test(table));

/** The change that shows a table of the report, if that has one with this id and any rows. */
export function toTable(table: string, { overview, views }: ViewProps): Selection | undefined {
  const section = overview.sections.find(({ tables }) => tables.some(({ id }) => id === table))?.id;
  if (!section || !rowsOf(overview, table).length) return undefined;
  if (/^\d/.test(table)) return { view: "panels", block: section, table };
  const home = homeOf(views, section, table);
  return home ? { view: home.id, table } : { view: "report", section, table };
}

/** The report on the selection. `parameters` can narrow it further, as `only` and `block` do. */
export function useSelectedReport(props: ViewProps, parameters: Parameters = {}): Answer {
  const { capture, overview, now, isResolving } = props;
  const isOverview = !isNarrowed(now) && !now.unit && !now.average;
  const call = get("report", {
    id: capture.id,
    limit: FIRST_ROWS,
    ...windowOf(now),
    ...filtersOf(now),
    ...parameters,
  });
  const answer = useAnswer(isOverview ? null : call, isResolving);
  return isOverview ? { data: overview, isLoading: false } : answer;
}
