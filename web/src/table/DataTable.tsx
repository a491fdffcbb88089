import { useMemo, useState } from "preact/hooks";
import type { Table } from "../api/types";
import { spellAmount } from "../spell";
import { searchRows, shownColumns, sortRows, type Order, type ShownColumn } from "./columns";
import { DataRow } from "./DataRow";
import type { Linker } from "./links";

interface Props {
  table: Table;
  links?: Linker;
  search?: string;
  acrossPasses?: string[];
  /** How many show at first. */
  pageRows?: number;
}

const MORE_ROWS = 200;

function nextOrder(order: Order | undefined, column: ShownColumn): Order | undefined {
  if (order?.column.key !== column.key) return { column, isFalling: column.isNumeric };
  return order.isFalling === column.isNumeric ? { column, isFalling: !order.isFalling } : undefined;
}

/** Any table of a report, sorted by a click on a title. */
export function DataTable({ table, links, search = "", acrossPasses, pageRows = 80 }: Props) {
  const [order, setOrder] = useState<Order>();
  const [limit, setLimit] = useState(pageRows);
  const columns = useMemo(() => shownColumns(table), [table]);
  const rows = useMemo(() => {
    const found = searchRows(table.rows, search);
    return order ? sortRows(found, order) : found;
  }, [table, search, order]);
  const hasBars = table.rows.some((row) => row._bar != null);
  const shown = rows.slice(0, limit).map((row) => ({ row, link: links?.(row, table) }));
  const tabStop = shown.find(({ link }) => link?.isSelected) ?? shown.find(({ link }) => link);
  const total = search ? rows.length : Math.max(table.total_rows ?? 0, rows.length);
  const sortOf = ({ key }: ShownColumn) =>
    order?.column.key === key ? (order.isFalling ? "descending" : "ascending") : undefined;
  return (
    <div class="card table" data-table={table.id}>
      <div class="scroller">
        <table aria-label={table.title}>
          <thead>
            <tr>
              {table.show_ids && <th>Id</th>}
              {columns.map((column) => (
                <th
                  key={column.key}
                  class={column.changeKey ? "number changing" : column.isNumeric ? "number" : ""}
                  aria-sort={sortOf(column)}
                >
                  <button onClick={() => setOrder(nextOrder(order, column))}>{column.title}</button>
                </th>
              ))}
              {hasBars && <td />}
            </tr>
          </thead>
          <tbody>
            {shown.map((each) => (
              <DataRow
                key={each.row.id}
                {...each}
                columns={columns}
                showsId={table.show_ids ?? false}
                isAcrossPasses={acrossPasses?.includes(each.row.id) ?? false}
                hasBars={hasBars}
                isTabStop={each === tabStop}
              />
            ))}
          </tbody>
        </table>
      </div>
      {!rows.length && <footer>{search ? "Nothing matches." : "No rows."}</footer>}
      {shown.length < total && (
        <footer>
          {spellAmount(shown.length)} of {spellAmount(total)} rows
          {shown.length < rows.length && (
            <button class="link" onClick={() => setLimit(limit + MORE_ROWS)}>
              Show more
            </button>
          )}
        </footer>
      )}
    </div>
  );
}
