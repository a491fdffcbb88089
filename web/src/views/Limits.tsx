/** What limits each kernel: the time that each resource needs, as a share of a launch. */
import { get } from "../api/client";
import { findTable, kernelOf, shortLabel, textOf } from "../api/report";
import type { Report, Row, Table } from "../api/types";
import { useAnswer } from "../api/useAnswer";
import { Await } from "../parts/Await";
import { Bar } from "../parts/Bar";
import { Note } from "../parts/Prose";
import { To } from "../parts/To";
import { spellAmount, spellMeasure, spellTime } from "../spell";
import { dispatchFiltersOf, toKernel, windowOf } from "../state/selection";
import { FindingCard } from "./FindingCard";
import type { ViewProps } from "./view";

export const LIMITS = "limits.kernels";

const MOST_SHAPES = 12;

/** The rows of each launch shape. Only its first has a heading. */
function shapesOf({ rows }: Table): Row[][] {
  const starts = rows.flatMap(({ heading }, i) => (heading ? i : []));
  return starts.map((start, i) => rows.slice(start, starts[i + 1]));
}

const nameOf = ({ limit }: Row) => textOf(limit).replace(/^the /, "");

function Shape({ limits }: { limits: Row[] }) {
  const [first] = limits;
  if (!first) return null;
  const launchNs = (100 * Number(first.time)) / Number(first.pct);
  const about = [
    first.case,
    first.threads != null && `${spellAmount(Number(first.threads))} threads`,
    first.workgroup_size != null && `${textOf(first.workgroup_size)} in a workgroup`,
    launchNs > 0 && `${spellTime(launchNs)} a launch`,
  ];
  const name = <code>{shortLabel(textOf(first.label))}</code>;
  return (
    <article class="card limits">
      <h3 title={kernelOf(first)}>
        {first.case == null ? (
          <To change={{ ...toKernel(kernelOf(first)), view: "kernels" }}>{name}</To>
        ) : (
          name
        )}
      </h3>
      <p class="faint">{about.filter(Boolean).join(" · ")}</p>
      {limits.map((row) => (
        <div key={row.id} class={row === first ? "first" : undefined}>
          <span>{nameOf(row)}</span>
          <Bar percent={Number(row.pct)} />
          <span class="number" data-ns={row.time}>
            {row.time != null && spellTime(Number(row.time))}
          </span>
          <span class="number">{spellMeasure(Number(row.pct), "%")}</span>
        </div>
      ))}
    </article>
  );
}

/** The limits of the launch shape with most time, for a narrow column. */
export function TopLimits({ report }: { report: Report | undefined }) {
  const table = findTable(report, LIMITS);
  const [limits = []] = table ? shapesOf(table) : [];
  const [first] = limits;
  if (!first || first.case != null) return null;
  return (
    <aside class="card ranking" aria-label="Limits">
      <h3 class="clipped" title={kernelOf(first)}>
        What limits <code>{shortLabel(textOf(first.label))}</code>
      </h3>
      {limits.map((row) => (
        <To key={row.id} change={{ view: "limits" }}>
          <span>{nameOf(row)}</span>
          <span>{spellMeasure(Number(row.pct), "%")}</span>
          <Bar percent={Number(row.pct)} />
        </To>
      ))}
    </aside>
  );
}

export function Limits(props: ViewProps) {
  const { capture, now, isResolving } = props;
  const parameters = {
    id: capture.id,
    block: "findings",
    only: [LIMITS, "findings"],
    rows: MOST_SHAPES,
  };
  const answer = useAnswer(
    get("report", { ...parameters, ...windowOf(now), ...dispatchFiltersOf(now) }),
    isResolving,
  );
  return (
    <div class="sheet">
      <div class="toolbar">
        <h2>What limits each kernel</h2>
        <span class="faint">The time that each resource needs, as a share of the launch.</span>
      </div>
      <Await answer={answer}>
        {(report) => {
          const table = findTable(report, LIMITS);
          if (!table?.rows.length)
            return <p class="card empty">The selection has too few counters for its limits.</p>;
          const findings = report.findings.filter(({ estimate_pct }) => estimate_pct !== null);
          return (
            <>
              <div class="cards">
                {shapesOf(table).map((limits) => (
                  <Shape key={limits[0]?.id} limits={limits} />
                ))}
              </div>
              <Note text={table.note} />
              {findings.length > 0 && <h3>What would relieve them</h3>}
              {findings.map((finding, place) => (
                <FindingCard key={place} {...props} finding={finding} rank={place + 1} />
              ))}
            </>
          );
        }}
      </Await>
    </div>
  );
}
