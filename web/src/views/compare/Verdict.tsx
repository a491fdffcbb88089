import { numberOf, textOf } from "../../api/report";
import type { Row } from "../../api/types";
import { Note } from "../../parts/Prose";
import { spellChange, spellTime } from "../../spell";

/** By the verdict of `compare`: its tone, and its words. Any other is no change. */
const VERDICTS: Partial<Record<string, [string, string]>> = {
  REGRESSION: ["worse", "Slower than the baseline"],
  IMPROVED: ["better", "Faster than the baseline"],
  BROKEN: ["worse", "Broken since the baseline"],
  FIXED: ["better", "Fixed since the baseline"],
  "BOTH FAIL": ["worse", "Both runs fail"],
  INCONCLUSIVE: ["unsure", "Inconclusive"],
  NEW: ["unsure", "Not in the baseline"],
  REMOVED: ["unsure", "Only in the baseline"],
};

const TIMINGS: Partial<Record<string, string>> = {
  "profiled, window": "The window",
  "profiled, kernels": "The kernels' time",
  "profiled, kernels and copies": "The time of kernels and copies",
  "profiled, step": "A step",
  "profiled, kernels of a step": "The kernels' time in a step",
  "profiled, kernels and copies of a step": "The time of kernels and copies in a step",
  "profiled, launch": "The mean launch",
};

interface Props {
  /** Of the table `verdicts`. */
  row: Row;
  names: { base: string; own: string };
  thresholdPct: string;
  /** Sentences on the limits that moved, where counters tell them. */
  moved: string[];
  /** Sets of cases get a verdict for each. */
  isOfSeveral: boolean;
}

export function Verdict({ row, names, thresholdPct, moved, isOfSeveral }: Props) {
  const [tone, words] = VERDICTS[textOf(row.verdict)] ?? ["same", "Unchanged"];
  const [base, own, change] = [numberOf(row.base), numberOf(row.new), numberOf(row.change_pct)];
  const timing = TIMINGS[textOf(row.timing)] ?? `The time (${textOf(row.timing)})`;
  return (
    <section class={`card verdict ${tone}`} aria-label="Verdict">
      <h3>
        {isOfSeveral && `${textOf(row.case)}: `}
        {words} {change !== null && <span title={String(change)}>{spellChange(change)}</span>}
      </h3>
      {base !== null && own !== null && (
        <p>
          {timing} is <b>{spellTime(own)}</b> in {names.own}, and <b>{spellTime(base)}</b> in the
          baseline, {names.base}. A change counts if it is over {thresholdPct}%.
        </p>
      )}
      {moved.map((sentence) => (
        <p key={sentence}>{sentence}</p>
      ))}
      <Note text={textOf(row.note).replace(/^./, (letter) => letter.toUpperCase())} />
    </section>
  );
}
