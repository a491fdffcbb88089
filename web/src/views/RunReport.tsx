import { useState } from "preact/hooks";
import { hasShown } from "../api/report";
import type { Report, Section } from "../api/types";
import { Search } from "../parts/controls";
import { SideList } from "../parts/SideList";
import { Warnings } from "../parts/Warnings";
import { usualLinks } from "../table/links";
import { Tables } from "../table/Tables";
import type { ViewProps } from "./view";

/** All sections but those with a view of their own, so that a new analysis needs no view to be seen. */
export const otherSections = (report: Report): Section[] =>
  report.sections.filter((s) => hasShown(s) && !/^(\d+|roofline|series)$/.test(s.id));

export function RunReport({ overview, now }: ViewProps) {
  const [search, setSearch] = useState("");
  const sections = otherSections(overview);
  const section = sections.find(({ id }) => id === now.section) ?? sections[0];
  const items = sections.map(({ id, title }) => ({
    id,
    title,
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
        <Warnings report={overview} />
        <div class="paired">
          <Tables
            tables={section?.tables.filter(({ id }) => id !== "code.listing") ?? []}
            links={usualLinks(now)}
            search={search}
            focus={now.table}
            pageRows={15}
          />
        </div>
      </div>
    </>
  );
}
