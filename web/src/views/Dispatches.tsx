import { query, sqlText } from "../api/client";
import { findTable, textOf } from "../api/report";
import type { Column } from "../api/types";
import { useAnswer } from "../api/useAnswer";
import { Await } from "../parts/Await";
import { DataTable } from "../table/DataTable";
import type { Linker } from "../table/links";
import type { ViewProps } from "./view";

const MOST = 200;

const COLUMNS: Column[] = [
  { key: "dispatch_id", title: "Dispatch" },
  { key: "duration_ns", title: "Duration", flags: ["nanoseconds"] },
  { key: "device", title: "GPU", flags: ["if_any"] },
  { key: "stream", title: "Stream", flags: ["if_any"] },
  { key: "grid", title: "Grid", flags: ["if_any"] },
  { key: "workgroup", title: "Workgroup", flags: ["if_any"] },
];

const sizeOf = (name: string) =>
  `${name}_x || coalesce(' × ' || ${name}_y || ' × ' || ${name}_z, '') AS ${name}`;

/** The longest launches of a kernel. One that is picked shows on the timeline, or in the panels. */
export function Dispatches({ capture, now, kernel }: ViewProps & { kernel: string }) {
  const sql = `SELECT id AS dispatch_id, duration_ns, device, stream, ${sizeOf("grid")}, ${sizeOf("workgroup")}
    FROM dispatches WHERE ${sqlText(kernel)} IN (kernel, family)
    ORDER BY duration_ns DESC LIMIT ${MOST}`;
  const answer = useAnswer(query(capture.id, sql, MOST));
  const view = capture.has.timeline ? "timeline" : "panels";
  const links: Linker = (row) => {
    const dispatch = textOf(row.dispatch_id);
    const change = { dispatch, shape: undefined, time: undefined, view };
    return { change, isSelected: now.dispatch === dispatch };
  };
  return (
    <Await answer={answer}>
      {(report) => {
        const table = findTable(report, "query");
        return (
          !!table?.rows.length && (
            <>
              <h3>Its longest dispatches</h3>
              <DataTable table={{ ...table, columns: COLUMNS }} links={links} pageRows={10} />
            </>
          )
        );
      }}
    </Await>
  );
}
