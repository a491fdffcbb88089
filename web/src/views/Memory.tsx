import type { Report, Section } from "../api/types";
import { Await } from "../parts/Await";
import { Normalisation } from "../parts/controls";
import { Picture } from "../parts/Picture";
import { select } from "../state/selection";
import { metricLinks, type Linker } from "../table/links";
import { Tables } from "../table/Tables";
import { panelsOf } from "./Panels";
import { useSelectedReport, type ViewProps } from "./view";

/** The one panel that has a drawing. */
export const chartOf = (report: Report): Section | undefined =>
  panelsOf(report).find(({ tables }) => tables.some((t) => t.picture && t.hidden == null));

export function Memory(props: ViewProps) {
  const { now } = props;
  const answer = useSelectedReport(props, { block: chartOf(props.whole)?.id });
  const links: Linker = (row, table) => {
    const link = metricLinks(now)(row, table);
    return link && { ...link, isPictured: true };
  };
  return (
    <div class="sheet">
      <div class="toolbar">
        <h2>Memory chart</h2>
        <span class="faint">{!now.metric && "A click explains a number."}</span>
        <Normalisation />
      </div>
      <Await answer={answer}>
        {(report) => {
          const tables = chartOf(report)?.tables ?? [];
          const svg = tables.find(({ picture }) => picture)?.picture;
          if (!svg) return <p class="empty">The selection has no value for this chart.</p>;
          return (
            <div class="charted">
              <Picture
                svg={svg}
                attribute="data-key"
                picked={[now.metric]}
                onPick={(metric) => select({ metric })}
              />
              <Tables tables={tables} links={links} />
            </div>
          );
        }}
      </Await>
    </div>
  );
}
