import { findTable, hasShown } from "../api/report";
import type { Report, Section, Table } from "../api/types";
import { Await } from "../parts/Await";
import { Search } from "../parts/controls";
import { SideList } from "../parts/SideList";
import { useKept } from "../state/kept";
import { isNarrowed } from "../state/selection";
import { usualLinks } from "../table/links";
import { Tables } from "../table/Tables";
import { homeOf, useSelectedReport, type View, type ViewProps } from "./view";

/** A capture with no clock has none of the figures of these tables. */
const isBlank = ({ id, rows }: Table) =>
  /^(breakdown|device_allocation|model_flops|overview)$/.test(id) &&
  rows.every(({ value, window }) => (value ?? window) == null);

/** Without a timeline, these are what a capture is about, and so they come first. */
const isOfKernels = ({ id }: Section) => Number(/^(code|counters)$/.test(id));

/** The report's sections, without the tables that other views show. */
export const otherSections = (report: Report, views: View[]): Section[] =>
  report.sections
    .map((section) => ({
      ...section,
      tables: section.tables.filter(
        (table) => !homeOf(views, section.id, table.id) && !isBlank(table),
      ),
    }))
    .filter(hasShown);

/** A table that the selection does not change, such as that of transfers, says that it is of all. */
function narrowed(table: Table, report: Report): Table {
  const own = findTable(report, table.id);
  const isOfAll = !own || JSON.stringify(own.rows) === JSON.stringify(table.rows);
  return isOfAll ? { ...table, scope: "all kernels" } : own;
}

/** In a folder, a section's title starts with the name of its case. */
function ofCase(title: string) {
  const at = title.lastIndexOf(": ");
  return at < 0 ? { title } : { group: title.slice(0, at), title: title.slice(at + 2) };
}

export function RunReport(props: ViewProps) {
  const { overview, now, views } = props;
  const [search, setSearch] = useKept("search", "");
  const sections = otherSections(overview, views);
  if (!props.capture.has.timeline) sections.sort((a, b) => isOfKernels(b) - isOfKernels(a));
  const section = sections.find(({ id }) => id === now.section) ?? sections[0];
  const answer = useSelectedReport(props);
  const tables = section?.tables.filter(({ id }) => id !== "code.listing") ?? [];
  const items = sections.map(({ id, title }) => ({
    id,
    ...(/^case\d+\./.test(id) ? ofCase(title) : { title }),
    change: { section: id, table: undefined },
  }));
  return (
    <>
      <SideList label="Sections" items={items} current={section?.id} />
      <div class="sheet" key={section?.id}>
        <div class="toolbar">
          <h2>{section?.title}</h2>
          <span />
          <Search label="Search rows" value={search} onInput={setSearch} />
        </div>
        <Await answer={answer}>
          {(report) => (
            <div class="paired">
              <Tables
                tables={isNarrowed(now) ? tables.map((table) => narrowed(table, report)) : tables}
                links={usualLinks(now)}
                search={search}
                focus={now.table}
                pageRows={tables.length > 1 ? 15 : undefined}
              />
            </div>
          )}
        </Await>
      </div>
    </>
  );
}
