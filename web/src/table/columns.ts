/** Which columns of a table show, and how their cells read. It follows src/report/render/page.c. */
import { hasFlag } from "../api/report";
import type { Cell, Column, Row, Table } from "../api/types";
import {
  MISSING,
  shortFrame,
  spellAmount,
  spellBytes,
  spellCell,
  spellChange,
  spellDirection,
  spellSizes,
  spellTime,
  spellUnit,
} from "../spell";
import { titleOf, unitOf, type Unit } from "./units";

export interface ShownColumn extends Column {
  isNumeric: boolean;
  /** Its cells are amounts, which stand to the right. Numbers that only name a thing are not. */
  isAmount: boolean;
  /** Its cells are written with their rows' units, which then have no column. */
  hasRowUnits: boolean;
  hasFractions: boolean;
  /** Its text is the reader's own, and is shown as it is. */
  isOfQuery: boolean;
  unit?: Unit;
  /** The column of percentages that go beside its values. */
  changeKey?: string;
}

const UNSHOWN = ["data_only", "on_request", "stand_in", "change"];
const IDENTIFIER = /(^|_)(id|process|thread|stream|address|line|device|rank|index|step)(_\d+)?$/;

const LIMITERS = new Map([
  ["hw_limit", "hardware limit"],
  ["shared_mem", "shared memory"],
]);

const isNumber = (cell: Cell | undefined) => typeof cell !== "string" || /^-?\d{16,}$/.test(cell);

const isIdentifier = (column: Column, { id }: Table) =>
  id !== "query" && IDENTIFIER.test(column.key) && !hasFlag(column, "nanoseconds");

export function shownColumns(table: Table): ShownColumn[] {
  const { columns, rows } = table;
  // A table of figures mixes times, which carry their units, with other values. A panel does not.
  const isOfFigures =
    columns.some((column) => hasFlag(column, "measure")) && !/(^|\.)(\d|roofline)/.test(table.id);
  return columns.flatMap((column, place) => {
    const cells = rows.map((row) => row[column.key]);
    if (UNSHOWN.some((flag) => hasFlag(column, flag))) return [];
    if (
      column.key === "unit" &&
      (isOfFigures || cells.every((cell) => cell == null || /^(ns|B)$/.test(String(cell))))
    )
      return [];
    if (hasFlag(column, "if_any") && cells.every((cell) => cell == null || cell === false))
      return [];
    const next = columns[place + 1];
    return {
      ...column,
      title: titleOf(column, table),
      unit: unitOf(column, table),
      isNumeric: cells.every(isNumber),
      isAmount: cells.every(isNumber) && !isIdentifier(column, table),
      isOfQuery: table.id === "query",
      hasRowUnits: isOfFigures && hasFlag(column, "measure"),
      hasFractions: cells.some((cell) => typeof cell === "number" && !Number.isInteger(cell)),
      changeKey: hasFlag(next, "change") ? next?.key : undefined,
    };
  });
}

function spellNumber(column: ShownColumn, row: Row, value: number): string {
  const unit = hasFlag(column, "measure") && !column.key.endsWith("pop") ? row.unit : undefined;
  if (column.key === "change_pct" && column.unit) return spellChange(value);
  if (/(^|_)change$/.test(column.key) && value && !column.isOfQuery)
    return (value > 0 ? "+" : "−") + spellNumber({ ...column, key: "" }, row, Math.abs(value));
  if (hasFlag(column, "nanoseconds") || unit === "ns") return spellTime(value);
  if (unit === "Bytes/s") return spellCell(value / 1e9, true) + (column.hasRowUnits ? " GB/s" : "");
  if (column.unit === "B" || unit === "B") return spellBytes(value);
  if (column.unit === "%" || (column.hasRowUnits && unit === "pct"))
    return value && Math.abs(value) < 0.01 ? "<0.01%" : `${spellCell(value, true)}%`;
  if (IDENTIFIER.test(column.key)) return String(value);
  if (column.key === "times" && !column.isOfQuery) return `${spellAmount(value)}×`;
  const digits = spellCell(
    value,
    (hasFlag(column, "measure") && !row.key) ||
      /^(counters|measure|code_changes\.summary)\./.test(row.id)
      ? !Number.isInteger(value)
      : column.hasFractions,
  );
  return column.hasRowUnits && unit ? `${digits} ${String(unit)}` : digits;
}

export function spellIn(column: ShownColumn, row: Row): string {
  const cell = row[column.key];
  if (cell == null) return hasFlag(column, "if_any") || column.key === "unit" ? "" : MISSING;
  if (typeof cell === "boolean") return cell ? "✓" : "";
  if (typeof cell === "number") return spellNumber(column, row, cell);
  if (column.isOfQuery) return cell;
  if (/^(grid|workgroup)$/.test(column.key)) return spellSizes(cell);
  if (column.key === "limiter") return LIMITERS.get(cell) ?? cell.replaceAll("_", " ");
  if (column.key === "function") return shortFrame(cell);
  if (column.key === "counts") return cell.replace(" -> ", " → ");
  if (column.key === "direction") return spellDirection(cell);
  if (column.key !== "unit") return cell;
  return cell === "ns" || cell === "B" ? "" : cell === "Bytes/s" ? "GB/s" : spellUnit(cell);
}

export interface Order {
  key: string;
  isFalling: boolean;
}

const byText = new Intl.Collator("en", { numeric: true });

/** Missing values come last either way. */
export function sortRows(rows: Row[], { key, isFalling }: Order): Row[] {
  const isNumeric = rows.every((row) => isNumber(row[key]));
  const compare = (a: Cell, b: Cell) =>
    isNumeric ? Number(a) - Number(b) : byText.compare(String(a), String(b));
  return [...rows].sort(({ [key]: a }, { [key]: b }) =>
    a == null || b == null
      ? Number(a == null) - Number(b == null)
      : compare(a, b) * (isFalling ? -1 : 1),
  );
}

/** The rows whose texts hold every word. */
export function searchRows(rows: Row[], search: string): Row[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  if (!words.length) return rows;
  return rows.filter((row) => {
    const texts = Object.values(row).filter((cell) => typeof cell === "string");
    const all = texts.join("\n").toLowerCase();
    return words.every((word) => all.includes(word));
  });
}
