import { kernelOf, kernelTable, shortLabel, textOf } from "../api/report";
import { lengthOf, type Stretch } from "../canvas/stretch";
import { IconButton } from "../parts/Icon";
import { spellMoment, spellTime } from "../spell";
import { select, toKernel, toWindow, windowOf, type Selection } from "../state/selection";
import { isFolderOfRuns } from "../views/members";
import type { ViewProps } from "../views/view";

function Chip({ name, text, clear }: { name: string; text: string; clear: Selection }) {
  return (
    <span class="chip">
      <span title={text}>{text}</span>
      <IconButton name="close" label={`Clear the ${name}`} onClick={() => select(clear)} />
    </span>
  );
}

const spellWindow = (window: Stretch) =>
  window.to === Number.MAX_SAFE_INTEGER
    ? `From ${spellTime(window.from)}`
    : `${spellTime(lengthOf(window))} from ${spellMoment(window.from, lengthOf(window) / 100)}`;

const spellFilter = (filter: string) =>
  [...new URLSearchParams(filter)]
    .map(([name, value]) => `${name.replace("_", " ")} ${value}`)
    .join(", ");

/** Says what all views are about, and changes it. It offers the top kernels; Kernels has all. */
export function SelectionBar({ capture, overview, now, selected }: ViewProps) {
  const rows = isFolderOfRuns(capture) ? [] : (kernelTable(overview)?.rows ?? []);
  const window = windowOf(now);
  const { kernel, filter, shape, dispatch } = now;
  return (
    <div class="selection" role="group" aria-label="Selection">
      {window && <Chip name="window" text={spellWindow(window)} clear={toWindow()} />}
      {filter && <Chip name="filter" text={`Only ${spellFilter(filter)}`} clear={toKernel()} />}
      {shape && <Chip name="shape" text={`Shape ${shape}`} clear={{ shape: undefined }} />}
      {dispatch && (
        <Chip name="dispatch" text={`Dispatch ${dispatch}`} clear={{ dispatch: undefined }} />
      )}
      {(rows.length > 0 || kernel) && (
        <select
          aria-label="Kernel"
          class={kernel ? "chosen" : ""}
          value={kernel ?? ""}
          onChange={(event) => select(toKernel(event.currentTarget.value))}
        >
          <option value="">{(filter ?? shape ?? dispatch) ? "Any kernel" : "All kernels"}</option>
          {kernel && !rows.some((row) => kernelOf(row) === kernel) && (
            <option value={kernel}>
              {shortLabel(selected?.kernel === kernel ? textOf(selected.label) : kernel)}
            </option>
          )}
          {rows.map((row) => (
            <option key={row.id} value={kernelOf(row)}>
              {shortLabel(textOf(row.label))}
            </option>
          ))}
        </select>
      )}
    </div>
  );
}
