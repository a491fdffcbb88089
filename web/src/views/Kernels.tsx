import {
  findTable,
  kernelOf,
  kernelTable,
  rowsOf,
  shortLabel,
  textOf,
  withoutColumns,
} from "../api/report";
import type { Report, Table } from "../api/types";
import { Await } from "../parts/Await";
import { Search } from "../parts/controls";
import { To } from "../parts/To";
import { spellAmount, spellCount, spellTime } from "../spell";
import { useKept } from "../state/kept";
import { DataTable } from "../table/DataTable";
import { kernelLinks } from "../table/links";
import { Tables } from "../table/Tables";
import { Dispatches } from "./Dispatches";
import { FindingCard, kernelOfFinding } from "./FindingCard";
import { RankBy, useRanking } from "./ranking";
import { useSelectedReport, type ViewProps } from "./view";

/** The tables of a timeline that have rows for single kernels. */
const DETAILS = ["occupancy", "spills", "operator_kernels", "counters"];

const without = (table: Table, ...keys: string[]) =>
  withoutColumns(table, ({ key }) => keys.includes(key));

const detailsOf = (report: Report) =>
  DETAILS.flatMap((id) => {
    const table = findTable(report, id);
    return table?.rows.length ? { ...without(table, "label"), note: null } : [];
  });

function Details(props: ViewProps) {
  const { capture, overview, now } = props;
  const answer = useSelectedReport(
    { ...props, now: { ...now, dispatch: undefined } },
    capture.has.panels ? { block: "findings" } : { only: ["findings", ...DETAILS] },
  );
  // The finding that sums up speaks of "the kernel with most time".
  const isTop = kernelTable(overview)?.rows.slice(0, 1).map(kernelOf)[0] === now.kernel;
  return (
    <Await answer={answer}>
      {(report) => (
        <>
          {report.findings.map(
            (finding, place) =>
              (finding.rule !== "summary" || isTop) &&
              kernelOfFinding(finding, overview) && (
                <FindingCard key={place} {...props} finding={finding} rank={place + 1} />
              ),
          )}
          {capture.has.dispatches && <Dispatches {...props} />}
          <Tables tables={detailsOf(report)} pageRows={8} />
        </>
      )}
    </Await>
  );
}

function Kernel(props: ViewProps & { kernel: string }) {
  const { capture, overview, now, kernel, selected, isResolving } = props;
  const places = [
    capture.has.panels && ["panels", "Its panels"],
    capture.has.timeline && ["timeline", "On the timeline"],
    rowsOf(overview, "code.kernels").some((row) => kernelOf(row) === kernel) && [
      "code",
      "Its code",
    ],
  ].filter((place) => place !== false);
  const row = [...(kernelTable(overview)?.rows ?? []), selected].find(
    (each) => each && kernelOf(each) === kernel,
  );
  const label = row ? shortLabel(textOf(row.label)) : kernel;
  const isAbsent = capture.has.dispatches && !selected && !isResolving;
  return (
    <section class="kernel" aria-label="Selected kernel">
      <div class="toolbar">
        <h2>
          <code>{label}</code>
        </h2>
        {places.map(([view, title]) => (
          <To key={view} change={{ view }} class="button">
            {title}
          </To>
        ))}
      </div>
      {label !== kernel && <code class="recorded faint">{kernel}</code>}
      {selected?.sum != null && !now.dispatch && (
        <p class="faint" aria-label="Selected launches">
          {now.shape && `Shape ${now.shape}: `}
          {selected.count === 1
            ? `1 launch, of ${spellTime(+selected.sum)}.`
            : `${spellAmount(Number(selected.count))} launches, ${spellTime(+selected.sum)} in all, and ${spellTime(Number(selected.mean))} each.`}
        </p>
      )}
      {isAbsent ? (
        <p class="card empty">It has no launch in the window.</p>
      ) : (
        <Details {...props} />
      )}
    </section>
  );
}

export function Kernels(props: ViewProps) {
  const { overview, now } = props;
  const [search, setSearch] = useKept("search", "");
  const ranking = useRanking(props);
  const all = kernelTable(overview);
  const list = (table: Table | undefined) =>
    table && (
      <DataTable table={without(table, "selected")} links={kernelLinks(now)} search={search} />
    );
  return (
    <div class={now.kernel ? "sheet has-kernel" : "sheet"}>
      <div class="toolbar">
        <h2>All kernels</h2>
        <span class="faint">
          {all &&
            `${spellCount(all.total_rows ?? 0, "kernel")}. A click selects one for all views.`}
        </span>
        <RankBy {...props} />
        <Search label="Search kernels" value={search} onInput={setSearch} />
      </div>
      <div class="kernels">
        {!all ? (
          <p class="card empty">No kernel ran in this window.</p>
        ) : now.rank ? (
          <Await answer={ranking}>{(report) => list(findTable(report, "ranking"))}</Await>
        ) : (
          list(all)
        )}
      </div>
      {now.kernel && <Kernel key={now.kernel} {...props} kernel={now.kernel} />}
    </div>
  );
}
