import { kernelOf, kernelTable, rowsOf, textOf } from "../api/report";
import type { Finding, Report, Row } from "../api/types";
import { Prose } from "../parts/Prose";
import { To } from "../parts/To";
import { spellAmount, spellRoughTime } from "../spell";
import { toKernel, type Selection } from "../state/selection";
import { EvidenceList } from "./Evidence";
import { Proof } from "./Proof";
import type { ViewProps } from "./view";

/** A timeline ranks kernels by a shorter name than the recorded one, which is then the label. */
export function kernelOfFinding(finding: Finding, overview: Report): string | undefined {
  const rows = kernelTable(overview)?.rows ?? [];
  const row =
    rows.find((each) => kernelOf(each) === finding.subject) ??
    rows.find((each) => each.label === finding.label);
  return row && kernelOf(row);
}

/** "23% (12-35%)", with no more digits than an estimate has. */
function spellEstimate({ estimate_pct, low_pct, high_pct }: Finding): string | undefined {
  if (estimate_pct === null || low_pct === null || high_pct === null) return undefined;
  const rounded = (percent: number) =>
    percent >= 1 && percent < 99 ? Math.round(percent) : Math.round(10 * percent) / 10;
  return `${rounded(estimate_pct)}% (${rounded(low_pct)}-${rounded(high_pct)}%)`;
}

/** The number of the finding's launch shape: from a metric's command, or else by its launches. */
function shapeOf({ evidence, subject, launches, kernel_launches }: Finding, overview?: Report) {
  const named = evidence.map(({ explain }) => / --shape (\d+)$/.exec(explain ?? "")?.[1]);
  const [only, other] = rowsOf(overview, "shapes").filter(
    (row) => kernelOf(row) === subject && row.count === launches && launches !== kernel_launches,
  );
  return named.find(Boolean) ?? (only && !other ? textOf(only.index) : undefined);
}

/** Rules judge each launch shape apart, so a finding says which of a kernel's it counts. */
function Coverage({ finding, toShape }: { finding: Finding; toShape: Selection | undefined }) {
  const { launches, kernel_launches: all } = finding;
  if (launches === null || launches === all) return null;
  return (
    <p class="faint">
      These figures are of{" "}
      {toShape ? <To change={toShape}>launch shape {toShape.shape}</To> : "one launch shape"}:{" "}
      {spellAmount(launches)} of the kernel's {spellAmount(all)} launches.
    </p>
  );
}

export function FindingCard(
  props: ViewProps & { finding: Finding; rank: number; remedies?: Row[]; casePath?: string },
) {
  const { finding, rank, overview, now, remedies = [], casePath } = props;
  const kernel = props.capture.format === "cases" ? undefined : kernelOfFinding(finding, overview);
  // Under a dispatch or a project's filter, shapes are numbered among what that leaves.
  const keepsSelection = !!(now.dispatch ?? now.filter) && now.view !== "kernels";
  const shape = keepsSelection ? undefined : shapeOf(finding, kernel ? overview : undefined);
  const isOfRun = finding.subject === "run";
  const subject = casePath && !isOfRun ? finding.subject : kernel;
  const toSubject =
    subject && !keepsSelection ? { ...toKernel(subject), shape: shape ?? now.shape } : undefined;
  const { step_ns: stepNs, estimate_pct: percent } = finding;
  const savedNs = stepNs && percent !== null ? (stepNs * percent) / 100 : finding.estimate_ns;
  const [gain, share] = [
    savedNs !== null && spellRoughTime(savedNs),
    spellEstimate(finding),
  ].filter(Boolean);
  return (
    <article class="card finding">
      <header>
        <span class="rank">{rank}</span>
        <h3>{finding.title}</h3>
        <span class="where">
          {finding.case}
          {finding.case && !isOfRun && ": "}
          {kernel ? (
            <To change={{ ...toKernel(kernel), view: "kernels" }} title={finding.subject}>
              {finding.label}
            </To>
          ) : (
            !isOfRun && finding.label
          )}
        </span>
        {gain && (
          <span class="gain">
            about <b>{gain}</b>
            {share && ` · ${share}`}
            {!!stepNs && " of a step"}
          </span>
        )}
      </header>
      <p>
        <Prose text={finding.cause} />
      </p>
      <Coverage
        finding={finding}
        toShape={kernel && shape ? { ...toKernel(kernel), shape, view: "kernels" } : undefined}
      />
      <EvidenceList {...props} toSubject={toSubject} casePath={casePath} />
      {finding.advice && (
        <p class="advice">
          <b>Advice</b> <Prose text={finding.advice} />
        </p>
      )}
      <Proof
        {...props}
        kernel={kernel}
        casePath={casePath}
        canReplay={!kernel && remedies.some(({ rule }) => rule === finding.rule)}
      />
    </article>
  );
}
