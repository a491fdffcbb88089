import {
  findTable,
  hasFlag,
  kernelOf,
  kernelTable,
  numberOf,
  shortLabel,
  textOf,
  withoutColumns,
} from "../api/report";
import type { Capture, Finding, Report } from "../api/types";
import { Await } from "../parts/Await";
import { Bar } from "../parts/Bar";
import { Prose } from "../parts/Prose";
import { To } from "../parts/To";
import { MISSING, spellMeasure, spellTime } from "../spell";
import { isNarrowed, toKernel } from "../state/selection";
import { usualLinks } from "../table/links";
import { Tables } from "../table/Tables";
import { FindingCard } from "./FindingCard";
import { TopLimits } from "./Limits";
import { isFolderOfRuns, useMembers, withCases } from "./members";
import { Plan } from "./Plan";
import { PathBar } from "./Step";
import { useSelectedReport, type ViewProps } from "./view";
import { useRemedies } from "./whatif/edits";

const TOP_KERNELS = 10;
const HOT_INSTRUCTIONS = 8;

function TopKernels({ overview, now }: ViewProps) {
  const rows = kernelTable(overview)?.rows.slice(0, TOP_KERNELS) ?? [];
  if (!rows.length) return null;
  return (
    <aside class="card ranking">
      <h3>Where kernel time goes {isNarrowed(now) && <small class="tag">all kernels</small>}</h3>
      {rows.map((row) => {
        const [kernel, ns, percent] = [kernelOf(row), numberOf(row.sum), numberOf(row.pct)];
        const change = { ...toKernel(kernel), view: "kernels" };
        return (
          <To key={row.id} change={change} title={kernel} isCurrent={kernel === now.kernel}>
            <code>{shortLabel(textOf(row.label))}</code>
            <span>
              {ns !== null
                ? spellTime(ns)
                : percent !== null
                  ? spellMeasure(percent, "%")
                  : MISSING}
            </span>
            {percent !== null && <Bar percent={percent} />}
          </To>
        );
      })}
    </aside>
  );
}

/** What lies behind the findings: a run's critical path, or a kernel's hottest instructions. */
function Context({ overview, now }: ViewProps) {
  const hot = findTable(overview, "code.instructions");
  const tables = hot?.rows.length ? [withoutColumns(hot, (column) => hasFlag(column, "wide"))] : [];
  return (
    <>
      <PathBar report={overview} />
      <Tables tables={tables} links={usualLinks(now)} pageRows={HOT_INSTRUCTIONS} />
    </>
  );
}

/** The tab names the capture, so its path is left out. So is the tally of a job, which is one case. */
const headlineOf = (report: Report | undefined, { path, rank }: Capture) =>
  (report?.headlines ?? [])
    .filter((line) => line !== path && !(rank !== null && line.startsWith("1 case:")))
    .map((line) => line.replace(`${path}: `, ""))
    .join(" · ");

export function Findings(props: ViewProps) {
  const { overview, now } = props;
  const answer = useSelectedReport(props, { block: "findings", unit: null, average: null });
  const { remedies, isLoading } = useRemedies(props);
  const members = useMembers(props.capture);
  const isOfRuns = isFolderOfRuns(props.capture);
  const named = (finding: Finding): Finding =>
    members.runs.length
      ? { ...finding, case: withCases(finding.case ?? "Run 1", members.runs) }
      : finding;
  const subject = isNarrowed(now) ? "The selection" : now.window ? "This window" : "This capture";
  return (
    <div class="sheet">
      <div class="toolbar">
        <h2>Findings</h2>
        <span class="faint wrapping">
          {isOfRuns ? (
            `These are of the last case, “${members.runs.at(-1) ?? ""}”. The others are under Cases.`
          ) : (
            <Prose text={headlineOf(answer.data, props.capture)} />
          )}
        </span>
      </div>
      {now.window && !kernelTable(overview) && (
        <p class="warnings">No kernel ran in this window.</p>
      )}
      <div class="beside" aria-busy={isLoading || members.isLoading}>
        <Await answer={answer}>
          {({ findings }) => (
            <>
              {findings.map(named).map((finding, place) => (
                <FindingCard
                  key={place}
                  {...props}
                  finding={finding}
                  rank={place + 1}
                  remedies={remedies}
                  casePath={
                    finding.case === null ? undefined : members.pathOf("case", finding.case)
                  }
                />
              ))}
              {!findings.length && <p class="card empty">{subject} has no findings.</p>}
              {findings.some(({ estimate_pct }) => estimate_pct !== null) && (
                <p class="faint">
                  Gains are estimates, with their range in brackets. They overlap, and do not add
                  up.
                </p>
              )}
              {!isNarrowed(now) && !isOfRuns && <Context {...props} />}
            </>
          )}
        </Await>
        <div class="asides">
          <Plan report={overview} isOfAll={isNarrowed(now)} />
          {!isOfRuns && <TopKernels {...props} />}
          <TopLimits report={answer.data} />
        </div>
      </div>
    </div>
  );
}
