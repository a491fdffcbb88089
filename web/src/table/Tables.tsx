import { useEffect, useRef } from "preact/hooks";
import { isCut, isShown } from "../api/report";
import type { Table } from "../api/types";
import { Picture } from "../parts/Picture";
import { Note, Prose } from "../parts/Prose";
import { searchRows } from "./columns";
import { DataTable } from "./DataTable";
import type { Linker } from "./links";

interface Props {
  tables: Table[];
  links?: Linker;
  search?: string;
  acrossPasses?: string[];
  pageRows?: number;
  /** The id of a table to bring into view. */
  focus?: string;
}

/** Upstream's numbers are what users look for. Our own ids, which are words, would be noise. */
export const headingOf = ({ id, title }: { id: string; title: string }): string =>
  /^\d/.test(id) && !title.startsWith(id) ? `${id} ${title}` : title;

function Unshown({ tables }: { tables: Table[] }) {
  const reasons = new Set(tables.flatMap(({ hidden }) => hidden || []));
  return [...reasons].map((reason) => (
    <p key={reason} class="faint">
      Not shown, as <Prose text={reason} />:{" "}
      {tables.flatMap((table) => (table.hidden === reason ? headingOf(table) : [])).join(", ")}.
    </p>
  ));
}

/** Two tables whose rows differ by more than this would leave a hole if they stood side by side. */
const MOST_ROWS_APART = 6;

/** The tables that have no neighbour of about their height, and so fill their row. */
function loneAmong(tables: Table[], pageRows = Infinity): Set<Table> {
  const heightOf = (table: Table | undefined) => Math.min(table?.rows.length ?? NaN, pageRows);
  const lone = new Set<Table>();
  for (let place = 0, table; (table = tables[place]); place++)
    if (Math.abs(heightOf(table) - heightOf(tables[place + 1])) <= MOST_ROWS_APART) place++;
    else lone.add(table);
  return lone;
}

/** Tables under their headings. */
export function Tables({ tables, focus, ...rest }: Props) {
  const focused = useRef<HTMLElement>(null);
  useEffect(() => focused.current?.scrollIntoView({ block: "start" }), [focus]);
  const { search } = rest;
  const shown = tables.filter(
    (t) => isShown(t) && (!search || isCut(t) || searchRows(t.rows, search).length),
  );
  const lone = loneAmong(shown, rest.pageRows);
  return (
    <>
      {shown.map((table) => (
        <section
          key={table.id}
          data-lone={lone.has(table) || undefined}
          {...(table.id === focus && { ref: focused, class: "focused" })}
        >
          <h3>
            <Prose text={headingOf(table)} />
            {table.scope && <small class="tag">{table.scope}</small>}
          </h3>
          {table.picture && table.id.includes("roofline.") && <Picture svg={table.picture} />}
          <DataTable table={table} {...rest} />
          <Note text={table.note} />
        </section>
      ))}
      {search ? (
        !shown.length && <p class="empty">Nothing matches.</p>
      ) : (
        <Unshown tables={tables} />
      )}
    </>
  );
}
