/** What api/stretch says of a gap, a function or a range: the operators in it, and the awaited one. */
import { get, type Call } from "../../api/client";
import { textOf } from "../../api/report";
import type { Row } from "../../api/types";
import { lengthOf, type Stretch } from "../../canvas/stretch";
import { spellCount, spellTime } from "../../spell";
import { shortName } from "./records";

export const isGpuWork = (record: Row | undefined): boolean =>
  /^(kernel|copy|fill)$/.test(textOf(record?.kind));

export const stretchOf = ({ start, end }: Row): Stretch => ({
  from: Number(start),
  to: Number(end),
});

/** The request about a marked stretch, or else about the selected record if that is the host's. */
export function stretchCall(id: number, record?: Row, mark?: Stretch): Call | null {
  const hasInside = record && /^(python|annotation|operator)$/.test(textOf(record.kind));
  const stretch = isGpuWork(record) ? undefined : (mark ?? (hasInside && stretchOf(record)));
  return stretch && lengthOf(stretch) > 0
    ? get("stretch", { id, slice: textOf(record?.slice), ...stretch })
    : null;
}

interface JumpProps {
  /** It has a `slice`, a `name` and a `kind`. */
  to: Omit<Row, "id">;
  /** What stands after the name. */
  figure: string;
  onJump: (slice: string) => void;
}

export function Jump({ to, figure, onJump }: JumpProps) {
  return (
    <button class="link jump" title={textOf(to.name)} onClick={() => onJump(textOf(to.slice))}>
      <code>{shortName(to)}</code>
      <small class="faint">{figure}</small>
    </button>
  );
}

/** The work that ended an idle time, and the operator that launched it. These are entries of facts. */
export function Awaited({ idle, onJump }: { idle: Row; onJump: JumpProps["onJump"] }) {
  const operator = { slice: idle.operator_slice, name: idle.operator };
  const work = { slice: idle.work_slice, name: idle.work, kind: idle.work_kind };
  return (
    <>
      <dt>{idle.queued ? "Already queued" : "The GPU waits for"}</dt>
      <dd role="group" aria-label="Awaited">
        {operator.slice != null && <Jump to={operator} figure="operator" onJump={onJump} />}
        {work.slice == null ? (
          <span class="faint">nothing, as it has no later work</span>
        ) : (
          <Jump to={work} figure={textOf(work.kind)} onJump={onJump} />
        )}
      </dd>
    </>
  );
}

/** The operators that the host was in, each with a link to its longest call. */
export function HostOperators({ rows, onJump }: { rows: Row[]; onJump: JumpProps["onJump"] }) {
  const title = rows[0]?.kind === "operator" ? "Operators in it" : "Ranges in it";
  const figureOf = ({ count, time }: Row) =>
    (count === 1 ? "" : `${spellCount(Number(count), "call")}, `) + spellTime(Number(time));
  return rows.length ? (
    <>
      <dt>{title}</dt>
      <dd class="stack" role="group" aria-label={title}>
        {rows.map((row) => (
          <Jump key={row.id} to={row} figure={figureOf(row)} onJump={onJump} />
        ))}
      </dd>
    </>
  ) : null;
}
