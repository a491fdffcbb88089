import type { Warning } from "../api/types";
import { spellCount } from "../spell";
import { findCapture } from "../state/session";
import { Prose } from "./Prose";

/** Those of `warnings` that are not among the `known`, even after the name of a run. */
export const besides = (warnings: Warning[], known: Warning[]): Warning[] =>
  warnings.filter(({ message }) => !known.some((each) => message.endsWith(each.message)));

interface Props {
  /** The name of the capture that they are about. */
  of: string;
  warnings: Warning[];
}

/** The line names the capture, so a message that starts with its path loses that. */
const sentenceOf = ({ message }: Warning) =>
  message.replace(/^\/[^:]*: /, (path) => (findCapture(path.slice(0, -2)) ? "" : path));

/** One line, which opens to all of them. */
export function Warnings({ of, warnings }: Props) {
  const [first] = warnings;
  if (!first) return null;
  return (
    <details class="warnings">
      <summary>
        <b>
          {of}: {spellCount(warnings.length, "warning")}
        </b>{" "}
        <span>
          <Prose text={sentenceOf(first)} />
        </span>
      </summary>
      {warnings.map((warning, place) => (
        <p key={place}>
          <Prose text={sentenceOf(warning)} />
        </p>
      ))}
    </details>
  );
}
