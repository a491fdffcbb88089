/** Sampled counters. SQL thins each to what the pixels in view need. */
import { useState } from "preact/hooks";
import { query, sqlText } from "../api/client";
import { findTable, rowsOf, textOf } from "../api/report";
import type { Row } from "../api/types";
import { useAnswer, usePacedAnswer } from "../api/useAnswer";
import { axisOf } from "../canvas/axis";
import { Curves, type Curve } from "../canvas/Curves";
import { lengthOf, type Stretch } from "../canvas/stretch";
import type { InView } from "../canvas/Strip";
import { ZoomControls } from "../canvas/ZoomControls";
import { Await, Problem } from "../parts/Await";
import { Search } from "../parts/controls";
import { Warnings } from "../parts/Warnings";
import { spellCount } from "../spell";
import { searchRows } from "../table/columns";
import { Tables } from "../table/Tables";
import type { ViewProps } from "./view";

const MOST_ROWS = 100_000;
const PIXELS_A_READING = 2;

const EXTENT =
  "SELECT CAST(min(time) AS TEXT) AS origin, max(time) - min(time) AS length, min(clock) AS clock, count(DISTINCT time) AS times FROM series";

/** `lead` reaches back for the reading that holds at the left edge. */
function readingsOf(
  counters: Row[],
  origin: string,
  stretch: Stretch,
  pixels: number,
  lead: number,
): string {
  const step = Math.ceil((lengthOf(stretch) * PIXELS_A_READING) / pixels);
  return `SELECT name, device, min(time) - ${origin} AS at, avg(value) AS value, min(value) AS least, max(value) AS most
    FROM series WHERE name IN (${counters.map(({ metric }) => sqlText(textOf(metric))).join()})
    AND value IS NOT NULL AND time - ${origin} BETWEEN ${stretch.from - lead} AND ${stretch.to + lead}
    GROUP BY name, device, (time - ${origin}) / ${step} ORDER BY at`;
}

function curveOf(counter: Row, rows: Row[]): Curve {
  const readings = rows
    .filter(({ name, device }) => name === counter.metric && device === counter.device)
    .map((row) => ({
      at: Number(row.at),
      value: Number(row.value),
      least: Number(row.least),
      most: Number(row.most),
    }));
  const [before = 0, last = before + 1] = readings.slice(-2).map(({ at }) => at);
  const about = [
    counter.device != null && `GPU ${textOf(counter.device)}`,
    spellCount(Number(counter.instances), "instance"),
  ];
  return {
    title: textOf(counter.metric),
    about: about.filter(Boolean).join(", "),
    readings,
    end: 2 * last - before,
    low: Math.min(Number(counter.min), 0),
    high: Number(counter.max),
  };
}

function Charts({ capture, overview, extent }: ViewProps & { extent: Row }) {
  const [search, setSearch] = useState("");
  const [view, setView] = useState<InView>();
  const table = findTable(overview, "series");
  const counters = searchRows(table?.rows ?? [], search);
  const axis = axisOf("readings", Number(extent.length) + 1, textOf(extent.clock));
  const lead = Math.ceil((4 * Number(extent.length)) / Math.max(Number(extent.times), 1));
  const inView = view ? counters.slice(view.first, view.first + view.count) : [];
  const sql = view && readingsOf(inView, textOf(extent.origin), axis.stretch, view.pixels, lead);
  const answer = usePacedAnswer(sql ? query(capture.id, sql, MOST_ROWS) : null);
  return (
    <>
      <div class="toolbar">
        <h2>Counter series</h2>
        <span class="faint">The line is the mean of the readings, and the band their range.</span>
        <Search label="Search counters" value={search} onInput={setSearch} />
        <ZoomControls axis={axis} />
      </div>
      <Warnings report={overview} />
      <Problem text={answer.error} />
      <div aria-busy={!view || answer.isLoading}>
        <Curves
          label="Counter series"
          axis={axis}
          rowCount={counters.length}
          rowHeight={80}
          onView={setView}
          curveAt={(row) => counters[row] && curveOf(counters[row], rowsOf(answer.data))}
        />
      </div>
      {table && <Tables tables={[table]} search={search} />}
    </>
  );
}

export function Series(props: ViewProps) {
  const answer = useAnswer(query(props.capture.id, EXTENT, 1));
  const [extent] = rowsOf(answer.data);
  return (
    <div class="sheet wide">
      <Await answer={answer}>{() => extent && <Charts {...props} extent={extent} />}</Await>
    </div>
  );
}
