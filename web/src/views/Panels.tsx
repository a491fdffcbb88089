import { useState } from "preact/hooks";
import { get } from "../api/client";
import { hasShown } from "../api/report";
import type { Report, Section } from "../api/types";
import { useAnswer, type Answer } from "../api/useAnswer";
import { Await } from "../parts/Await";
import { Normalisation, Search } from "../parts/controls";
import { SideList } from "../parts/SideList";
import { Warnings } from "../parts/Warnings";
import { filtersOf } from "../state/selection";
import { metricLinks } from "../table/links";
import { Tables } from "../table/Tables";
import type { ViewProps } from "./view";

const SPEED_OF_LIGHT = "2";

const isPanel = ({ id }: Section) => /^[1-9]\d*$/.test(id);

export const panelsOf = (report: Report): Section[] => report.sections.filter(isPanel);

/** Some panels, or all, for the selection. With nothing selected, the overview has them already. */
export function useBlock({ capture, overview, now }: ViewProps, block: string | undefined): Answer {
  const filters = filtersOf(now);
  const isWhole = !Object.values(filters).some(Boolean);
  const answer = useAnswer(isWhole ? null : get("report", { id: capture.id, block, ...filters }));
  return isWhole ? { data: overview, isLoading: false } : answer;
}

export function Panels(props: ViewProps) {
  const { overview, now } = props;
  const [search, setSearch] = useState("");
  const panels = panelsOf(overview).filter(hasShown);
  const panel =
    panels.find(({ id }) => id === (now.block ?? SPEED_OF_LIGHT)) ?? panels[1] ?? panels[0];
  const answer = useBlock(props, search ? undefined : panel?.id);
  const items = panels.map(({ id, title }) => ({
    id,
    title,
    change: { block: id, table: undefined },
  }));
  return (
    <>
      <div class="contents" onClick={() => setSearch("")}>
        <SideList label="Panels" items={items} current={search ? undefined : panel?.id} />
      </div>
      <div class="sheet" key={panel?.id}>
        <div class="toolbar">
          <h2>{search ? "All panels" : panel?.title}</h2>
          <span class="faint">{!now.metric && "A click explains a number."}</span>
          <Normalisation />
          <Search label="Search metrics" value={search} onInput={setSearch} />
        </div>
        <Await answer={answer}>
          {(report) => (
            <>
              <Warnings report={report} />
              <Tables
                tables={panelsOf(report).flatMap(({ id, tables }) =>
                  search || id === panel?.id ? tables : [],
                )}
                links={metricLinks(now)}
                search={search}
                acrossPasses={report.across_passes}
                focus={now.table}
              />
              {!!report.across_passes?.length && (
                <p class="faint">
                  ~ combines counters from different passes, which are different runs of the
                  program.
                </p>
              )}
            </>
          )}
        </Await>
      </div>
    </>
  );
}
