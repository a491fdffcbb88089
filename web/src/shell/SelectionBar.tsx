import { kernelOf, kernelTable, shortLabel, textOf } from "../api/report";
import { lengthOf, parseStretch } from "../canvas/stretch";
import { IconButton } from "../parts/Icon";
import { spellMoment, spellTime } from "../spell";
import { select, toKernel, type Selection } from "../state/selection";
import type { ViewProps } from "../views/view";

/** The rest can be found in the table of kernels. */
const MOST_OPTIONS = 200;

function Chip({ name, text }: { name: keyof Selection; text: string }) {
  return (
    <span class="chip">
      {text}
      <IconButton
        name="close"
        label={`Clear the ${name}`}
        onClick={() => select({ [name]: undefined })}
      />
    </span>
  );
}

/** Says what all views are about, and changes it. */
export function SelectionBar({ overview, now }: ViewProps) {
  const rows = kernelTable(overview)?.rows ?? [];
  const options = rows.filter((row, place) => place < MOST_OPTIONS || kernelOf(row) === now.kernel);
  const window = parseStretch(now.window);
  return (
    <div class="selection" role="group" aria-label="Selection">
      {window && (
        <Chip
          name="window"
          text={`${spellTime(lengthOf(window))} from ${spellMoment(window.from, lengthOf(window) / 100)}`}
        />
      )}
      {now.shape && <Chip name="shape" text={`Shape ${now.shape}`} />}
      {now.dispatch && <Chip name="dispatch" text={`Dispatch ${now.dispatch}`} />}
      {(rows.length > 0 || now.kernel) && (
        <select
          aria-label="Kernel"
          class={now.kernel ? "chosen" : ""}
          value={now.kernel ?? ""}
          onChange={(event) => select(toKernel(event.currentTarget.value))}
        >
          <option value="">All kernels</option>
          {now.kernel && !options.some((row) => kernelOf(row) === now.kernel) && (
            <option>{now.kernel}</option>
          )}
          {options.map((row) => (
            <option key={row.id} value={kernelOf(row)}>
              {shortLabel(textOf(row.label))}
            </option>
          ))}
        </select>
      )}
    </div>
  );
}
