/** The rows of api/timeline and api/slice, as lanes and spans to draw. */
import { numberOf, textOf } from "../../api/report";
import type { Row } from "../../api/types";
import { colourOf } from "../../canvas/frame";
import type { Lane, Span } from "../../canvas/Tracks";
import { shortFrame, spellBytes, spellCopy, spellCount, spellMoment, spellTime } from "../../spell";

export interface Record extends Span {
  row: Row;
}

const CROWD = "#5b93d8";
const DIMMED = 0.2;

export function laneOf({ kind, device, stream, thread }: Row): Lane {
  const host = thread == null ? "Host" : `Thread ${textOf(thread)}`;
  if (kind === "calls" || kind === "ranges") return { group: host, title: kind };
  if (kind === "functions") return { group: host, title: "Python" };
  const group = [`GPU ${textOf(device)}`.trim(), stream != null && `stream ${textOf(stream)}`];
  return { group: group.filter(Boolean).join(", "), title: textOf(kind) };
}

/** The name of a slice, as a narrow box can hold it. A span of a lane has a size in place of a kind. */
export const shortName = ({ name, kind, bytes }: Omit<Row, "id">): string =>
  (kind === "copy" || bytes != null ? spellCopy : shortFrame)(textOf(name));

/** Where dispatches are selected, a span that holds none of them is dimmed. */
export function recordOf(row: Row): Record {
  const name = row.count === 1 ? shortName(row) : undefined;
  const [callLane, callStart] = [numberOf(row.call_lane), numberOf(row.call_start)];
  const density = name === undefined ? 0.35 + 0.0065 * Number(row.busy_pct) : 1;
  const selected = numberOf(row.selected_pct);
  return {
    row,
    name,
    lane: Number(row.lane),
    start: Number(row.start),
    end: Number(row.end),
    colour: name === undefined ? CROWD : colourOf(name),
    strength: selected === null ? density : selected ? 0.55 + 0.0045 * selected : DIMMED * density,
    cause: callLane === null || callStart === null ? undefined : { lane: callLane, at: callStart },
  };
}

/** The selected record, from the table `slices`. */
export function spanOfSlice(slices: Row[]): Record | undefined {
  const [record] = slices;
  const call = slices.find(({ role }) => role === "call");
  return record?.lane == null
    ? undefined
    : recordOf({ ...record, count: 1, call_lane: call?.lane, call_start: call?.start });
}

export function describeRecord({ row, name, start, end }: Record): string[] {
  const bytes = numberOf(row.bytes);
  return [
    name ?? spellCount(Number(row.count), "record"),
    `${spellTime(end - start)} from ${spellMoment(start, 1)}`,
    name === undefined && `Busy for ${textOf(row.busy_pct)}% of that`,
    name === undefined &&
      !!row.selected_pct &&
      `${textOf(row.selected_pct)}% of their time is selected`,
    bytes !== null && spellBytes(bytes),
  ].filter((line) => line !== false);
}

const KINDS: Partial<{ [kind: string]: string }> = { annotation: "range", python: "Python" };

export const spellKind = ({ kind }: Row): string => KINDS[textOf(kind)] ?? textOf(kind);
