/** The rows of api/timeline, as lanes and spans to draw. */
import { numberOf, textOf } from "../../api/report";
import type { Row } from "../../api/types";
import { colourOf } from "../../canvas/frame";
import type { Lane, Span } from "../../canvas/Tracks";
import { spellBytes, spellCount, spellMoment, spellTime } from "../../spell";

export interface Record extends Span {
  row: Row;
}

const CROWD = "#5b93d8";
const DIMMED = 0.22;

export function laneOf({ kind, device, stream, thread }: Row): Lane {
  if (kind === "calls" || kind === "ranges")
    return { group: thread == null ? "Host" : `Thread ${textOf(thread)}`, title: kind };
  const group = [`GPU ${textOf(device)}`.trim(), stream != null && `stream ${textOf(stream)}`];
  return { group: group.filter(Boolean).join(", "), title: textOf(kind) };
}

/** With a `label`, the dispatches of other kernels are dimmed. */
export function recordOf(row: Row, label: string | undefined): Record {
  const name = row.count === 1 ? textOf(row.name) : undefined;
  const [callLane, callStart] = [numberOf(row.call_lane), numberOf(row.call_start)];
  const isOther = label !== undefined && row.dispatch_id != null && name !== label;
  return {
    row,
    name,
    lane: Number(row.lane),
    start: Number(row.start),
    end: Number(row.end),
    colour: name === undefined ? CROWD : colourOf(name),
    strength: name === undefined ? 0.35 + 0.0065 * Number(row.busy_pct) : isOther ? DIMMED : 1,
    cause: callLane === null || callStart === null ? undefined : { lane: callLane, at: callStart },
  };
}

export const titleOf = ({ name, row }: Record): string =>
  name ?? spellCount(Number(row.count), "record");

export function factsOf({ row, name, start, end, cause }: Record): [string, string][] {
  const bytes = numberOf(row.bytes);
  const facts: [string, string | false][] = [
    [name === undefined ? "Span" : "Duration", spellTime(end - start)],
    ["Start", spellMoment(start, 1)],
    ["Busy", name === undefined && `${textOf(row.busy_pct)}%`],
    ["Dispatch", row.dispatch_id != null && textOf(row.dispatch_id)],
    ["Size", bytes !== null && spellBytes(bytes)],
    ["Since its call", !!cause && spellTime(start - cause.at)],
  ];
  return facts.filter((fact): fact is [string, string] => fact[1] !== false);
}
