import { useMemo } from "preact/hooks";
import { findTable, isCut } from "../api/report";
import type { Table } from "../api/types";
import { useAnswer } from "../api/useAnswer";
import { get } from "../api/client";
import { spellAmount } from "../spell";
import { useKept } from "../state/kept";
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
  /** For an owner that sorts the rows itself: their order, and how to ask for another. */
  sorting?: [Order | undefined, (order: Order | undefined) => void];
}

const MORE_ROWS = 200;

function nextOrder(order: Order | undefined, { key, isNumeric }: ShownColumn): Order | undefined {
  if (order?.key !== key) return { key, isFalling: isNumeric };
  return order.isFalling === isNumeric ? { key, isFalling: !order.isFalling } : undefined;
}

/** Where the page has only a table's first rows, the server searches and sorts all of them. */
function useRows(table: Table, search: string, order: Order | undefined, limit: number) {
  const { source } = table;
  const asks = source && isCut(table) && (search || order || limit > table.rows.length);
  const answer = useAnswer(
    asks
      ? get(source.route, {
          ...source.parameters,
          only: table.id,
          search,
          order: order && `${order.isFalling ? "-" : ""}${order.key}`,
          limit,
        })
      : null,
  );
  const found = useMemo(() => {
    const rows = searchRows(table.rows, search);
    return order ? sortRows(rows, order) : rows;
  }, [table, search, order]);
  const served = findTable(answer.data, table.id);
  const total = served?.total_rows ?? (search ? found.length : (table.total_rows ?? found.length));
  return { ...answer, rows: served?.rows ?? found, total };
}

/** Any table of a report, sorted by a click on a title. */
export function DataTable(props: Props) {
  const { table, links, search = "", acrossPasses, pageRows = 80, sorting } = props;
  const ownSorting = useKept<Order | undefined>(`order of ${table.id}`, undefined);
  const [order, setOrder] = sorting ?? ownSorting;
  const [limit, setLimit] = useKept(`rows of ${table.id}`, pageRows);
  const { rows, total, isLoading, error } = useRows(
    table,
    search,
    sorting ? undefined : order,
    limit,
  );
  const columns = useMemo(
    () => shownColumns({ ...table, rows: [...table.rows, ...rows] }),
    [table, rows],
  );
  const hasBars = table.rows.some((row) => row._bar != null);
  const linked = rows.map((row) => ({ row, link: links?.(row, table) }));
  // The selected row shows even if it is not among the first.
  const picked = linked.find(({ link }) => link?.isSelected);
  const shown = linked.filter((each, place) => place < limit || each === picked);
  const tabStop = picked ?? shown.find(({ link }) => link);
  const sortOf = ({ key }: ShownColumn) =>
    order?.key === key ? (order.isFalling ? "descending" : "ascending") : undefined;
  return (
    <div class="card table await" data-table={table.id} aria-busy={isLoading}>
      <div class="scroller">
        <table aria-label={table.title}>
          <thead>
            <tr>
              {table.show_ids && <th>Id</th>}
              {columns.map((column) => (
                <th
                  key={column.key}
                  class={
                    column.changeKey
                      ? "number changing"
                      : column.isAmount
                        ? "number"
                        : column.key === "unit"
                          ? "unit"
                          : ""
                  }
                  aria-sort={sortOf(column)}
                >
                  <button onClick={() => setOrder(nextOrder(order, column))}>{column.title}</button>
                  {column.side && <small>{column.side}</small>}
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
      {error && <footer role="alert">{error}</footer>}
      {!rows.length && !isLoading && <footer>{search ? "Nothing matches." : "No rows."}</footer>}
      {shown.length < total && (
        <footer>
          {spellAmount(shown.length)} of {spellAmount(total)} rows
          {(shown.length < rows.length || (table.source && shown.length >= limit)) && (
            <button class="link" onClick={() => setLimit(limit + MORE_ROWS)}>
              Show more
            </button>
          )}
        </footer>
      )}
    </div>
  );
}
