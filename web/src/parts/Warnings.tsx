import type { Report } from "../api/types";
import { spellCount } from "../spell";

/** One warning shows as it is; several are folded. */
export function Warnings({ report: { warnings } }: { report: Report }) {
  const lines = warnings.map(({ message }, place) => <p key={place}>{message}</p>);
  if (warnings.length < 2) return warnings.length ? <div class="warnings">{lines}</div> : null;
  return (
    <details class="warnings">
      <summary>
        <b>{spellCount(warnings.length, "warning")}</b> <span>{warnings[0]?.message}</span>
      </summary>
      {lines}
    </details>
  );
}
