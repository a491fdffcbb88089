import { useState } from "preact/hooks";
import { get } from "../api/client";
import {
  hasFlag,
  hasShown,
  kernelOf,
  rowsOf,
  shortLabel,
  textOf,
  withoutColumns,
} from "../api/report";
import type { Report, Row } from "../api/types";
import { useAnswer } from "../api/useAnswer";
import { Await } from "../parts/Await";
import { Choice } from "../parts/controls";
import { SideList } from "../parts/SideList";
import { Warnings } from "../parts/Warnings";
import { dialog } from "../dialogs/Dialog";
import { filtersOf, type Selection } from "../state/selection";
import { findCapture, nameOf, session } from "../state/session";
import { metricLinks } from "../table/links";
import { Tables } from "../table/Tables";
import type { ViewProps } from "./view";

const ALL_KERNELS = "*";
const MOST_OPTIONS = 500;

const THRESHOLDS: [string, string][] = [
  ["", "any"],
  ...["1", "5", "10", "25"].map((percent): [string, string] => [percent, `${percent}% or more`]),
];

/** Unless one is chosen, it is the selected kernel if the baseline has that, and else all. */
function baseKernelOf(kernels: Row[], { base_kernel: chosen, kernel }: Selection) {
  const has = (name: string | undefined) => kernels.some((row) => kernelOf(row) === name);
  const same = has(kernel) ? kernel : undefined;
  const options = kernels
    .slice(0, MOST_OPTIONS)
    .map((row): [string, string] => [kernelOf(row) ?? "", shortLabel(textOf(row.label))]);
  if (same) options.unshift(["", "the same kernel"], [ALL_KERNELS, "all kernels"]);
  else options.unshift(["", "all kernels"]);
  return { options, name: has(chosen) ? chosen : chosen === ALL_KERNELS ? undefined : same };
}

/** Sections that hold one run alone are left to that run's own tab. */
const comparedSections = (report: Report) =>
  report.sections.filter((section) => hasShown(section) && !/^(0|run\d+\..*)$/.test(section.id));

export function Compare({ capture, now }: ViewProps) {
  const ready = session.value?.captures.filter(({ state }) => state === "ready") ?? [];
  const [isWide, setWide] = useState(false);
  const chosen = findCapture(now.base);
  const base = chosen?.state === "ready" ? chosen : undefined;
  const isOfPanels = capture.has.panels && base?.has.panels;
  const ranking = useAnswer(isOfPanels ? get("report", { id: base.id, only: "0.1" }) : null);
  const baseKernel = baseKernelOf(rowsOf(ranking.data, "0.1"), now);
  const filters = isOfPanels && {
    ...filtersOf(now),
    base_kernel: baseKernel.name,
    threshold: now.threshold,
  };
  const answer = useAnswer(
    base && !ranking.isLoading
      ? get("compare", { id: capture.id, base: base.id, ...filters })
      : null,
  );
  const sections = answer.data ? comparedSections(answer.data) : [];
  const section = sections.find(({ id }) => id === now.section) ?? sections[0];
  const tables = isOfPanels
    ? (section?.tables ?? []).map((table) =>
        withoutColumns(table, (column) => !isWide && hasFlag(column, "wide")),
      )
    : sections.flatMap((each) => each.tables);
  const bases = ready
    .filter((each) => each.id !== capture.id || capture.has.panels)
    .map((each): [string, string] => [
      String(each.id),
      each.id === capture.id ? "this capture" : nameOf(each),
    ]);
  const items = sections.map(({ id, title }) => ({ id, title, change: { section: id } }));
  return (
    <>
      {isOfPanels && <SideList label="Sections" items={items} current={section?.id} />}
      <div class="sheet">
        <div class="toolbar">
          <h2>Compare</h2>
          <span />
          <Choice label="Baseline" name="base" options={[["", "none"], ...bases]} />
          {isOfPanels && (
            <Choice label="Its kernel" name="base_kernel" options={baseKernel.options} />
          )}
          {isOfPanels && <Choice label="Changes" name="threshold" options={THRESHOLDS} />}
        </div>
        {isOfPanels && (
          <div class="toolbar">
            <span class="faint">
              Run 1 is the baseline. Run 2 is the selection in this capture, with its change.
            </span>
            <label class="choice">
              <input type="checkbox" checked={isWide} onChange={() => setWide(!isWide)} /> All
              columns
            </label>
          </div>
        )}
        {!base && (
          <div class="card empty">
            <p>Choose a baseline to set this capture against. It can be any open capture.</p>
            <button onClick={() => dialog.set("open")}>Open another capture…</button>
          </div>
        )}
        <Await answer={ranking.isLoading ? { isLoading: true } : answer}>
          {(report) => (
            <>
              <Warnings report={report} />
              <Tables tables={tables} links={metricLinks(now)} />
            </>
          )}
        </Await>
      </div>
    </>
  );
}
