import { useEffect, useState } from "preact/hooks";
import { get, send, type Parameters } from "../../api/client";
import { findTable, rowsOf, textOf } from "../../api/report";
import type { Report, Row } from "../../api/types";
import { useAnswer } from "../../api/useAnswer";
import { axisOf, type Axis } from "../../canvas/axis";
import { lengthOf, parseStretch, spellStretch, within, zoomed } from "../../canvas/stretch";
import { ZoomControls } from "../../canvas/ZoomControls";
import { PARTS } from "../../charts/colours";
import { Legend } from "../../charts/Legend";
import { Await, Problem } from "../../parts/Await";
import { To } from "../../parts/To";
import { useKeys } from "../../shell/keys";
import { spellCount } from "../../spell";
import {
  adjust,
  dispatchFiltersOf,
  select,
  selection,
  toKernel,
  toWindow,
  windowOf,
  type Selection,
} from "../../state/selection";
import { complain, notice } from "../../state/session";
import { usualLinks } from "../../table/links";
import { Tables } from "../../table/Tables";
import type { ViewProps } from "../view";
import { Card } from "./Card";
import { Finder } from "./Finder";
import { spanOfSlice } from "./records";
import { extentOf, lengthOfRun, outlineOf, RunTracks } from "./RunTracks";
import { isGpuWork, stretchCall, stretchOf } from "./Stretch";

/** The stretch in view, if the record can be seen well in that; else one around the record. */
function showing(record: Row, { stretch, whole }: Axis): string {
  const span = stretchOf(record);
  const isSeen =
    span.from >= stretch.from && span.to <= stretch.to && lengthOf(stretch) < 40 * lengthOf(span);
  return spellStretch(isSeen ? stretch : within(whole, zoomed(span, 5)));
}

/** A kernel's record is selected as a dispatch, which all views know; any other as a slice. */
const toRecord = ({ dispatch_id: dispatch, slice }: Row): Selection =>
  dispatch == null
    ? { dispatch: undefined, slice: textOf(slice) }
    : { dispatch: textOf(dispatch), slice: undefined };

