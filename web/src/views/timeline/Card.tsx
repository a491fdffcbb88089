/** What api/slice says of the selected record: its call, operator, shapes and stack. */
import { findTable, isCut, numberOf, rowsOf, textOf } from "../../api/report";
import type { Report, Row } from "../../api/types";
import type { Stretch } from "../../canvas/stretch";
import { Facts } from "../../parts/Facts";
import { To } from "../../parts/To";
import { sourceOf, spellAmount, spellBytes, spellMoment, spellSizes, spellTime } from "../../spell";
import { toOperator, type Selection } from "../../state/selection";
import { shortName, spellKind } from "./records";
import { Awaited, HostOperators, isGpuWork, Jump } from "./Stretch";

type Fact = [string, string];

const lengthOf = ({ start, end }: Row) => Number(end) - Number(start);

function factsOf(record: Row, call: Row | undefined): Fact[] {
  const bytes = numberOf(record.bytes);
  const facts: [string, string | false][] = [
    ["Duration", spellTime(lengthOf(record))],
    ["Start", spellMoment(Number(record.start), lengthOf(record) / 1000)],
    ["Source", sourceOf(textOf(record.name)) ?? false],
    ["Since its call", !!call && spellTime(Number(record.start) - Number(call.start))],
    ["Dispatch", textOf(record.dispatch_id)],
    ["Grid", record.grid != null && `${spellSizes(textOf(record.grid))} threads`],
    ["Workgroup", record.workgroup != null && `${spellSizes(textOf(record.workgroup))} threads`],
    ["Size", bytes !== null && spellBytes(bytes)],
  ];
  return facts.filter((fact): fact is Fact => !!fact[1]);
}

function parseList(text: string): unknown[] {
  try {
    return [JSON.parse(text) as unknown].flat();
  } catch {
    return [];
  }
}

/** PyTorch lists the dimensions and the types of the inputs apart. Scalars have no dimensions. */
function shapesOf(args: Row[]): string[] {
  const listOf = (key: string) => parseList(textOf(args.find((arg) => arg.key === key)?.value));
  const types = listOf("Input type");
  return listOf("Input Dims").flatMap((dims, i) => {
    const type = typeof types[i] === "string" ? types[i].replace(/^c10::/, "") : "";
    return Array.isArray(dims) && dims.length
      ? `${JSON.stringify(dims).replaceAll(",", ", ")} ${type}`.trim()
      : [];
  });
}

/** The change that shows the innermost operator of the record, with its shapes. */
export function toOperatorOf(report: Report): Selection | undefined {
  const operator = rowsOf(report, "slices").find(
    ({ kind, role }) => kind === "operator" && role !== "forward",
  );
  const dims = rowsOf(report, "args").find(
    ({ slice, key }) => slice === operator?.slice && key === "Input Dims",
  );
  return operator && toOperator(textOf(operator.name), textOf(dims?.value));
}

/** Whether Operators has a row for it. An operator whose work is launched by an inner one has none. */
function isListed(overview: Report, { operator }: Selection): boolean {
  const table = findTable(overview, "gpu_operators");
  return !!table && (isCut(table) || table.rows.some((row) => row.operator === operator));
}

interface Props {
  /** The answer of api/slice, if a record is selected. */
  report: Report | undefined;
  /** The answer of api/stretch: for `mark` if there is one, and else for the record. */
  inside: Report | undefined;
  mark: Stretch | undefined;
  /** The report on the window, if the capture has the view Operators. */
  operators: Report | undefined;
  onJump: (slice: string) => void;
}

/** The selected record, or a marked stretch that no record covers. */
export function Card({ report, inside, mark, operators, onJump }: Props) {
  const slices = rowsOf(report, "slices");
  const withRole = (role: string) => slices.filter((row) => row.role === role);
  const [[record], [call], [forward]] = [withRole("self"), withRole("call"), withRole("forward")];
  const [stack, work] = [withRole("parent"), withRole("work")];
  const operator = [record, ...stack].find((row) => row?.kind === "operator");
  const argsOf = (row: Row | undefined) =>
    rowsOf(report, "args").filter(({ slice }) => slice === row?.slice);
  const shapes = shapesOf(argsOf(operator));
  const args = argsOf(record).map(({ key, value }): Fact => [textOf(key), textOf(value)]);
  const unlisted = (findTable(report, "slices")?.total_rows ?? 0) - slices.length;
  const jump = (row: Row) => (
    <Jump key={row.id} to={row} figure={spellTime(lengthOf(row))} onJump={onJump} />
  );
  const links = [
    ["Call", call],
    ["Operator", operator !== record && operator],
    ["Forward", forward],
  ] as const;
  const toRow = report && (work.length > 0 || call) && toOperatorOf(report);
  const marked = !isGpuWork(record) && mark && { id: "", start: mark.from, end: mark.to };
  // A record's card tells of idle time only where the host caused it, and by launching another's work late.
  const idle = rowsOf(inside, "idle").find(
    (row) => marked || (!row.queued && row.operator_slice !== record?.slice),
  );
  const idleTime = idle && spellTime(Number(idle.time));
  const isGap = marked && Number(idle?.time) >= lengthOf(marked) / 2;
  return (
    <aside class="card record" aria-label="Selected record">
      <header>
        {marked && (
          <b>
            {isGap
              ? `GPU ${textOf(idle?.device)} is idle for ${idleTime ?? ""}`
              : `A stretch of ${spellTime(lengthOf(marked))}`}
            {record ? ", with the host in" : `, near ${spellTime(marked.start)}`}
          </b>
        )}
        {record && !marked && <small class="tag">{spellKind(record)}</small>}
        {record && <h3 title={textOf(record.kernel ?? record.name)}>{shortName(record)}</h3>}
      </header>
      {record && (
        <div>
          <Facts facts={factsOf(record, call)} />
          {args.length > 0 && (
            <details>
              <summary class="faint">Recorded arguments</summary>
              <Facts facts={args} />
            </details>
          )}
        </div>
      )}
      <dl class="facts">
        {links.map(
          ([title, row]) =>
            row && [<dt key={title}>{title}</dt>, <dd key={row.id}>{jump(row)}</dd>],
        )}
        {!call && isGpuWork(record) && (
          <>
            <dt>Call</dt>
            <dd class="faint">not in the capture</dd>
          </>
        )}
        {shapes.length > 0 && <dt>Shapes</dt>}
        {shapes.length > 0 && (
          <dd>
            {shapes.map((shape, i) => (
              <code key={i}>{shape}</code>
            ))}
          </dd>
        )}
        {toRow && operators && isListed(operators, toRow) && (
          <dd class="alone">
            <To change={toRow}>Show it in Operators</To>
          </dd>
        )}
        {idle && !isGap && <dt>Longest gap</dt>}
        {idle && !isGap && (
          <dd>
            {idleTime}, on GPU {idle.device}
          </dd>
        )}
        {idle && <Awaited idle={idle} onJump={onJump} />}
        <HostOperators rows={rowsOf(inside, "operators")} onJump={onJump} />
        {work.length > 0 && <dt>Launched</dt>}
        {work.length > 0 && (
          <dd class="stack" role="group" aria-label="Launched">
            {work.map(jump)}
            {unlisted > 0 && <span class="faint">and {spellAmount(unlisted)} more</span>}
          </dd>
        )}
      </dl>
      {stack.length > 0 && (
        <dl class="facts">
          <dt>Stack</dt>
          <dd class="stack" role="group" aria-label="Stack">
            {stack.map(jump)}
          </dd>
        </dl>
      )}
    </aside>
  );
}
