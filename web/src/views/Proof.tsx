/** The links from a finding to the place that shows it, and to the replay of its remedy. */
import { get } from "../api/client";
import { rowsOf, textOf } from "../api/report";
import type { Finding, Report } from "../api/types";
import { useAnswer } from "../api/useAnswer";
import { To } from "../parts/To";
import { shortFrame } from "../spell";
import { toKernel, toSlice, toStretch, type Selection } from "../state/selection";
import { openMember } from "./members";
import { toOperatorOf } from "./timeline/Card";
import { isGpuWork } from "./timeline/Stretch";
import type { ViewProps } from "./view";
import { toEdits } from "./whatif/edits";

/** It leads to the view of its `change`. */
interface Place {
  title: string;
  name?: string;
  change: Selection;
}

/** `card` is the answer of api/slice for the finding's slice, once that is there. */
function placesOf(
  { proof }: Finding,
  kernel: string | undefined,
  card: Report | undefined,
): Place[] {
  const { table, slice_id: slice, from_ns: from, to_ns: to, instruction_id: instruction } = proof;
  const [record, ...relatives] = rowsOf(card, "slices");
  const isOfGpu = isGpuWork(record);
  const launches = record?.kind === "operator" && relatives.some(({ role }) => role === "work");
  const toOperator = card && (isOfGpu || launches) && toOperatorOf(card);
  const toTimeline =
    from !== null && to !== null ? toStretch({ from, to }) : slice !== null && toSlice("");
  return [
    instruction !== null && {
      title: "In the code",
      change: { ...toKernel(kernel), view: "code", instruction: String(instruction) },
    },
    toOperator && { title: "The operator", name: toOperator.operator, change: toOperator },
    toTimeline && {
      title: table === "gaps" ? "The gap" : "On the timeline",
      name: isOfGpu || launches ? undefined : shortFrame(textOf(record?.name)),
      change: { ...toTimeline, slice: textOf(slice) },
    },
    !!kernel && { title: "Its limits", change: { ...toKernel(kernel), view: "limits" } },
  ].filter((place) => !!place);
}

interface Props extends ViewProps {
  finding: Finding;
  /** The finding's kernel, if it is about one. */
  kernel: string | undefined;
  canReplay: boolean;
  /** In a folder of cases: the capture that the finding is of. */
  casePath: string | undefined;
}

/** A folder has no timeline of its own, so the case is opened at the place. */
function InCase({ finding, path }: { finding: Finding; path: string }) {
  const [place] = placesOf(finding, undefined, undefined);
  return (
    <nav class="proof" aria-label="Where it shows">
      <button class="button" onClick={() => openMember(path, place?.change)}>
        {place ? `${place.title}, in` : "Open"} <code>{finding.case}</code>
      </button>
    </nav>
  );
}

export function Proof({ capture, views, now, finding, kernel, canReplay, casePath }: Props) {
  const slice = capture.has.timeline ? finding.proof.slice_id : null;
  const card = useAnswer(slice === null ? null : get("slice", { id: capture.id, slice }));
  if (casePath) return <InCase finding={finding} path={casePath} />;
  const places = [
    ...placesOf(finding, kernel, card.isLoading ? undefined : card.data),
    ...(canReplay
      ? [{ title: "What if it is fixed", change: toEdits([["fix", finding.rule]]) }]
      : []),
  ].filter(({ change }) => change.view !== now.view && views.some(({ id }) => id === change.view));
  if (!places.length) return null;
  return (
    <nav class="proof" aria-label="Where it shows" aria-busy={card.isLoading}>
      {places.map(({ title, name, change }: Place) => (
        <To key={title} class="button" change={change}>
          {title}
          {name && <code>{name}</code>}
        </To>
      ))}
    </nav>
  );
}
