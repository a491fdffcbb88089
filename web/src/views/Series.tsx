/** Sampled counters. SQL thins each to what the pixels in view need. */
import { useState } from "preact/hooks";
import { get, query, sqlText } from "../api/client";
import { findTable, rowsOf, textOf, withoutColumns } from "../api/report";
import type { Column, Row } from "../api/types";
import { useAnswer, usePacedAnswer } from "../api/useAnswer";
import { axisOf } from "../canvas/axis";
import { Curves, type Curve } from "../canvas/Curves";
import { lengthOf, type Stretch } from "../canvas/stretch";
import type { InView } from "../canvas/Strip";
import { ZoomControls } from "../canvas/ZoomControls";
import { Await, Problem } from "../parts/Await";
import { Search } from "../parts/controls";
import { spellCount } from "../spell";
import { useKept } from "../state/kept";
import { searchRows } from "../table/columns";
import { Tables } from "../table/Tables";
import type { ViewProps } from "./view";

const MOST_ROWS = 100_000;
const PIXELS_A_READING = 2;

const EXTENT =
  "SELECT CAST(min(time) AS TEXT) AS origin, max(time) - min(time) AS length, min(clock) AS clock FROM series";

/** Readings this many usual intervals apart have a gap between them. */
const GAP = 4;

function readingsOf(
  counters: Row[],
  origin: string,
  { from, to }: Stretch,
  step: number,
  reach: number,
): string {
  return `SELECT name, device, min(time) - ${origin} AS at, max(time) - ${origin} AS last,
    avg(value) AS value, min(value) AS least, max(value) AS most
    FROM series WHERE name IN (${counters.map(({ metric }) => sqlText(textOf(metric))).join()})
    AND value IS NOT NULL AND time - ${origin} BETWEEN ${from - reach} AND ${to + reach}
    GROUP BY name, device, (time - ${origin}) / ${step} ORDER BY at`;
}

/** The mean time from one reading of an instance to its next. */
const intervalOf = ({ span, points, instances }: Row) =>
  Math.max(Math.ceil(Number(span) / Math.max(Number(points) / Number(instances) - 1, 1)), 1);

function curveOf(counter: Row, rows: Row[]): Curve {
  const interval = intervalOf(counter);
  const readings = rows
    .filter(({ name, device }) => name === counter.metric && device === counter.device)
    .map((row, i, own) => {
      const [last, next] = [Number(row.last), Number(own[i + 1]?.at ?? Infinity)];
      return {
        at: Number(row.at),
        until: next - last <= GAP * interval ? next : last + interval,
        value: Number(row.value),
        least: Number(row.least),
        most: Number(row.most),
      };
    });
  const about = [
    counter.device != null && `GPU ${textOf(counter.device)}`,
    spellCount(Number(counter.instances), "instance"),
  ];
  return {
    title: textOf(counter.metric),
    about: about.filter(Boolean).join(", "),
    readings,
    low: Math.min(Number(counter.min), 0),
    high: Number(counter.max),
  };
}

/** The means of the four quarters stand for the curve in a terminal. */
const isQuarter = ({ title }: Column) => /\b\d(st|nd|rd|th)\b/.test(title);

function Charts({ capture, whole, extent }: ViewProps & { extent: Row }) {
  const [search, setSearch] = useKept("search", "");
  const [view, setView] = useState<InView>();
  const all = useAnswer(get("report", { id: capture.id, only: "series", limit: MOST_ROWS }));
  const table = findTable(all.data ?? whole, "series");
  const counters = searchRows(table?.rows ?? [], search);
  const longest = Math.max(1, ...(table?.rows ?? []).map(intervalOf));
  const axis = axisOf("readings", Number(extent.length) + longest, textOf(extent.clock));
  const inView = view ? counters.slice(view.first, view.first + view.count) : [];
  const step = view && Math.ceil((lengthOf(axis.stretch) * PIXELS_A_READING) / view.pixels);
  const sql = step && readingsOf(inView, textOf(extent.origin), axis.stretch, step, GAP * longest);
  const answer = usePacedAnswer(sql ? query(capture.id, sql, MOST_ROWS) : null);
  return (
    <>
      <div class="toolbar">
        <h2>Counter series</h2>
        <span class="faint">The line is the mean of the readings, and the band their range.</span>
        <Search label="Search counters" value={search} onInput={setSearch} />
        <ZoomControls axis={axis} />
      </div>
      <Problem text={answer.error} />
      <div aria-busy={!view || answer.isLoading || all.isLoading}>
        <Curves
          label="Counter series"
          axis={axis}
          rowCount={counters.length}
          rowHeight={80}
          onView={setView}
          curveAt={(row) => counters[row] && curveOf(counters[row], rowsOf(answer.data))}
        />
      </div>
      {table && <Tables tables={[withoutColumns(table, isQuarter)]} search={search} />}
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
