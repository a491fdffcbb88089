import { get, type Parameters } from "../../api/client";
import {
  FIRST_ROWS,
  findTable,
  hasShown,
  isShown,
  kernelOf,
  kernelTable,
  rowsOf,
  shortLabel,
  tablesOf,
  textOf,
  withTitlesOfRules,
} from "../../api/report";
import type { Capture, Report, Section } from "../../api/types";
import { useAnswer } from "../../api/useAnswer";
import { dialog } from "../../dialogs/Dialog";
import { Await, Problem } from "../../parts/Await";
import { Choice } from "../../parts/controls";
import { SideList } from "../../parts/SideList";
import { To } from "../../parts/To";
import { besides, Warnings } from "../../parts/Warnings";
import { useKept } from "../../state/kept";
import { keyOf } from "../../state/names";
import { filtersOf, isNarrowed, windowOf } from "../../state/selection";
import { nameOf, session } from "../../state/session";
import { metricLinks } from "../../table/links";
import { Tables } from "../../table/Tables";
import type { ViewProps } from "../view";
import { ALL_KERNELS, useBaseline } from "./baseline";
import { BASE, labelled, OWN, ownTable, pairedFacts } from "./sides";
import { Verdict } from "./Verdict";

const USUAL_THRESHOLD = "10";
const THRESHOLDS: [string, string][] = [
  ["", "usual"],
  ...["1", "5", "10", "25"].map((percent): [string, string] => [percent, `${percent}%`]),
];

/** The tables that follow the verdict. Sets of cases have `moved` in place of `changed`. */
const REASONS = [
  "baseline.why",
  "new_allocations",
  "changed",
  "moved.limits",
  "moved.estimates",
  "category_changes",
  "operator_changes",
  "shape_changes",
  "totals",
  "differences",
];
const LEFT_OUT = /^(verdicts|changes|moved|limits|baseline|0|run\d+\..*)$/;

interface Names {
  base: string;
  own: string;
}

/** A section that each run has for itself. */
function Sides({ report, section, names }: { report: Report; section: Section; names: Names }) {
  const tables = section.tables.filter(({ id }) => id !== "code.listing");
  const sides = [
    { title: `${BASE}: ${names.base}`, own: tables },
    { title: `${OWN}: ${names.own}`, own: tables.flatMap(({ id }) => ownTable(report, id) ?? []) },
  ];
  return (
    <div class="sides">
      {sides.map(({ title, own }) => (
        <section key={title} aria-label={title}>
          <h2>{title}</h2>
          <Tables
            tables={own.map((t) => ({
              ...labelled(t, false),
              title: t.title.replace(/^Run 2: /, ""),
            }))}
            pageRows={15}
          />
        </section>
      ))}
    </div>
  );
}

const isPanel = (id: string) => /^\d/.test(id);

function tablesIn(report: Report, { id, tables }: Section, isWide: boolean) {
  return tables.map((table) => {
    const own = id === "1" && ownTable(report, table.id);
    return own ? pairedFacts(table, own) : labelled(table, isWide);
  });
}

function Unmatched({ now, base }: ViewProps & { base: Capture }) {
  const part = now.dispatch ? "dispatch" : now.shape ? "shape" : undefined;
  return (
    <div class="card empty">
      <p>
        {nameOf(base)} has no {part ? `${part} like the selected one` : "kernel of this name"}
        {now.window && " in the window"}. {!part && "Choose its kernel above."}
      </p>
      {part && (
        <To class="button" change={{ shape: undefined, dispatch: undefined }}>
          Compare the whole kernel
        </To>
      )}
    </div>
  );
}

function Choices({ capture, now, ofBase }: ViewProps & { ofBase: Report | undefined }) {
  const bases = (session.value?.captures ?? [])
    .filter(({ id, state }) => state === "ready" && (id !== capture.id || capture.has.dispatches))
    .map((each): [string, string] => [
      keyOf(each),
      each.id === capture.id ? "this capture" : nameOf(each),
    ]);
  const kernels = (kernelTable(ofBase)?.rows ?? []).map((row): [string, string] => [
    kernelOf(row) ?? "",
    shortLabel(textOf(row.label)),
  ]);
  kernels.unshift(["", "the same selection"], [ALL_KERNELS, "all kernels"]);
  return (
    <>
      <Choice
        label="Baseline"
        name="base"
        options={[["", "none"], ...bases]}
        along={{ base_kernel: undefined }}
      />
      {ofBase && (isNarrowed(now) || now.base_kernel) && (
        <Choice label="Its kernel" name="base_kernel" options={kernels} />
      )}
      {ofBase && <Choice label="Threshold" name="threshold" options={THRESHOLDS} />}
    </>
  );
}

/** For each kernel whose counters tell it: how its launch changed, and which limit moved. */
const movedIn = (report: Report | undefined) =>
  report?.headlines?.flatMap((line) => /^.*\bIts limit .*?\.(?= |$)/.exec(line)?.[0] ?? []) ?? [];

