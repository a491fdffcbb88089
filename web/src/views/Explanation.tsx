import { useLayoutEffect, useRef } from "preact/hooks";
import { get, type Parameters } from "../api/client";
import { isShown, shortLabel, textOf } from "../api/report";
import type { Report, Table } from "../api/types";
import { useAnswer } from "../api/useAnswer";
import { Await } from "../parts/Await";
import { Facts } from "../parts/Facts";
import { IconButton } from "../parts/Icon";
import { Note, Prose } from "../parts/Prose";
import { focusView } from "../shell/keys";
import { spellUnit } from "../spell";
import { filtersOf, select, windowOf } from "../state/selection";
import { nameOf } from "../state/session";
import { shownColumns, spellIn } from "../table/columns";
import { useBaseline } from "./compare/baseline";
import { BASE, OWN } from "./compare/sides";
import type { ViewProps } from "./view";

/** The drawer is narrow, so each row is a block: its name and value, and under them the rest. */
function Steps({ table }: { table: Table }) {
  const [name, ...rest] = shownColumns(table);
  if (!name) return null;
  if (table.id.endsWith(".about"))
    return (
      <Facts facts={table.rows.map((row) => [textOf(row.metric), spellUnit(textOf(row.value))])} />
    );
  const value = rest.find(({ key }) => key === "value");
  const others = rest.filter((column) => column !== value && column.key !== "formula");
  return (
    <section data-table={table.id}>
      <h3>
        <span>
          <Prose text={table.title} />
        </span>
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
      <Note text={table.note} />
    </section>
  );
}

function Run({ title, report, withAbout }: { title?: string; report: Report; withAbout: boolean }) {
  const tables = report.sections
    .flatMap((section) => section.tables)
    .filter((table) => isShown(table) && table.rows.length);
  return (
    <section aria-label={title}>
      {title && <h2 class="run">{title}</h2>}
      <Note text={report.headlines?.at(-1)} />
      {tables.map(
        (table) =>
          (withAbout || !table.id.endsWith(".about")) && <Steps key={table.id} table={table} />,
      )}
    </section>
  );
}

/**
 * How the selected metric came about, for the selected dispatches. In Compare, for both runs. A
 * name that starts with "$" is a measure of the findings.
 */
export function Explanation(props: ViewProps) {
  const { capture, now, selected, isResolving } = props;
  const { base, filters } = useBaseline(props, now.view === "compare");
  const { metric, unit, average } = now;
  const explain = (parameters: Parameters) =>
    metric?.startsWith("$")
      ? get("measure", { metric: metric.slice(1), ...windowOf(now), ...parameters })
      : get("explain", { metric, unit, average, ...windowOf(now), ...parameters });
  const own = useAnswer(explain({ id: capture.id, ...filtersOf(now) }), isResolving);
  const other = useAnswer(
    base && filters ? explain({ id: base.id, revision: base.revision, ...filters }) : null,
  );
  const drawer = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const [opener, element] = [document.activeElement as HTMLElement, drawer.current];
    return () => {
      if (!element?.contains(document.activeElement)) return;
      if (opener.isConnected) opener.focus();
      else focusView();
    };
  }, [metric]);
  return (
    <aside class="drawer" aria-label="Explanation" ref={drawer}>
      <div class="toolbar">
        <h2>{own.data?.sections[0]?.title ?? metric}</h2>
        <IconButton
          name="close"
          label="Close the explanation"
          onClick={() => select({ metric: undefined })}
        />
      </div>
      {metric?.startsWith("$") && (
        <p class="faint">
          For {selected?.label == null ? "all kernels" : shortLabel(textOf(selected.label))}
          {now.shape && `, shape ${now.shape}`}. Counters are the means of a launch, and FIRST takes
          the first value that the capture has.
        </p>
      )}
      <Await answer={own}>
        {(report) => <Run title={base && `${OWN}: ${nameOf(capture)}`} report={report} withAbout />}
      </Await>
      {base && (
        <Await answer={other}>
          {(report) => <Run title={`${BASE}: ${nameOf(base)}`} report={report} withAbout={false} />}
        </Await>
      )}
    </aside>
  );
}
