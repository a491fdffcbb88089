import { useEffect, useState } from "preact/hooks";
import { query, sqlText } from "../api/client";
import { findTable } from "../api/report";
import type { Table } from "../api/types";
import { useAnswer } from "../api/useAnswer";
import { Await } from "../parts/Await";
import { SideList } from "../parts/SideList";
import { spellAmount } from "../spell";
import { useKept } from "../state/kept";
import { select, windowOf } from "../state/selection";
import type { Order } from "../table/columns";
import { DataTable } from "../table/DataTable";
import type { ViewProps } from "./view";

const PAGE_ROWS = 100;

const TABLES =
  "devices kernels dispatches counters instances copies collectives calls ranges operators slices tracks args edges memory samples instructions waves occupancy waits sources series compile_facts";

/** The selection as conditions on `dispatches`. Metrics are of all launches, unless in a window. */
function conditionsOf({ capture, now, selected }: ViewProps): string[] {
  const sizeIs = (name: string, threads: unknown) =>
    typeof threads === "number" && `${name}_x * coalesce(${name}_y * ${name}_z, 1) = ${threads}`;
  const hasShape = now.shape && !now.dispatch;
  return [
    (now.window ?? !capture.has.panels) && "in_window",
    now.kernel &&
      `family = ${sqlText(now.kernel.replace(/( \[clone \.kd\]| \(\.kd\)|\.kd)$/, ""))}`,
    hasShape && sizeIs("grid", selected?.threads),
    hasShape && sizeIs("workgroup", selected?.workgroup_size),
    now.dispatch && `id = ${Number(now.dispatch)}`,
  ].filter((condition) => typeof condition === "string");
}

/** A query that gives what Kernels or Code shows. */
function exampleFor(props: ViewProps): string {
  const [{ has }, { kernel }] = [props.capture, props.now];
  if (has.code && !has.dispatches)
    return `SELECT * FROM instructions\n${kernel ? `WHERE kernel = ${sqlText(kernel)}\n` : ""}ORDER BY latency DESC`;
  if (has.series && !has.dispatches)
    return "SELECT name, count(*) AS readings, avg(value) AS mean\nFROM series GROUP BY name";
  const conditions = conditionsOf(props).join("\n  AND ");
  return `SELECT family AS kernel, count(*) AS calls, sum(duration_ns) AS total_ns
FROM dispatches${conditions && ` WHERE ${conditions}`}
GROUP BY family ORDER BY total_ns DESC`;
}

/** How the reader looks at one query's result. `column` counts from 1, as ORDER BY does. */
interface Look {
  offset: number;
  order?: Order & { column: number };
}

/** The query goes inside another, so that all of its result is sorted and not just one page. */
const sorted = (sql: string, { order }: Look) =>
  order
    ? `SELECT * FROM (\n${sql.replace(/;(\s|;|--.*)*$/, "")}\n) ORDER BY ${order.column} ${order.isFalling ? "DESC" : ""} NULLS LAST`
    : sql;

interface PageProps {
  table: Table;
  look: Look;
  setLook: (look: Look) => void;
}

function Page({ table, look, setLook }: PageProps) {
  const { offset } = look;
  const setOffset = (to: number) => setLook({ ...look, offset: to });
  const setOrder = (order: Order | undefined) => {
    const column = table.columns.findIndex(({ key }) => key === order?.key) + 1;
    setLook({ offset: 0, order: order && { ...order, column } });
  };
  const end = offset + table.rows.length;
  const hasMore = (table.total_rows ?? 0) > end;
  return (
    <>
      <DataTable
        table={{ ...table, total_rows: table.rows.length }}
        pageRows={PAGE_ROWS}
        sorting={hasMore || offset || look.order ? [look.order, setOrder] : undefined}
      />
      {(hasMore || offset > 0) && (
        <div class="toolbar">
          <span class="faint">
            Rows {spellAmount(offset + 1)} to {spellAmount(end)}
          </span>
          <button disabled={!offset} onClick={() => setOffset(offset - PAGE_ROWS)}>
            Previous
          </button>
          <button disabled={!hasMore} onClick={() => setOffset(end)}>
            Next
          </button>
        </div>
      )}
    </>
  );
}

export function Sql(props: ViewProps) {
  const { capture, now, isResolving } = props;
  const sql = now.sql ?? exampleFor(props);
  const [typed, setDraft] = useKept<string | undefined>(`draft of ${now.sql ?? ""}`, undefined);
  const draft = typed ?? sql;
  const [look, setLook] = useKept<Look>(`look at ${sql}`, { offset: 0 });
  const [isStopped, setStopped] = useState(false);
  const more = { offset: look.offset, ...windowOf(now) };
  const call = query(capture.id, sorted(sql, look), PAGE_ROWS, more);
  const answer = useAnswer(isStopped ? null : call, isResolving);
  useEffect(() => setStopped(false), [sql]);
  const run = () => {
    setStopped(false);
    setDraft(undefined);
    select({ sql: draft });
  };
  const items = TABLES.split(" ").map((id) => ({
    id,
    title: id,
    change: { sql: `SELECT * FROM ${id}` },
  }));
  return (
    <>
      <SideList label="Tables" items={items} current={/^SELECT \* FROM (\w+)$/.exec(sql)?.[1]} />
      <div class="sheet">
        <div class="toolbar">
          <h2>SQL</h2>
          <span class="faint">One SQLite statement that only reads. Ctrl+Enter runs it.</span>
          <button disabled={!now.sql} onClick={() => select({ sql: undefined })}>
            Example
          </button>
          <button disabled={!answer.isLoading} onClick={() => setStopped(true)}>
            Stop
          </button>
          <button class="primary" onClick={run}>
            Run
          </button>
        </div>
        <textarea
          aria-label="SQL"
          rows={6}
          spellcheck={false}
          value={draft}
          onInput={(event) => setDraft(event.currentTarget.value)}
          onKeyDown={(event) => {
            if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) run();
          }}
        />
        {isStopped && <p class="empty">Stopped.</p>}
        <Await answer={answer}>
          {(report) => {
            const table = findTable(report, "query");
            return table && <Page key={sql} table={table} look={look} setLook={setLook} />;
          }}
        </Await>
      </div>
    </>
  );
}