const ofBaseline = (filters: Parameters): Parameters =>
  Object.fromEntries(Object.entries(filters).map(([name, value]) => [`base_${name}`, value]));

export function Compare(props: ViewProps) {
  const { capture, overview, now, isResolving } = props;
  const [isWide, setWide] = useKept("all columns", false);
  const { base, filters, isLoading, error } = useBaseline(props);
  const revision = base?.revision;
  const only = ["0.1", "top_kernels", "code.kernels", "findings"];
  const { data: ofBase } = useAnswer(base ? get("report", { id: base.id, revision, only }) : null);
  const parameters = base &&
    (filters ?? isLoading) && {
      id: capture.id,
      base: base.id,
      revision,
      threshold: now.threshold,
      limit: 2 * FIRST_ROWS,
      ...windowOf(now),
      ...filtersOf(now),
      ...ofBaseline(filters ?? {}),
    };
  const isPaused = isLoading || isResolving;
  const hasPanels = capture.has.panels && base?.has.panels;
  const verdict = useAnswer(parameters ? get("verdict", parameters) : null, isPaused);
  const panels = useAnswer(parameters && hasPanels ? get("compare", parameters) : null, isPaused);

  const sections = panels.data?.sections.filter((s) => hasShown(s) && !LEFT_OUT.test(s.id)) ?? [];
  sections.sort((a, b) => Number(isPanel(a.id)) - Number(isPanel(b.id)));
  const section = sections.find(({ id }) => id === now.part);
  const items = [{ id: "", title: "Verdict" }, ...sections].map(({ id, title }) => ({
    id,
    group: isPanel(id) ? "Panels" : undefined,
    title,
    change: { part: id },
  }));
  const names = { base: base ? nameOf(base) : "", own: nameOf(capture) };
  const others = (session.value?.captures ?? []).filter(
    ({ id, state }) => state === "ready" && id !== capture.id,
  );
  const known = [...overview.warnings, ...(ofBase?.warnings ?? [])];
  const reasonsIn = (report: Report) =>
    [
      ...REASONS.flatMap((id) => findTable(report, id) ?? findTable(panels.data, id) ?? []),
      ...(findTable(report, "changed") ? [] : [findTable(report, "moved") ?? []].flat()),
      ...(hasPanels ? [] : tablesOf(report).filter(({ id }) => id.startsWith("code"))),
    ]
      .filter((table) => isShown(table) && !(table.id === "totals" && isNarrowed(now)))
      .filter(({ id }) => id !== "category_changes" || !hasPanels)
      .map((table) => labelled(withTitlesOfRules(table, ofBase?.findings ?? [])));
  return (
    <>
      <SideList label="Sections" items={items} current={section?.id ?? ""} />
      <div class="sheet" aria-busy={panels.isLoading}>
        <div class="toolbar">
          <h2>Compare</h2>
          <span />
          <Choices {...props} ofBase={ofBase} />
          {section && isPanel(section.id) && (
            <label class="choice">
              <input type="checkbox" checked={isWide} onChange={() => setWide(!isWide)} /> All
              columns
            </label>
          )}
        </div>
        {!base && (
          <div class="card empty">
            <p>
              {now.base && "The baseline is not open. "}Choose a baseline to set this capture
              against. It can be any open capture.
            </p>
            <div class="buttons">
              {others.map((other) => (
                <To key={other.id} class="button" change={{ base: keyOf(other) }}>
                  Compare with {nameOf(other)}
                </To>
              ))}
              <button onClick={() => dialog.set("open")}>Open another capture…</button>
            </div>
          </div>
        )}
        {base && base.id !== capture.id && (
          <Warnings of={`${names.base}, the baseline`} warnings={ofBase?.warnings ?? []} />
        )}
        <Problem text={error} />
        {base && !parameters && !error && <Unmatched {...props} base={base} />}
        <Await answer={verdict}>
          {(report) => (
            <>
              {ofBase && <Warnings of="Both runs" warnings={besides(report.warnings, known)} />}
              {rowsOf(report, "verdicts").map((row, _, all) => (
                <Verdict
                  isOfSeveral={all.length > 1}
                  key={row.id}
                  row={row}
                  names={names}
                  moved={movedIn(panels.data)}
                  thresholdPct={now.threshold ?? USUAL_THRESHOLD}
                />
              ))}
              {!section && (
                <Tables tables={reasonsIn(report)} links={metricLinks(now)} pageRows={12} />
              )}
            </>
          )}
        </Await>
        {!verdict.error && <Problem text={panels.error} />}
        {section && panels.data && (
          <div class="await" aria-busy={panels.isLoading}>
            {/^(roofline|code)$/.test(section.id) ? (
              <Sides report={panels.data} section={section} names={names} />
            ) : (
              <Tables tables={tablesIn(panels.data, section, isWide)} links={metricLinks(now)} />
            )}
          </div>
        )}
      </div>
    </>
  );
}
