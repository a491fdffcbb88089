/** A finding's figures, each with a link to where it can be checked. */
import type { Evidence, Finding } from "../api/types";
import { To } from "../parts/To";
import { spellMeasure } from "../spell";
import type { Selection } from "../state/selection";
import { openMember } from "./members";
import { toTable, type ViewProps } from "./view";

/** The views that show the measures which have neither a formula of counters nor a table. */
const VIEWS: Partial<Record<string, string>> = {
  time: "kernels",
  launches: "kernels",
  nearest_pct: "roofline",
};

/** The change that explains a metric in its panel, or a measure beside the finding. */
function toExplanation({ id, key, explain }: Evidence): Selection | undefined {
  const usual = { unit: undefined, average: undefined };
  if (explain) return { ...usual, view: "panels", block: id?.split(".")[0], metric: key };
  return id === "counters" ? { ...usual, metric: `$${key}` } : undefined;
}

interface Props extends ViewProps {
  finding: Finding;
  /** The change that selects the launches that the finding is about, if it is about a kernel. */
  toSubject: Selection | undefined;
  /** In a folder of cases: the capture that the finding is of. */
  casePath: string | undefined;
}

function Chip({ evidence, toSubject, casePath, ...props }: Props & { evidence: Evidence }) {
  const { id, key, name, value, unit } = evidence;
  const text = (
    <>
      {name} <b>{spellMeasure(value, unit)}</b>
    </>
  );
  const explanation = toExplanation(evidence);
  const home = toSubject && VIEWS[key];
  if (casePath && (explanation ?? id ?? home)) {
    const place = { ...toSubject, ...(explanation ?? (id ? { table: id } : { view: home })) };
    return <button onClick={() => openMember(casePath, place)}>{text}</button>;
  }
  const view = props.views.find((each) => each.id === home);
  const place =
    props.capture.format !== "cases" &&
    (explanation ?? (id ? toTable(id, props) : view && { view: view.id }));
  if (!place) return <span>{text}</span>;
  const { metric, kernel } = props.now;
  const isOpen = !!metric && metric === place.metric && kernel === toSubject?.kernel;
  return (
    <To change={{ ...toSubject, ...place }} isCurrent={isOpen}>
      {text}
    </To>
  );
}

export function EvidenceList(props: Props) {
  return (
    <ul class="evidence" aria-label="Evidence">
      {props.finding.evidence.map((evidence) => (
        <li key={evidence.key}>
          <Chip {...props} evidence={evidence} />
        </li>
      ))}
    </ul>
  );
}
