import { get } from "../api/client";
import { isShown, kernelOf, rowsOf, tablesOf, textOf } from "../api/report";
import type { Report, Row } from "../api/types";
import { useAnswer } from "../api/useAnswer";
import { Await } from "../parts/Await";
import { Choice } from "../parts/controls";
import { Picture } from "../parts/Picture";
import { select, toKernel, type Selection } from "../state/selection";
import { DataTable } from "../table/DataTable";
import { usualLinks, type Link } from "../table/links";
import { Tables } from "../table/Tables";
import type { ViewProps } from "./view";

const optionsOf = (all: string, names: string): [string, string][] => [
  ["", all],
  ...names.split(" ").map((name): [string, string] => [name, name]),
];
const TYPES = optionsOf("in use", "FP4 FP6 FP8 FP16 BF16 FP32 FP64 I8 I32 I64");
const LEVELS = optionsOf("all", "HBM MALL L2 vL1D LDS");
const POINTS = optionsOf("launch shapes", "kernels dispatches");

/** A point's number is that of a dispatch, a launch shape or a kernel. */
function linkOf(row: Row, now: Selection, report: Report): Link {
  const [kernel, number] = [kernelOf(row), textOf(row.index)];
  const hasShapes =
    rowsOf(report, "roofline.shapes").length > rowsOf(report, "roofline.kernels").length;
  const part =
    now.points === "dispatches" ? "dispatch" : !now.points && hasShapes ? "shape" : undefined;
  return {
    change: { ...toKernel(kernel), ...(part && { [part]: number }) },
    isSelected: part && now[part] ? now[part] === number : now.kernel === kernel,
  };
}

function Plots({ report, now }: { report: Report; now: Selection }) {
  const tables = tablesOf(report).filter(({ id }) => id.startsWith("roofline."));
  const plots = tables.filter((table) => table.picture && isShown(table));
  return (
    <>
      {plots.map((table) => {
        const links = (row: Row) => linkOf(row, now, report);
        const onPick = (number: string) => {
          const row = table.rows.find(({ index }) => textOf(index) === number);
          if (row) select(links(row).change);
        };
        const picked = table.rows.flatMap((row) =>
          links(row).isSelected ? textOf(row.index) : [],
        );
        return (
          <section key={table.id}>
            {table !== plots[0] && <h3>{table.title}</h3>}
            <Picture svg={table.picture ?? ""} picked={picked} onPick={onPick} />
            <DataTable table={table} links={links} />
            {table.note && <p class="faint">{table.note}</p>}
          </section>
        );
      })}
      <Tables tables={tables.filter((table) => !plots.includes(table))} links={usualLinks(now)} />
    </>
  );
}

/** It keeps all kernels in view, and marks the selected one among them. */
export function Roofline({ capture, now }: ViewProps) {
  const { type, level, points: sort } = now;
  const answer = useAnswer(get("report", { id: capture.id, block: "roof", type, level, sort }));
  return (
    <div class="sheet">
      <div class="toolbar">
        <h2>Roofline</h2>
        <span class="faint">A click selects a point.</span>
        <Choice label="Points" name="points" options={POINTS} />
        <Choice label="Peaks" name="type" options={TYPES} />
        <Choice label="Levels" name="level" options={LEVELS} />
      </div>
      <Await answer={answer}>{(report) => <Plots report={report} now={now} />}</Await>
    </div>
  );
}
