import { useEffect, useRef } from "preact/hooks";
import { numberOf, textOf } from "../api/report";
import type { Row } from "../api/types";
import { Bar } from "../parts/Bar";
import { Prose } from "../parts/Prose";
import { spellChange } from "../spell";
import { select } from "../state/selection";
import { spellIn, type ShownColumn } from "./columns";
import type { Link } from "./links";

const LONG_TEXT = 28;

function DataCell({ column, row }: { column: ShownColumn; row: Row }) {
  const cell = row[column.key];
  const text = spellIn(column, row);
  const change = column.changeKey ? numberOf(row[column.changeKey]) : null;
  const isName = column.key === "label";
  const isPlace = /(^|_)place$/.test(column.key) && /^\S+:\d+$/.test(text);
  const classes = [
    column.isAmount ? "number" : isPlace ? "place" : text.length > LONG_TEXT && "long",
    isName && "name",
    column.key === "unit" && "unit",
    (cell == null || column.key === "unit") && "faint",
    (column.key === "note" || (row._doubtful && typeof cell === "number")) && "alert",
  ];
  const full = isName ? (row.metric ?? row.kernel ?? cell) : cell;
  return (
    <td
      class={classes.filter(Boolean).join(" ")}
      data-key={column.key}
      title={
        typeof cell === "number" || isName || textOf(cell).length > LONG_TEXT
          ? String(full)
          : undefined
      }
    >
      <span>{column.key === "note" ? <Prose text={text} /> : text}</span>
      {column.changeKey && (
        <small
          class={`change ${Math.abs(change ?? 0) < 0.05 ? "" : Number(change) > 0 ? "up" : "down"}`}
        >
          {change === null ? "" : spellChange(change)}
        </small>
      )}
    </td>
  );
}

interface Props {
  row: Row;
  columns: ShownColumn[];
  link: Link | undefined;
  showsId: boolean;
  isAcrossPasses: boolean;
  hasBars: boolean;
  /** A table is one stop of the Tab key; the arrows move within it. */
  isTabStop: boolean;
}

function onKeyDown(event: KeyboardEvent & { currentTarget: HTMLElement }) {
  const row = event.currentTarget;
  const rows = [...(row.parentElement?.querySelectorAll<HTMLElement>("tr[tabindex]") ?? [])];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) rows[rows.indexOf(row) + step]?.focus();
  else if (event.key === "Enter" || event.key === " ") row.click();
  else return;
  event.preventDefault();
}

export function DataRow({
  row,
  columns,
  link,
  showsId,
  isAcrossPasses,
  hasBars,
  isTabStop,
}: Props) {
  const element = useRef<HTMLTableRowElement>(null);
  useEffect(() => {
    const line = element.current;
    const box = line?.closest(".scroller");
    if (!link?.isSelected || link.isPictured || !line || !box) return;
    if ("metric" in link.change) line.scrollIntoView({ block: "nearest" });
    else if (line.offsetTop + line.offsetHeight > box.scrollTop + box.clientHeight)
      box.scrollTop = line.offsetTop - box.clientHeight / 2; // Without moving the whole sheet.
  }, [link?.isSelected]);
  const percent = numberOf(row._bar);
  return (
    <tr
      ref={element}
      data-id={row.id}
      aria-current={link?.isSelected || undefined}
      tabIndex={link && (isTabStop ? 0 : -1)}
      onClick={link && (() => select(link.change))}
      onKeyDown={link && onKeyDown}
    >
      {showsId && (
        <td
          class="faint"
          title={isAcrossPasses ? "Its counters are from different passes" : undefined}
        >
          {row.id}
          {isAcrossPasses && " ~"}
        </td>
      )}
      {columns.map((column) => (
        <DataCell key={column.key} column={column} row={row} />
      ))}
      {hasBars && <td class="bar-cell">{percent !== null && <Bar percent={percent} />}</td>}
    </tr>
  );
}
