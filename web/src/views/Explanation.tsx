import { get } from "../api/client";
import { isShown, textOf } from "../api/report";
import type { Table } from "../api/types";
import { useAnswer } from "../api/useAnswer";
import { Await } from "../parts/Await";
import { Facts } from "../parts/Facts";
import { IconButton } from "../parts/Icon";
import { filtersOf, select } from "../state/selection";
import { shownColumns, spellIn } from "../table/columns";
import type { ViewProps } from "./view";

/** The drawer is narrow, so each row is a block: its name and value, and under them the rest. */
function Steps({ table }: { table: Table }) {
  const [name, ...rest] = shownColumns(table);
  if (!name) return null;
  if (table.id.endsWith(".about"))
    return <Facts facts={table.rows.map((row) => [textOf(row.metric), textOf(row.value)])} />;
  const value = rest.find(({ key }) => key === "value");
  const others = rest.filter((column) => column !== value && column.key !== "formula");
  return (
    <section data-table={table.id}>
      <h3>
        {table.title}
        {value && <small>{value.title}</small>}
      </h3>
      {table.rows.map((row) => (
        <div class="step" key={row.id}>
          <header>
            <b>{spellIn(name, row)}</b>
            {value && <span title={textOf(row.value)}>{spellIn(value, row)}</span>}
          </header>
          {row.formula && <code>{row.formula}</code>}
          {others.map((column) => (
            <span class="pair" key={column.key}>
              <span class="faint">{column.title}</span> {spellIn(column, row)}
            </span>
          ))}
        </div>
      ))}
      {table.note && <p class="faint">{table.note}</p>}
    </section>
  );
}

/** How the selected metric came about, for the selected dispatches. */
export function Explanation({ capture, now }: ViewProps) {
  const answer = useAnswer(
    get("explain", { id: capture.id, metric: now.metric, ...filtersOf(now) }),
  );
  const sections = answer.data?.sections ?? [];
  return (
    <aside class="drawer" aria-label="Explanation">
      <div class="toolbar">
        <h2>{sections[0]?.title ?? now.metric}</h2>
        <IconButton
          name="close"
          label="Close the explanation"
          onClick={() => select({ metric: undefined })}
        />
      </div>
      <Await answer={answer}>
        {(report) => (
          <>
            <p class="faint">{report.headlines?.at(-1)}</p>
            {sections.flatMap(({ tables }) =>
              tables.filter(isShown).map((table) => <Steps key={table.id} table={table} />),
            )}
          </>
        )}
      </Await>
    </aside>
  );
}
