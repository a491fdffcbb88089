/** The views, in the order of their tabs. docs/extending.md tells how to add one. */
import { findTable, kernelTable, rowsOf } from "../api/report";
import { About } from "./About";
import { Code, hasCode } from "./code/Code";
import { Waves } from "./code/Waves";
import { Compare } from "./compare/Compare";
import { Findings } from "./Findings";
import { Flame, FLAME_TABLES } from "./flame/Flame";
import { Kernels } from "./Kernels";
import { Limits, LIMITS } from "./Limits";
import { Cases, Ranks } from "./Folders";
import { chartOf, Memory } from "./Memory";
import { isFolderOfRuns } from "./members";
import { MemoryUse } from "./MemoryUse";
import { OPERATOR_TABLES, Operators } from "./operators/Operators";
import { Panels } from "./Panels";
import { Roofline } from "./Roofline";
import { otherSections, RunReport } from "./RunReport";
import { Series } from "./Series";
import { Sql } from "./Sql";
import { Step, STEP_TABLES } from "./Step";
import { Timeline } from "./timeline/Timeline";
import { EVERY_PART, type Contents, type View } from "./view";
import { WhatIf } from "./whatif/WhatIf";

const MARKS = "marks the selection";

/** Under counters, launches run one by one, so their sum is no step and their order no path. */
const hasWork = ({ capture, whole }: Contents) =>
  !capture.has.panels && rowsOf(whole, "categories").length;

const VIEWS: View[] = [
  {
    id: "findings",
    title: "Findings",
    Body: Findings,
    applies: ({ whole }) => whole.findings.length || kernelTable(whole),
    obeys: EVERY_PART,
    sections: /^plan$/,
  },
  {
    id: "cases",
    title: "Cases",
    Body: Cases,
    applies: ({ capture }) => capture.format === "cases",
    sections: /^cases$/,
  },
  {
    id: "ranks",
    title: "Ranks",
    Body: Ranks,
    applies: ({ whole }) => rowsOf(whole, "ranks").length,
    obeys: ["window"],
    sections: /^(ranks|spread)$/,
  },
  {
    id: "step",
    title: "Step",
    Body: Step,
    applies: hasWork,
    obeys: ["window"],
    tables: STEP_TABLES,
  },
  {
    id: "operators",
    title: "Operators",
    Body: Operators,
    applies: (contents) => hasWork(contents) && rowsOf(contents.whole, "gpu_operators").length,
    obeys: ["window"],
    marks: "marks the shapes that run the selected kernel",
    tables: OPERATOR_TABLES,
  },
  {
    id: "flame",
    title: "Flame graph",
    Body: Flame,
    applies: hasWork,
    obeys: ({ now }) => (now.by === "host" ? ["window"] : EVERY_PART),
    tables: FLAME_TABLES,
  },
  {
    id: "kernels",
    title: "Kernels",
    Body: Kernels,
    applies: ({ whole }) => kernelTable(whole),
    obeys: ["kernel", "shape", "window"],
    marks: MARKS,
  },
  {
    id: "timeline",
    title: "Timeline",
    Body: Timeline,
    applies: ({ capture }) => capture.has.timeline,
    marks: MARKS,
  },
  {
    id: "whatif",
    title: "What if",
    Body: WhatIf,
    applies: ({ capture, whole }) => capture.has.timeline && rowsOf(whole, "path").length,
    obeys: ["window"],
  },
  {
    id: "memory-use",
    title: "Memory use",
    Body: MemoryUse,
    applies: ({ whole }) => rowsOf(whole, "memory_peaks").length,
    obeys: ["window"],
    sections: /^gpu_memory$/,
  },
  {
    id: "panels",
    title: "Panels",
    Body: Panels,
    applies: ({ capture }) => capture.has.panels,
    obeys: EVERY_PART,
    sections: /^\d+$/,
  },
  {
    id: "roofline",
    title: "Roofline",
    Body: Roofline,
    applies: ({ whole }) => findTable(whole, "roofline.ceilings"),
    obeys: EVERY_PART,
    sections: /^roofline$/,
  },
  {
    id: "memory",
    title: "Memory",
    Body: Memory,
    applies: ({ whole }) => chartOf(whole),
    obeys: EVERY_PART,
  },
  {
    id: "limits",
    title: "Limits",
    Body: Limits,
    applies: ({ whole }) => rowsOf(whole, LIMITS).length,
    obeys: EVERY_PART,
    sections: /^limits$/,
  },
  {
    id: "code",
    title: "Code",
    Body: Code,
    applies: ({ whole }) => rowsOf(whole, "code.listing").length,
    obeys: (props) => (hasCode(props) ? ["kernel"] : []),
  },
  {
    id: "waves",
    title: "Waves",
    Body: Waves,
    applies: ({ whole }) => rowsOf(whole, "code.occupancy").length,
    marks: "marks the selected kernel's waves",
  },
  {
    id: "series",
    title: "Series",
    Body: Series,
    applies: ({ whole }) => rowsOf(whole, "series").length,
    sections: /^series$/,
  },
  {
    id: "report",
    title: "Report",
    Body: RunReport,
    obeys: EVERY_PART,
  },
  { id: "compare", title: "Compare", Body: Compare, obeys: EVERY_PART },
  {
    id: "sql",
    title: "SQL",
    Body: Sql,
    applies: ({ capture }) => capture.format !== "cases",
    marks: "its example asks for the selection",
  },
  { id: "about", title: "About", Body: About },
];

/** Report has the tables that no other view has, so a new analysis needs no view to be seen. */
export function viewsOf(contents: Contents): View[] {
  // The other views would show the first run alone. Each run has them in its own tab.
  if (isFolderOfRuns(contents.capture))
    return VIEWS.filter(({ id }) => /^(findings|cases|about)$/.test(id));
  const views = VIEWS.filter(({ applies }) => !applies || applies(contents));
  return views.filter(({ id }) => id !== "report" || otherSections(contents.whole, views).length);
}