function Lanes({ capture, overview, now, views, outline }: ViewProps & { outline: Report }) {
  const { id } = capture;
  const tooDeep = rowsOf(outline, "view")[0]?.too_deep;
  const { slice, dispatch } = now;
  const card = useAnswer(slice || dispatch ? get("slice", { id, slice, dispatch }) : null);
  const [record] = rowsOf(card.data, "slices");
  const mark = parseStretch(now.mark);
  const inside = useAnswer(stretchCall(id, record, mark), card.isLoading);
  const axis = {
    ...axisOf("time", lengthOfRun(outline) + 1, "ns", extentOf([outline])),
    focus: mark && !isGpuWork(record) ? mark : record && stretchOf(record),
  };
  const marked = { id, ...dispatchFiltersOf({ ...now, dispatch: undefined }) };
  const window = now.shape || now.filter ? windowOf(now) : undefined;
  const marks = { ...marked, window_from: window?.from, window_to: window?.to };
  const [kernelCount, setKernelCount] = useState<number>();
  const hasPath = views.some((view) => view.id === "whatif");
  const path = { id, window_from: windowOf(now)?.from, window_to: windowOf(now)?.to };
  const bounds = useAnswer(capture.has.window ? get("selection", { id, ...windowOf(now) }) : null);
  const [analysed] = rowsOf(bounds.data, "window");

  // A link or an address that names a record and no stretch leads to that record.
  useEffect(() => {
    if (record && !card.isLoading && !now.time) adjust({ time: showing(record, axis) });
  }, [record, card.isLoading]);

  // The table of gaps lies under the lanes, which a click on one brings back into view.
  useEffect(() => {
    if (now.mark) document.querySelector("main .sheet")?.scrollTo({ top: 0 });
  }, [now.mark]);

  /** Selects the record that `wanted` finds. A step stays within the selected kernel. */
  const goTo = (wanted: Parameters, how: "click" | "jump" | "step") => {
    const arrive = (report: Report) => {
      const [found] = rowsOf(report, "slices");
      if (!found) return notice.set({ text: "There is no further one.", isError: false });
      const isOtherKernel = how !== "step" && found.kernel != null && found.kernel !== now.kernel;
      select({
        ...(isOtherKernel && toKernel(textOf(found.kernel))),
        ...(how !== "step" && found.kernel != null && { shape: undefined }),
        ...toRecord(found),
        mark: undefined,
        time:
          how === "click"
            ? (selection.value.time ?? spellStretch(axis.stretch))
            : showing(found, axis),
      });
      if (how === "jump") document.querySelector<HTMLElement>(".strip")?.focus();
    };
    void send<Report>(get("slice", { id, ...wanted })).then(arrive, complain);
  };
  const step = (way: "next" | "previous") => {
    const at = way === "next" ? axis.stretch.from : axis.stretch.to;
    goTo({ ...marks, way, slice, dispatch, at }, "step");
  };
  useKeys({ n: () => step("next"), p: () => step("previous") });

  const tables = ["gaps", "top_kernels"].flatMap((table) => findTable(overview, table) ?? []);
  return (
    <>
      <div class="toolbar">
        <h2>Timeline</h2>
        <Finder id={id} onPick={(row) => goTo({ slice: textOf(row.slice) }, "jump")} />
        <button title="P" onClick={() => step("previous")}>
          Previous
        </button>
        <button title="N" onClick={() => step("next")}>
          Next
        </button>
        <span class="alert" role="status">
          {kernelCount === 0 && "No kernel runs in this stretch."}
        </span>
        {capture.has.window && (
          <To class="button" change={{ ...toWindow(axis.stretch), view: "findings" }}>
            Analyse this stretch
          </To>
        )}
        <ZoomControls axis={axis} />
      </div>
      <Problem text={card.error ?? inside.error} />
      <div class="timeline" aria-busy={bounds.isLoading}>
        <RunTracks
          label="Timeline"
          call={get("timeline", marks)}
          path={hasPath ? path : undefined}
          outline={outline}
          axis={axis}
          pinsGpu
          window={analysed && { from: Number(analysed.from), to: Number(analysed.to) }}
          mark={mark}
          selected={spanOfSlice(rowsOf(card.data, "slices"))}
          onKernels={setKernelCount}
          onPick={(row) => {
            if (row?.slice != null) goTo({ slice: textOf(row.slice) }, "click");
            else select({ dispatch: undefined, slice: undefined, mark: undefined });
          }}
        />
      </div>
      {hasPath && (
        <div class="key faint">
          <span>On the critical path, and underlined in their lanes:</span>
          <Legend palette={PARTS} keys={Object.keys(PARTS)} />
        </div>
      )}
      {!!tooDeep && (
        <p class="alert">
          Not drawn, as they overlap too many others: {spellCount(Number(tooDeep), "record")}.
        </p>
      )}
      <div aria-busy={card.isLoading || inside.isLoading}>
        {(record ?? mark) ? (
          <Card
            report={card.data}
            inside={inside.isLoading ? undefined : inside.data}
            mark={mark}
            operators={views.some((view) => view.id === "operators") ? overview : undefined}
            onJump={(to) => goTo({ slice: to }, "jump")}
          />
        ) : (
          <p class="faint hint">
            The wheel zooms, a drag pans, and a drag on the ruler marks a stretch. A click selects a
            record, and a double click zooms to it.
          </p>
        )}
      </div>
      <Tables
        tables={tables.filter(({ rows }) => rows.length)}
        links={usualLinks(now)}
        pageRows={8}
      />
    </>
  );
}

export function Timeline(props: ViewProps) {
  const outline = useAnswer(outlineOf("timeline", { id: props.capture.id }));
  return (
    <div class="sheet wide">
      <Await answer={outline}>{(report) => <Lanes {...props} outline={report} />}</Await>
    </div>
  );
}
