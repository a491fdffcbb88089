/** Finding things in a report. */
import type { Cell, Column, Finding, Report, Row, Section, Table } from "./types";

/** How many rows of each table the page asks for at first. */
export const FIRST_ROWS = 100;

export const tablesOf = (report: Report | undefined): Table[] =>
  report?.sections.flatMap((section) => section.tables) ?? [];

export const findTable = (report: Report | undefined, id: string): Table | undefined =>
  tablesOf(report).find((table) => table.id === id);

export const rowsOf = (report: Report | undefined, id = "query"): Row[] =>
  findTable(report, id)?.rows ?? [];

export const hasFlag = (column: Column | undefined, flag: string): boolean =>
  column?.flags?.includes(flag) ?? false;

export const isShown = (table: Table): boolean => table.hidden == null;

export const isCut = ({ rows, total_rows: total = 0 }: Table): boolean => total > rows.length;

export const hasShown = (section: Section): boolean => section.tables.some(isShown);

export const numberOf = (cell: Cell | undefined): number | null =>
  typeof cell === "number" ? cell : null;

export const textOf = (cell: Cell | undefined): string => (cell == null ? "" : String(cell));

/** A column of changes goes with the one before it. */
export function withoutColumns(table: Table, isDropped: (column: Column) => boolean): Table {
  const columns = table.columns.filter(
    (column, place, all) =>
      !isDropped(hasFlag(column, "change") ? (all[place - 1] ?? column) : column),
  );
  return { ...table, columns };
}

/** A workload's ranking, or else a timeline's, or that of a capture of instructions. */
export const kernelTable = (report: Report | undefined): Table | undefined =>
  ["0.1", "top_kernels", "code.kernels"]
    .map((id) => findTable(report, id))
    .find((table) => table?.rows.length);

/** The recorded name of the kernel that a row is about, if it is about one. */
export const kernelOf = (row: Row): string | undefined =>
  "label" in row ? textOf(row.kernel ?? row.metric) || undefined : undefined;

/** A label without "void" and its parameters, which seldom tell kernels apart. */
export const shortLabel = (label: string): string =>
  label.replace(/^void |(?<=[\w>])\([^()]*\)$/g, "");

/** The rows that name a rule get its title, from findings or remedies. */
export const withTitlesOfRules = (table: Table, titled: (Finding | Row)[]): Table => ({
  ...table,
  rows: table.rows.map((row) => ({
    ...row,
    rule: titled.find(({ rule }) => rule === row.rule)?.title ?? row.rule,
  })),
});
