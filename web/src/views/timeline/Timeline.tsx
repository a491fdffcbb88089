import { useEffect, useMemo, useState } from "preact/hooks";
import { get } from "../../api/client";
import { findTable, kernelOf, rowsOf, textOf } from "../../api/report";
import type { Report, Row } from "../../api/types";
import { useAnswer, usePacedAnswer } from "../../api/useAnswer";
import { axisOf } from "../../canvas/axis";
import { lengthOf, spellStretch, zoomed, type Stretch } from "../../canvas/stretch";
import type { InView } from "../../canvas/Strip";
import { Tracks } from "../../canvas/Tracks";
import { ZoomControls } from "../../canvas/ZoomControls";
import { Await, Problem } from "../../parts/Await";
import { Facts } from "../../parts/Facts";
import { To } from "../../parts/To";
import { useKeys } from "../../shell/keys";
import { spellCount } from "../../spell";
import { select, toKernel } from "../../state/selection";
import { complain } from "../../state/session";
import { DataTable } from "../../table/DataTable";
import { kernelLinks } from "../../table/links";
import type { ViewProps } from "../view";
import { factsOf, laneOf, recordOf, titleOf } from "./records";
import { MOST_LANES, neighbour, seek, withId, type Wanted } from "./seek";

const FEW_LANES = 10;

/** From the first record to the last, which may be a sliver of the session. */
function recorded(outline: Report): Stretch | undefined {
  const spans = rowsOf(outline, "spans");
  const from = Math.min(...spans.map(({ start }) => Number(start)));
  const to = Math.max(...spans.map(({ end }) => Number(end)));
  return from < to ? zoomed({ from, to }, 1.04) : undefined;
}

function Lanes({ capture, overview, now, outline }: ViewProps & { outline: Report }) {
  const { length, origin, too_deep: tooDeep } = rowsOf(outline, "view")[0] ?? { id: "" };
  const laneCount = findTable(outline, "lanes")?.total_rows ?? 0;
  const axis = axisOf(
    "time",
    Number(length) + 1,
    "ns",
    laneCount > MOST_LANES ? undefined : recorded(outline),
  );
  const [view, setView] = useState<InView>();
  const [picked, setPicked] = useState<Row>();
  const part = view && {
    ...axis.stretch,
    pixels: view.pixels,
    lane: view.first,
    lanes: view.count,
  };
  const answer = usePacedAnswer(part ? get("timeline", { id: capture.id, ...part }) : null);

  const kernels = findTable(overview, "top_kernels");
  const kernelRow = kernels?.rows.find((row) => kernelOf(row) === now.kernel);
  const label = kernelRow && textOf(kernelRow.label);
  const spans = useMemo(
    () => rowsOf(answer.data, "spans").map((row) => recordOf(row, label)),
    [answer.data, label],
  );
  const lanes = new Map(rowsOf(answer.data, "lanes").map((row) => [row.lane, laneOf(row)]));
  const isCurrent =
    picked && (picked.dispatch_id == null || textOf(picked.dispatch_id) === now.dispatch);
  const selected = isCurrent ? recordOf(picked, label) : undefined;
  const kernelAt = ({ name }: Row) => {
    const row = kernels?.rows.find((each) => each.label === name);
    return row && kernelOf(row);
  };

  /** Selects a dispatch, and moves to it unless it can be seen already. */
  const goTo = (wanted: Wanted, mayMove: boolean) => {
    void seek(capture.id, textOf(origin), wanted)
      .then((row) => {
        if (!row) return;
        const span = { from: Number(row.start), to: Number(row.end) };
        setPicked(row);
        select({ dispatch: textOf(row.dispatch_id), shape: undefined });
        if (!mayMove) return;
        axis.move((stretch) =>
          span.from >= stretch.from &&
          span.to <= stretch.to &&
          lengthOf(stretch) < 100 * lengthOf(span)
            ? stretch
            : zoomed(span, 5),
        );
      })
      .catch(complain);
  };
  const step = (way: 1 | -1) => {
    const from = selected?.start ?? (way > 0 ? axis.stretch.from - 1 : axis.stretch.to);
    goTo(neighbour(now.kernel, from, way), true);
  };
  useEffect(() => {
    if (now.dispatch && !isCurrent) goTo(withId(now.dispatch), !now.time);
  }, [now.dispatch]);
  useKeys({ n: () => step(1), p: () => step(-1) });

  const onPick = (row: Row | undefined) => {
    setPicked(row);
    if (row?.dispatch_id == null) select({ dispatch: undefined });
    else select({ ...toKernel(kernelAt(row)), dispatch: textOf(row.dispatch_id) });
  };
  return (
    <>
      <div class="toolbar">
        <h2>Timeline</h2>
        <span class="faint">
          The wheel zooms, a drag pans, and a drag on the ruler marks a stretch.
        </span>
        {!capture.has.panels && (
          <To class="button" change={{ window: spellStretch(axis.stretch), view: "findings" }}>
            Analyse this stretch
          </To>
        )}
        <ZoomControls axis={axis} />
      </div>
      <Problem text={answer.error} />
      <div aria-busy={!answer.data || answer.isLoading}>
        <Tracks
          label="Timeline"
          axis={axis}
          rowCount={laneCount}
          rowHeight={laneCount > FEW_LANES ? 22 : 32}
          reveal={selected?.lane}
          onView={setView}
          laneAt={(lane) => lanes.get(lane)}
          spans={spans}
          selected={selected}
          describe={(record) => [
            titleOf(record),
            ...factsOf(record).map((fact) => fact.join(": ")),
          ]}
          onPick={(record) => onPick(record?.row)}
        />
      </div>
      {!!tooDeep && (
        <p class="alert">
          Not drawn, as they overlap too many others: {spellCount(Number(tooDeep), "record")}.
        </p>
      )}
      <div class="beside">
        {kernels?.rows.length ? (
          <DataTable table={kernels} links={kernelLinks(now)} pageRows={8} />
        ) : (
          <div />
        )}
        <aside class="card details" aria-label="Selected record">
          {selected ? (
            <Facts title={titleOf(selected)} facts={factsOf(selected)} />
          ) : (
            <p class="faint">A click selects a record, and a double click zooms to it.</p>
          )}
          <div class="buttons">
            <button onClick={() => step(-1)}>Previous dispatch</button>
            <button onClick={() => step(1)}>Next dispatch</button>
          </div>
        </aside>
      </div>
    </>
  );
}

export function Timeline(props: ViewProps) {
  const outline = useAnswer(
    get("timeline", { id: props.capture.id, pixels: 1, lanes: MOST_LANES }),
  );
  return (
    <div class="sheet wide">
      <Await answer={outline}>{(report) => <Lanes {...props} outline={report} />}</Await>
    </div>
  );
}
