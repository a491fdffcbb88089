import { useMemo, useState } from "preact/hooks";
import { findTable, kernelOf, kernelTable, rowsOf, withoutColumns } from "../api/report";
import type { Table } from "../api/types";
import { Search } from "../parts/controls";
import { To } from "../parts/To";
import { spellCount } from "../spell";
import { DataTable } from "../table/DataTable";
import { kernelLinks } from "../table/links";
import { Tables } from "../table/Tables";
import { Dispatches } from "./Dispatches";
import { FindingCard, kernelOfFinding } from "./FindingCard";
import type { ViewProps } from "./view";

/** The tables that have rows for single kernels. */
const DETAILS = ["shapes", "occupancy", "spills", "operator_kernels"];

const without = (table: Table, ...keys: string[]) =>
  withoutColumns(table, ({ key }) => keys.includes(key));

function Kernel(props: ViewProps & { kernel: string }) {
  const { capture, overview, now, kernel } = props;
  const details = DETAILS.flatMap((id) => {
    const table = findTable(overview, id);
    const rows = table?.rows.filter((row) => kernelOf(row) === kernel) ?? [];
    return table && rows.length
      ? { ...without(table, "label", "selected"), rows, total_rows: rows.length, note: null }
      : [];
  });
  const links = kernelLinks(now);
  return (
    <section class="kernel" aria-label="Selected kernel">
      <div class="toolbar">
        <h2>
          <code>{kernel}</code>
        </h2>
        {capture.has.panels && (
          <To change={{ view: "panels" }} class="button">
            Its panels
          </To>
        )}
        {capture.has.timeline && (
          <To change={{ view: "timeline" }} class="button">
            On the timeline
          </To>
        )}
        {rowsOf(overview, "code.kernels").some((row) => kernelOf(row) === kernel) && (
          <To change={{ view: "code" }} class="button">
            Its code
          </To>
        )}
      </div>
      {overview.findings
        .filter((finding) => kernelOfFinding(finding, overview) === kernel)
        .map((finding, place) => (
          <FindingCard key={place} finding={finding} overview={overview} />
        ))}
      <Tables
        tables={details}
        pageRows={8}
        links={(row, table) => (table.id === "shapes" ? links(row, table) : undefined)}
      />
      <Dispatches {...props} />
    </section>
  );
}

export function Kernels(props: ViewProps) {
  const { overview, now } = props;
  const [search, setSearch] = useState("");
  const table = useMemo(() => {
    const ranking = kernelTable(overview);
    return ranking && without(ranking, "selected");
  }, [overview]);
  if (!table) return null;
  return (
    <div class={now.kernel ? "sheet has-kernel" : "sheet"}>
      <div class="toolbar">
        <h2>Kernels</h2>
        <span class="faint">
          {spellCount(table.total_rows ?? table.rows.length, "kernel")}. A click selects one for all
          views.
        </span>
        <Search label="Search kernels" value={search} onInput={setSearch} />
      </div>
      <DataTable table={table} links={kernelLinks(now)} search={search} />
      {now.kernel && <Kernel key={now.kernel} {...props} kernel={now.kernel} />}
    </div>
  );
}
