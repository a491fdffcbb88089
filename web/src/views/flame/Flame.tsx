/** The flame graph of modules and functions, by the GPU's time or the host's. */
import { useMemo, useState } from "preact/hooks";
import { get } from "../../api/client";
import { rowsOf, textOf } from "../../api/report";
import type { Row } from "../../api/types";
import { useAnswer } from "../../api/useAnswer";
import { colourIn, type Palette } from "../../charts/colours";
import { Legend } from "../../charts/Legend";
import { Await } from "../../parts/Await";
import { Choice, Search } from "../../parts/controls";
import { To } from "../../parts/To";
import { shortFrame, spellAmount, spellMeasure, spellTime } from "../../spell";
import { useKept } from "../../state/kept";
import { dispatchFiltersOf, toSlice, windowOf } from "../../state/selection";
import { OwnTables } from "../OwnTables";
import type { ViewProps } from "../view";
import { boxesOf, timeOfMatches } from "./boxes";

export const FLAME_TABLES = /^(module_classes|modules|gpu_ranges)$/;

const KINDS: Palette = {
  module: "#b5a1e6",
  function: "#dcc672",
  range: "#7fc9a0",
  operator: "#f2b077",
  call: "#e9969f",
  kernel: "#86b4ee",
  copy: "#74c7d1",
};
const WIDTHS: [string, string][] = [
  ["", "GPU time"],
  ["host", "host time"],
];
const FRAMES: [string, string][] = [
  ["", "module classes"],
  ["modules", "each module"],
  ["functions", "Python functions"],
];
const ROW_HEIGHT = 22;

function Details({ row, whole, isOfHost }: { row: Row; whole: number; isOfHost: boolean }) {
  const [ns, own] = [Number(row.time), Number(row.own)];
  const noun = row.count === 1 ? (isOfHost ? "call" : "launch") : isOfHost ? "calls" : "launches";
  const figures = [
    spellTime(ns),
    ns < whole && `${spellMeasure((100 * ns) / whole, "%")} of all`,
    own > 0 && own < ns && `${spellTime(own)} its own`,
    row.count != null && `${spellAmount(Number(row.count))} ${noun}`,
  ];
  return (
    <>
      <code title={textOf(row.name)}>{row.name}</code>
      <span>{figures.filter(Boolean).join(" · ")}</span>
    </>
  );
}

interface GraphProps {
  rows: Row[];
  focus: number;
  search: string;
  isOfHost: boolean;
  onFocus: (frame: number) => void;
}

function Graph({ rows, focus, search, isOfHost, onFocus }: GraphProps) {
  const [hovered, setHovered] = useState<Row>();
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const hasWords = ({ name }: Row) =>
    words.every((word) => textOf(name).toLowerCase().includes(word));
  const matches = new Set(words.length ? rows.filter(hasWords) : []);
  const [whole, focused] = [Number(rows[0]?.time), rows.find(({ frame }) => frame === focus)];
  const boxes = useMemo(() => boxesOf(rows, focus), [rows, focus]);
  const frames = useMemo(
    () =>
      boxes.map(({ row, depth, left, width }) => (
        <button
          key={row.frame}
          class={words.length && !matches.has(row) ? "dim" : undefined}
          aria-current={row === focused || undefined}
          tabIndex={width > 0.05 ? 0 : -1}
          data-kind={row.kind}
          data-ns={row.time}
          title={textOf(row.name)}
          style={{
            top: depth * ROW_HEIGHT,
            left: `${100 * left}%`,
            width: `${100 * width}%`,
            background: colourIn(KINDS, textOf(row.kind)),
          }}
          onClick={() => onFocus(Number(row.frame))}
          onPointerEnter={() => setHovered(row)}
          onFocus={() => setHovered(row)}
        >
          {width > 0.025 && shortFrame(textOf(row.name)).replace(width < 0.1 ? /^aten::/ : /^/, "")}
        </button>
      )),
    [boxes, search],
  );
  if (!focused || !whole)
    return (
      <p class="card empty">The selection has no {isOfHost ? "slice of the host" : "GPU work"}.</p>
    );
  const depth = Math.max(...boxes.map((box) => box.depth)) + 1;
  return (
    <figure class="card chart flame" aria-label="Flame graph">
      <figcaption>
        <Details
          row={hovered && rows.includes(hovered) ? hovered : focused}
          whole={whole}
          isOfHost={isOfHost}
        />
        {focused.slice != null && (
          <To class="button" change={toSlice(textOf(focused.slice))}>
            Its longest {isOfHost ? "call" : "launch"}
          </To>
        )}
      </figcaption>
      <div
        class="frames"
        style={{ height: depth * ROW_HEIGHT }}
        onPointerLeave={() => setHovered(undefined)}
      >
        {frames}
      </div>
      <footer>
        <span class="faint" role="status">
          {words.length
            ? `The drawn frames that match have ${spellTime(timeOfMatches(rows, matches))}.`
            : "Frames under 0.1% of the width appear once you zoom in."}
        </span>
        <Legend palette={KINDS} keys={rows.map(({ kind }) => textOf(kind))} />
      </footer>
    </figure>
  );
}

export function Flame(props: ViewProps) {
  const { capture, now, isResolving } = props;
  const [search, setSearch] = useKept("search", "");
  const isOfHost = now.by === "host";
  const filters = isOfHost ? undefined : dispatchFiltersOf(now);
  const parameters = {
    id: capture.id,
    by: now.by,
    frames: now.frames,
    ...windowOf(now),
    ...filters,
  };
  // A frame's number holds only for the graph that gave it.
  const [focus, setFocus] = useKept(`${capture.revision} ${get("flame", parameters).url}`, 0);
  const answer = useAnswer(get("flame", { ...parameters, focus }), isResolving);
  const drawnFocus = Number(answer.data?.sections[0]?.tables[0]?.source?.parameters.focus);
  return (
    <div class="sheet wide">
      <div class="toolbar">
        <h2>Flame graph</h2>
        <span class="faint">A click zooms in on a frame, and one above it zooms out.</span>
        <Choice label="Width" name="by" options={WIDTHS} />
        <Choice label="Frames" name="frames" options={FRAMES} />
        <Search label="Search frames" value={search} onInput={setSearch} />
      </div>
      <Await answer={answer}>
        {(report) => (
          <Graph
            rows={rowsOf(report, "flame")}
            focus={drawnFocus}
            search={search}
            isOfHost={isOfHost}
            onFocus={setFocus}
          />
        )}
      </Await>
      <OwnTables {...props} ids={FLAME_TABLES} />
    </div>
  );
}
