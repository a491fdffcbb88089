/** Instructions beside their source, with what each cost. */
import { useEffect, useMemo } from "preact/hooks";
import { get } from "../../api/client";
import { findTable, kernelOf, rowsOf, textOf } from "../../api/report";
import type { Report, Row, Table } from "../../api/types";
import { useAnswer } from "../../api/useAnswer";
import { Await } from "../../parts/Await";
import { Note } from "../../parts/Prose";
import { Splitter } from "../../parts/Splitter";
import { To } from "../../parts/To";
import { useKeys } from "../../shell/keys";
import { spellAmount } from "../../spell";
import { useKept } from "../../state/kept";
import { adjust, dispatchFiltersOf, toKernel } from "../../state/selection";
import type { ViewProps } from "../view";
import { HotPlaces } from "./HotPlaces";
import { Listing } from "./Listing";
import { Source } from "./Source";

const MOST_ROWS = 50_000;
const TABLES = ["code.listing", "code.lines", "code.waits", "code.uncoalesced", "code.conflicts"];

function pick(row: Row | undefined) {
  if (row) adjust({ instruction: textOf(row.instruction_id) });
}

/** What the selected instruction waits for, if it is a wait. */
function Cause({ report, current }: { report: Report; current: Row }) {
  const wait = rowsOf(report, "code.waits").find(
    (row) => row.instruction_id === current.instruction_id,
  );
  if (wait?.access == null) return null;
  return (
    <>
      {" waits for "}
      <To change={{ instruction: textOf(wait.access_id) }}>
        <code>{textOf(wait.access)}</code>
      </To>
      {wait.access_place != null && ` at ${textOf(wait.access_place)}`}
    </>
  );
}

/** What the selected instruction wastes, if it is a scattered access or one with bank conflicts. */
function wasteOf(report: Report, current: Row): string[] {
  const units = { "code.uncoalesced": "sectors", "code.conflicts": "turns of the banks" };
  return Object.entries(units).flatMap(([id, unit]) =>
    rowsOf(report, id)
      .filter((row) => row.instruction_id === current.instruction_id)
      .map(({ times }) => ` takes ${spellAmount(Number(times))} times the ${unit} that it needs`),
  );
}

function Panes({ capture, now, report, listing }: ViewProps & { report: Report; listing: Table }) {
  const hottest = useMemo(
    () => [...listing.rows].sort((a, b) => Number(b.pct) - Number(a.pct)),
    [listing],
  );
  const current =
    hottest.find((row) => textOf(row.instruction_id) === now.instruction) ??
    (now.instruction ? undefined : hottest[0]);
  const [leftPct, setLeftPct] = useKept("left pane", 42);
  const pickPlace = (path: string, line?: number | null) =>
    pick(hottest.find((row) => row.path === path && (line === undefined || row.line === line)));
  const rank = current ? hottest.indexOf(current) : 0;
  const costs = rowsOf(report, "code.lines");
  const step = (way: number) => {
    pick(hottest[rank + way]);
    document.querySelector<HTMLElement>(".panes > .lines")?.focus();
  };
  const keys = { p: () => step(-1), n: () => step(1) };
  useKeys(keys);
  return (
    <>
      <div class="toolbar">
        <h2>Code</h2>
        <span class="faint">
          {!current && "The selected instruction is not among these."}
          {current && (
            <>
              No. {spellAmount(rank + 1)} by cost: <code>{textOf(current.instruction)}</code>
              {wasteOf(report, current)}
              <Cause report={report} current={current} />
            </>
          )}
        </span>
        <button disabled={!rank} onClick={keys.p}>
          Hotter
        </button>
        <button onClick={keys.n}>Next hottest</button>
      </div>
      <div class="panes">
        {costs.length > 0 && (
          <>
            <div class="places" style={{ width: `${leftPct}%` }}>
              <HotPlaces costs={costs} current={current} onPick={pickPlace} />
              <Source id={capture.id} costs={costs} current={current} onPick={pickPlace} />
            </div>
            <Splitter percent={leftPct} onMove={setLeftPct} />
          </>
        )}
        <Listing
          table={listing}
          current={current}
          mostPct={Number(hottest[0]?.pct)}
          onPick={pick}
        />
      </div>
      <Note text={listing.note} />
      {!costs.length && (
        <p class="faint">
          The capture has no source lines; compile with <code>-g</code>.
        </p>
      )}
      {(listing.total_rows ?? 0) > listing.rows.length && (
        <p class="alert">
          These are the {spellAmount(listing.rows.length)} instructions around the hottest. Select a
          kernel for others.
        </p>
      )}
    </>
  );
}

/** Whether the selected kernel was traced or sampled. */
export const hasCode = ({ whole, now }: ViewProps): boolean =>
  rowsOf(whole, "code.kernels").some((row) => kernelOf(row) === now.kernel);

export function Code(props: ViewProps) {
  const { capture, now } = props;
  const filters = hasCode(props) ? dispatchFiltersOf(toKernel(now.kernel)) : undefined;
  const answer = useAnswer(
    get("report", { id: capture.id, ...filters, rows: MOST_ROWS, only: TABLES }),
  );
  // An instruction of another kernel widens the selection, so that it is the one that shows.
  useEffect(() => {
    const { instruction } = now;
    const rows = rowsOf(answer.data, "code.listing");
    if (!filters || !instruction || answer.isLoading) return;
    if (!rows.some((row) => textOf(row.instruction_id) === instruction))
      adjust({ ...toKernel(), instruction });
  }, [answer.data, answer.isLoading, now.instruction]);
  return (
    <div class="sheet wide code">
      <Await answer={answer}>
        {(report) => {
          const listing = findTable(report, "code.listing");
          return listing && <Panes {...props} report={report} listing={listing} />;
        }}
      </Await>
    </div>
  );
}
