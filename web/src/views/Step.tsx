/** Where a step's time goes: what it waits for, and its GPU time by category and by phase. */
import { findTable, rowsOf, textOf } from "../api/report";
import type { Report } from "../api/types";
import { CATEGORIES, colourIn, PARTS, type Palette } from "../charts/colours";
import { partsOfRow, partsOfRows, Stacks } from "../charts/Stacks";
import { Tiles } from "../charts/Tiles";
import { OwnTables } from "./OwnTables";
import type { ViewProps } from "./view";

export const STEP_TABLES =
  /^(overview|categories|precisions|phases|step_times|model_flops|communication)$/;

/** The tiles stand for the table `overview`. */
const LISTED = new RegExp(`^(?!overview)${STEP_TABLES.source}`);

const MOST_STEPS = 12;

const KINDS: Palette = {
  matrix: colourIn(CATEGORIES, "gemm"),
  other_compute: colourIn(CATEGORIES, "elementwise"),
  communication: colourIn(CATEGORIES, "communication"),
  copy: colourIn(CATEGORIES, "copy"),
};

export function PathBar({ report }: { report: Report }) {
  return (
    <Stacks
      title="What the time waits for"
      about={`The critical path of ${rowsOf(report, "path_steps").length ? "the mean steady step" : "the window"}`}
      palette={PARTS}
      stacks={[{ parts: partsOfRows(rowsOf(report, "path"), "part", "time") }]}
    />
  );
}

export function Step(props: ViewProps) {
  const { overview } = props;
  const [run] = rowsOf(overview, "overview");
  const [categories, steps] = [rowsOf(overview, "categories"), rowsOf(overview, "step_times")];
  const hasSteps = categories.some((row) => row.per_step != null);
  const stepCount = findTable(overview, "step_times")?.total_rows ?? steps.length;
  const phases = rowsOf(overview, "phases").filter((row) => row.per_step !== 0);
  return (
    <div class="sheet">
      <div class="toolbar">
        <h2>{hasSteps ? "The step" : "The window"}</h2>
        <span class="faint">{!hasSteps && "No repeating step was found in it."}</span>
      </div>
      <Tiles
        tiles={[
          ["GPU", run?.model],
          ["Median step", run?.step, "ns"],
          ["Steps", run?.steps || null],
          ["Kernels in a step", run?.step_kernels],
          ["Window", run?.window, "ns"],
          ["GPU busy", run?.busy_pct, "%"],
          ["Model FLOPs utilisation", run?.mfu_pct, "%"],
        ]}
      />
      <PathBar report={overview} />
      <Stacks
        title="By category"
        about={hasSteps ? "GPU time of a hot step" : "GPU time"}
        palette={CATEGORIES}
        stacks={[{ parts: partsOfRows(categories, "category", hasSteps ? "per_step" : "sum") }]}
      />
      {phases.length > 1 && (
        <Stacks
          title="By phase"
          about={hasSteps ? "GPU time of a hot step" : "GPU time"}
          palette={KINDS}
          stacks={phases.map((row) => ({
            label: textOf(row.phase) || "no phase",
            parts: partsOfRow(row, KINDS),
          }))}
        />
      )}
      {steps.length > 1 && (
        <Stacks
          title="Step by step"
          about={stepCount > MOST_STEPS ? `GPU time of the first ${MOST_STEPS}` : "GPU time"}
          palette={CATEGORIES}
          stacks={steps.slice(0, MOST_STEPS).map((row) => ({
            label: `Step ${textOf(row.step)}`,
            parts: partsOfRow(row, CATEGORIES, "_time"),
          }))}
        />
      )}
      <OwnTables {...props} ids={LISTED} />
    </div>
  );
}
