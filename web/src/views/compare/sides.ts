/** The tables of api/compare, with both runs in each and both named. */
import { findTable, hasFlag, textOf, withoutColumns } from "../../api/report";
import type { Column, Report, Row, Table } from "../../api/types";
import { isOfShares } from "../../table/units";

export const BASE = "Baseline";
export const OWN = "This run";

/** The second run's table of the same id. */
export const ownTable = (report: Report, id: string): Table | undefined =>
  findTable(report, `run2.${id}`);

function retitled(column: Column, table: Table): Column {
  const { key, title } = column;
  const has = (other: string) => table.columns.some((each) => each.key === other);
  if (hasFlag(column, "change")) return column;
  if (key.startsWith("run2.")) return { ...column, side: OWN, title: title.replace(/ 2$/, "") };
  if (has(`run2.${key}`)) return { ...column, side: BASE };
  const [, run, rest = ""] = /^(Base|New)(?: (.*))?$/.exec(title) ?? [];
  const side = run === "Base" ? BASE : OWN;
  if (!run) return column;
  return rest
    ? { ...column, side, title: rest.replace(/^./, (letter) => letter.toUpperCase()) }
    : { ...column, title: side };
}

const TITLES: Partial<Record<string, string>> = {
  totals: "Totals",
  "moved.estimates": "The baseline's findings, against the measured change",
};

/** A figure of instructions has its unit in its name, as in "Stalled, pct". */
const withUnit = (row: Row): Row => ({
  ...row,
  metric: textOf(row.metric).replace(/, pct$/, " (%)"),
});

export const labelled = (table: Table, isWide = true): Table =>
  withoutColumns(
    {
      ...table,
      title: TITLES[table.id] ?? table.title,
      rows: table.id === "code_changes.summary" ? table.rows.map(withUnit) : table.rows,
      columns: table.columns
        .filter((column) => !(isOfShares(table.id) && hasFlag(column, "change")))
        .map((column) => retitled(column, table)),
    },
    (column) => !isWide && column.key !== "unit" && hasFlag(column, "wide"),
  );

/** System Info has no metrics, so the server leaves its two tables apart. */
export function pairedFacts(base: Table, own: Table): Table {
  const valuesOf = ({ rows }: Table) => new Map(rows.map((row) => [row.metric, row.value]));
  const [bases, owns] = [valuesOf(base), valuesOf(own)];
  const rows = [...new Set([...bases.keys(), ...owns.keys()])].map((metric) => ({
    id: `${base.id}.${textOf(metric)}`,
    metric,
    base: bases.get(metric),
    new: owns.get(metric),
    note: bases.get(metric) === owns.get(metric) ? null : "differs",
  }));
  const columns = [
    { key: "metric", title: "Field" },
    { key: "base", title: BASE },
    { key: "new", title: OWN },
    { key: "note", title: "Note", flags: ["if_any"] },
  ];
  return { id: base.id, title: base.title, columns, rows };
}
