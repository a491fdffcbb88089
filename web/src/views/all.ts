import type { FunctionComponent } from "preact";
import { findTable, kernelTable, rowsOf } from "../api/report";
import { About } from "./About";
import { Code } from "./code/Code";
import { Waves } from "./code/Waves";
import { Compare } from "./Compare";
import { Findings } from "./Findings";
import { Kernels } from "./Kernels";
import { chartOf, Memory } from "./Memory";
import { Panels } from "./Panels";
import { Roofline } from "./Roofline";
import { otherSections, RunReport } from "./RunReport";
import { Series } from "./Series";
import { Sql } from "./Sql";
import { Timeline } from "./timeline/Timeline";
import type { ViewProps } from "./view";

interface View {
  id: string;
  title: string;
  Body: FunctionComponent<ViewProps>;
  /** Whether the capture has what it shows. Without this, every capture has. */
  applies?: (props: ViewProps) => unknown;
}

export const VIEWS: View[] = [
  {
    id: "findings",
    title: "Findings",
    Body: Findings,
    applies: ({ overview }) => overview.findings.length || kernelTable(overview),
  },
  {
    id: "kernels",
    title: "Kernels",
    Body: Kernels,
    applies: ({ overview }) => kernelTable(overview)?.rows.length,
  },
  {
    id: "timeline",
    title: "Timeline",
    Body: Timeline,
    applies: ({ capture }) => capture.has.timeline,
  },
  { id: "panels", title: "Panels", Body: Panels, applies: ({ capture }) => capture.has.panels },
  {
    id: "roofline",
    title: "Roofline",
    Body: Roofline,
    applies: ({ overview }) => findTable(overview, "roofline.ceilings"),
  },
  { id: "memory", title: "Memory", Body: Memory, applies: ({ overview }) => chartOf(overview) },
  {
    id: "code",
    title: "Code",
    Body: Code,
    applies: ({ overview }) => rowsOf(overview, "code.listing").length,
  },
  {
    id: "waves",
    title: "Waves",
    Body: Waves,
    applies: ({ overview }) => rowsOf(overview, "code.occupancy").length,
  },
  {
    id: "series",
    title: "Series",
    Body: Series,
    applies: ({ overview }) => rowsOf(overview, "series").length,
  },
  {
    id: "report",
    title: "Report",
    Body: RunReport,
    applies: ({ overview }) => otherSections(overview).length,
  },
  { id: "compare", title: "Compare", Body: Compare },
  { id: "sql", title: "SQL", Body: Sql },
  { id: "about", title: "About", Body: About },
];
