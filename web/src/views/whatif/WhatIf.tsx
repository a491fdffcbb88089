/** A run replayed with edits: its new length, and the predicted timeline under the recorded one. */
import { get, type Parameters } from "../../api/client";
import { numberOf, rowsOf, tablesOf, withTitlesOfRules } from "../../api/report";
import type { Report } from "../../api/types";
import { useAnswer } from "../../api/useAnswer";
import { axisOf } from "../../canvas/axis";
import { ZoomControls } from "../../canvas/ZoomControls";
import { PARTS } from "../../charts/colours";
import { partsOfRows, Stacks } from "../../charts/Stacks";
import { Await, Problem } from "../../parts/Await";
import { spellAmount, spellMeasure, spellTime } from "../../spell";
import { windowOf } from "../../state/selection";
import { Tables } from "../../table/Tables";
import { extentOf, lengthOfRun, outlineOf, RunTracks } from "../timeline/RunTracks";
import type { ViewProps } from "../view";
import { Editor } from "./Editor";
import { editsOf, parametersOf, useRemedies } from "./edits";

function Outcome({ report }: { report: Report }) {
  const figure = (name: string) =>
    numberOf(rowsOf(report, "whatif").find(({ id }) => id === `whatif.${name}`)?.value);
  const lead = figure("step_predicted") === null ? "" : "step_";
  const [before, after, saved] = ["replayed", "predicted", "saved_pct"].map(
    (name) => figure(lead + name) ?? 0,
  ) as [number, number, number];
  const tone = Math.abs(saved) < 0.05 ? "" : saved > 0 ? "better" : "worse";
  const path = rowsOf(report, "path");
  return (
    <>
      <div class={`card verdict ${tone}`} role="status">
        <h3>
          {lead ? "A step" : "The window"} would take{" "}
          <b title={String(after)}>{spellTime(after)}</b>, from {spellTime(before)}:
          <span>
            {tone
              ? `${spellMeasure(Math.abs(saved), "%")} ${saved > 0 ? "less" : "more"}`
              : "no change"}
            {saved >= 5 && after > 0 && `, ${spellAmount(before / after)} times as fast`}
          </span>
        </h3>
      </div>
      <Stacks
        title="What the time waits for"
        palette={PARTS}
        stacks={[
          { label: "Recorded", parts: partsOfRows(path, "part", "before") },
          { label: "Predicted", parts: partsOfRows(path, "part", "time") },
        ]}
      />
    </>
  );
}

/** `edits` are those of the last replay that succeeded, or missing. */
function Timelines({ capture, now, edits }: ViewProps & { edits: Parameters | undefined }) {
  const window = windowOf(now);
  const replay = { id: capture.id, window_from: window?.from, window_to: window?.to };
  const recorded = useAnswer(outlineOf("timeline", { id: capture.id }));
  const predicted = useAnswer(edits ? outlineOf("prediction", { ...replay, ...edits }) : null);
  const outlines = [recorded.data, predicted.data].flatMap((outline) => outline ?? []);
  const axis = axisOf(
    "replay",
    Math.max(...outlines.map(lengthOfRun)) + 1,
    "ns",
    window ?? extentOf(outlines),
  );
  return (
    <div class="replays" aria-busy={recorded.isLoading || predicted.isLoading}>
      <Problem text={recorded.error ?? predicted.error} />
      {recorded.data && (
        <>
          <div class="toolbar">
            <h3>Recorded</h3>
            <span />
            <ZoomControls axis={axis} />
          </div>
          <RunTracks
            label="Recorded"
            call={get("timeline", { id: capture.id })}
            path={replay}
            outline={recorded.data}
            axis={axis}
          />
        </>
      )}
      {edits && predicted.data && (
        <>
          <h3>Predicted</h3>
          <RunTracks
            label="Predicted"
            call={get("prediction", { ...replay, ...edits })}
            path={{ ...replay, ...edits }}
            outline={predicted.data}
            axis={axis}
          />
        </>
      )}
    </div>
  );
}

export function WhatIf(props: ViewProps) {
  const { capture, now } = props;
  const edits = editsOf(now);
  const answer = useAnswer(
    edits.length
      ? get("whatif", { id: capture.id, ...windowOf(now), ...parametersOf(edits) })
      : null,
  );
  const tables = tablesOf(answer.data);
  const { remedies } = useRemedies(props);
  const asked = tables[0]?.source?.parameters;
  const replayed = asked && { scale: asked.scale, scale_host: asked.scale_host, fix: asked.fix };
  return (
    <div class="sheet wide">
      <div class="toolbar">
        <h2>What if</h2>
        <span class="faint">
          {edits.length
            ? "The run is replayed with these edits. Only the edited times change."
            : "Choose a fix or add a factor, and the run is replayed with it. A factor of 0.5 halves a time."}
        </span>
      </div>
      <Editor {...props} />
      <Await answer={answer}>{(report) => <Outcome report={report} />}</Await>
      <Timelines {...props} edits={replayed} />
      <div class="paired">
        <Tables tables={tables.map((table) => withTitlesOfRules(table, remedies))} pageRows={8} />
      </div>
    </div>
  );
}
