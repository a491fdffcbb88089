/** The views of a folder: a job's ranks, or a suite's cases. Each of those opens in a tab of its own. */
import type { FunctionComponent } from "preact";
import { findTable, numberOf, rowsOf, tablesOf, textOf } from "../api/report";
import type { Capture, Cell, Row, Table } from "../api/types";
import { colourIn, PARTS, type Palette } from "../charts/colours";
import { partsOfRow, Stacks } from "../charts/Stacks";
import { Tiles } from "../charts/Tiles";
import { spellTime } from "../spell";
import { Tables } from "../table/Tables";
import { compareMembers, isFolderOfRuns, openMember, useMembers, type Members } from "./members";
import { OwnTables } from "./OwnTables";
import type { ViewProps } from "./view";

const MOST_BARS = 32;

const RANK_PARTS: Palette = {
  compute: colourIn(PARTS, "compute"),
  transfer: colourIn(PARTS, "copies"),
  wait: colourIn(PARTS, "communication"),
};
const CASE_PARTS: Palette = {
  busy: colourIn(PARTS, "compute"),
  idle: colourIn(PARTS, "unexplained"),
};

/** Gives the label of a rank or a case: a button that opens it, if it is one capture. */
function useOpener(capture: Capture, key: "rank" | "case") {
  const members = useMembers(capture);
  const labelOf = (row: Row, text: string) => {
    const path = members.pathOf(key, row[key]);
    return path ? (
      <button class="link" title={`Open ${path}`} onClick={() => openMember(path)}>
        {text}
      </button>
    ) : (
      text
    );
  };
  return { ...members, labelOf };
}

export function Ranks(props: ViewProps) {
  const { capture, overview } = props;
  const { labelOf, isLoading } = useOpener(capture, "rank");
  const figure = (name: string) =>
    rowsOf(overview, "ranks").find(({ id }) => id === `ranks.${name}`)?.value;
  const [late, typical] = [figure("late"), figure("typical")];
  const ranks = rowsOf(overview, "ranks.each").slice(0, MOST_BARS);
  const isCut = (findTable(overview, "ranks.each")?.total_rows ?? 0) > ranks.length;
  const roleOf = ({ rank }: Row) =>
    rank === late ? ", late" : rank === typical ? ", typical" : "";
  return (
    <div class="sheet" aria-busy={isLoading}>
      <div class="toolbar">
        <h2>Ranks</h2>
        <span class="faint">A click on a rank opens it in a tab of its own.</span>
      </div>
      <Tiles
        tiles={[
          ["Ranks here", figure("count")],
          ["In the whole job", figure("world_size")],
          ["Skipped", figure("skipped") || null],
          ["The typical one", typical == null ? null : `Rank ${textOf(typical)}`],
          ["The late one", late == null ? "None" : `Rank ${textOf(late)}`],
          ["What its delay costs", figure("late_cost"), "ns"],
        ]}
      />
      <Stacks
        title={isCut ? `The ${MOST_BARS} latest ranks` : "Each rank"}
        about="Kernel time, with collectives split into transfer and waiting"
        palette={RANK_PARTS}
        stacks={ranks
          .sort((a, b) => Number(a.rank) - Number(b.rank))
          .map((row) => ({
            label: labelOf(row, `Rank ${textOf(row.rank)}${roleOf(row)}`),
            parts: partsOfRow(row, RANK_PARTS),
          }))}
      />
      <OwnTables {...props} ids={/^ranks\./} links={() => undefined} />
    </div>
  );
}

interface RemarkProps extends Pick<Members, "pathOf"> {
  text: string;
  name: Cell | undefined;
  first: Cell | undefined;
}

/** What stands after a case's bar: its time, and a link that sets it against the first case. */
function Remark({ text, name, first, pathOf }: RemarkProps) {
  const [path, base] = [pathOf("case", name), pathOf("case", first)];
  return (
    <>
      {path && base && path !== base && (
        <button class="link" onClick={() => compareMembers(path, base)}>
          Compare with {first}
        </button>
      )}{" "}
      {text}
    </>
  );
}

interface SheetProps {
  isLoading: boolean;
  /** What the tab of a case shows. */
  opens: "counters" | "timeline";
}

const CasesSheet: FunctionComponent<SheetProps> = ({ isLoading, opens, children }) => (
  <div class="sheet" aria-busy={isLoading}>
    <div class="toolbar">
      <h2>Cases</h2>
      <span class="faint">A click on a case opens it in a tab of its own, with its {opens}.</span>
    </div>
    {children}
  </div>
);

/** A folder of counter runs has no table of cases, but the kernel time of each run. */
function Runs({ capture, overview }: ViewProps) {
  const { labelOf, pathOf, runs, isLoading } = useOpener(capture, "case");
  const stackOf = (row: Row, place: number) => {
    const name = runs[place] ?? "";
    return {
      label: labelOf({ ...row, case: name }, name),
      parts: partsOfRow({ id: row.id, busy: row.sum }, CASE_PARTS),
      remark: (
        <Remark text={spellTime(Number(row.sum))} name={name} first={runs[0]} pathOf={pathOf} />
      ),
    };
  };
  return (
    <CasesSheet isLoading={isLoading} opens="counters">
      <Stacks
        title="Each case"
        about="The time of its kernels, under the profiler"
        palette={CASE_PARTS}
        stacks={rowsOf(overview, "baseline.runs").map(stackOf)}
      />
      <Tables
        tables={tablesOf(overview)
          .filter(({ id }) => id === "baseline.runs")
          .map((table) => named(table, runs))}
      />
    </CasesSheet>
  );
}

const named = (table: Table, runs: string[]): Table => ({
  ...table,
  rows: table.rows.map((row, place) => ({ ...row, run: runs[place] })),
});

export const Cases: FunctionComponent<ViewProps> = (props) =>
  isFolderOfRuns(props.capture) ? <Runs {...props} /> : <Traces {...props} />;

function Traces(props: ViewProps) {
  const { capture, overview } = props;
  const { labelOf, pathOf, isLoading } = useOpener(capture, "case");
  // The last row may be the total of all cases.
  const cases = rowsOf(overview, "cases").filter(({ id }) => /\.\d+$/.test(id));
  const stackOf = (row: Row) => {
    const [window, percent] = [numberOf(row.window), numberOf(row.busy_pct)];
    const busy =
      window === null || percent === null ? numberOf(row.kernel_time) : (window * percent) / 100;
    const idle = window === null || percent === null ? 0 : window - (busy ?? 0);
    const time = window ?? busy;
    const words = [row.status !== "OK" && row.status, time !== null && spellTime(time)];
    return {
      label: labelOf(row, textOf(row.case)),
      parts: partsOfRow({ id: row.id, busy, idle }, CASE_PARTS),
      remark: (
        <Remark
          text={words.filter(Boolean).join(", ")}
          name={row.case}
          first={cases[0]?.case}
          pathOf={pathOf}
        />
      ),
    };
  };
  return (
    <CasesSheet isLoading={isLoading} opens="timeline">
      <Stacks
        title={cases.length > MOST_BARS ? `The first ${MOST_BARS} cases` : "Each case"}
        about="Its window, and how much of that the GPU was busy"
        palette={CASE_PARTS}
        stacks={cases.slice(0, MOST_BARS).map(stackOf)}
      />
      <OwnTables {...props} ids={/^(cases|failures)$/} />
    </CasesSheet>
  );
}
