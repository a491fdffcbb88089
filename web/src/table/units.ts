/** The unit of a column whose rows name none, told from its key and its neighbours. */
import type { Column, Table } from "../api/types";

export type Unit = "%" | "B";

const SHARE = /(^|[_.])(pct|pop|occupancy)($|_of_)/;
const BYTES = /(^|_)bytes$/;
const CYCLES = /^(latency|stall|idle|hidden|exposed|caused)$/;

/** The tables that compare each instruction's, line's or reason's share of two captures. */
export const isOfShares = (id: string): boolean => /^code_changes\.(?!summary)/.test(id);

/** The unit that each cell is written with. A query's columns are the reader's own. */
export function unitOf({ key }: Column, { id }: Table): Unit | undefined {
  if (id === "query") return undefined;
  if (isOfShares(id) && /^(base|new)$/.test(key)) return "%";
  return SHARE.test(key) ? "%" : BYTES.test(key) ? "B" : undefined;
}

const REWORDED: [RegExp, string][] = [
  [/^Pct$/, "Share"],
  [/^Pct of (.*)/, "Of $1"],
  [/^Peak %$/, "Of peak"],
  [/^% of /, "Of "],
  [/^Pct (hidden|waiting)/, "Share $1"],
  [/ pct$|\(B\)$/, ""],
];

/** A title without the unit that its cells have, or with the one that would crowd them. */
export function titleOf(column: Column, table: Table): string {
  const { key, title } = column;
  const has = (other: string) => table.columns.find((each) => each.key === other);
  if (key === "change_pct" && title === "Pct") return "Relative";
  if (key === "change" && isOfShares(table.id)) return "Change (points)";
  if (key === "accesses" && title === "Of") return "Accesses";
  if (/^M(in|ax) at$/.test(title) && table.id.startsWith("ranks.")) return `${title} rank`;
  if (key === "occupancy" && title === "Pct") return "Occupancy";
  if (key === "pct" && title === "Pct" && has("ceiling") && has("rate")) return "Of it";
  if (unitOf(column, table) ?? title.startsWith("Pct "))
    return REWORDED.reduce((all, pair) => all.replace(...pair), title);
  if (title.endsWith("(MiB)")) return title.replace("(", " (");
  if (title.startsWith("AI ") && has("rate"))
    return `${title} (${has("rate")?.title.replace(/^G(.*)\/s$/, "$1") ?? ""}/B)`;
  if (!/(^|\.)code\./.test(table.id)) return title;
  const isSampled = has("samples") ?? /samples/.test(has("own")?.title ?? "");
  if (isSampled) return key === "caused" ? `${title} (samples)` : title;
  return CYCLES.test(key) || key === "own" ? `${title} (cycles)` : title;
}
