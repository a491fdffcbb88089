/** The rows of api/path, as spans in the timeline's first row. */
import type { Row } from "../../api/types";
import { colourIn, PARTS } from "../../charts/colours";
import { spellCount, spellMoment, spellTime } from "../../spell";
import { shortName, type Record } from "./records";

const partsIn = (row: Row) => Object.keys(PARTS).filter((part) => Number(row[part]) > 0);

function nameOf(row: Row): string | undefined {
  if (row.name == null) return partsIn(row).length === 1 ? partsIn(row)[0] : undefined;
  const name = shortName({ name: row.name, kind: row.copies ? "copy" : null });
  return row.is_delay ? `before ${name}` : name;
}

/** Neighbours that are too narrow for a name, and all of one part, become one span with that part's. */
export function joinNarrow(rows: Row[], narrowNs: number): Row[] {
  const joined: Row[] = [];
  let open: string | undefined; // The part of the last of them, if more may join that.
  for (const row of rows) {
    const [part, other] = partsIn(row);
    const own = !other && Number(row.end) - Number(row.start) < narrowNs ? part : undefined;
    const last = own && own === open ? joined.pop() : undefined;
    const count = Number(last?.count) + Number(row.count);
    joined.push(
      last && own
        ? {
            id: last.id,
            start: last.start,
            end: row.end,
            count,
            [own]: Number(row.end) - Number(last.start),
          }
        : row,
    );
    open = own;
  }
  return joined;
}

/** Segments that are too short to be seen share a span, which is split by the time of each part. */
export function pathSpansOf(row: Row): Record[] {
  const [start, end] = [Number(row.start), Number(row.end)];
  let filled = 0;
  return partsIn(row).map((part) => ({
    row,
    lane: 0,
    start,
    end,
    name: nameOf(row),
    colour: colourIn(PARTS, part),
    strength: 1,
    band: [filled, (filled += Number(row[part]) / (end - start))],
  }));
}

export const describePath = ({ row, name, start, end }: Record): string[] => [
  `On the critical path: ${row.count === 1 ? (name ?? "") : spellCount(Number(row.count), "segment")}`,
  `${spellTime(end - start)} from ${spellMoment(start, 1)}`,
  ...partsIn(row).map((part) => `${part}: ${spellTime(Number(row[part]))}`),
];
