import { spellMeasure } from "../spell";

/** A share of a peak or of a whole. Over 100% it warns. */
export function Bar({ percent }: { percent: number }) {
  return (
    <span
      class={percent > 100 ? "bar over" : "bar"}
      role="img"
      aria-label={spellMeasure(percent, "%")}
    >
      <i style={{ width: `${Math.min(Math.max(percent, 0), 100)}%` }} />
    </span>
  );
}
