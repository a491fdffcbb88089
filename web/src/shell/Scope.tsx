/** What the page says of a view's scope: the selection, or all. */
import { To } from "../parts/To";
import { isNarrowed, toKernel, toWindow, type Selection } from "../state/selection";
import type { Part, View, ViewProps } from "../views/view";

const WORDS: Record<Part, string> = {
  kernel: "all kernels",
  shape: "all launch shapes",
  dispatch: "all dispatches",
  window: "the whole run",
};

export const obeyedBy = ({ obeys = [] }: View, props: ViewProps): Part[] =>
  typeof obeys === "function" ? obeys(props) : obeys;

export function Scope({ view, ...props }: ViewProps & { view: View }) {
  const now = { ...props.now, kernel: props.now.kernel ?? props.now.filter };
  const isIgnored = (part: Part) => now[part] && !obeyedBy(view, props).includes(part);
  const widest = (["kernel", "shape", "dispatch"] as const).find(isIgnored);
  const words = [widest && WORDS[widest], isIgnored("window") && WORDS.window].filter(Boolean);
  const usual =
    isNarrowed(now) || now.window
      ? "This view follows the selection."
      : "All kernels, over the whole run.";
  return (
    <footer class={words.length ? "scope all" : "scope"} aria-label="Scope">
      {words.length
        ? `${view.title} shows ${words.join(" of ")}${view.marks && (widest || !view.obeys) ? `, and ${view.marks}` : ""}.`
        : usual}
      {props.capture.rank !== null &&
        ` Kernels, the timeline and SQL are of rank ${props.capture.rank}, a typical one.`}
    </footer>
  );
}

export function NothingSelected({ now }: { now: Selection }) {
  return (
    <div class="sheet">
      <div class="card empty">
        <p>No dispatch of the selection lies in {now.window ? "this" : "the capture's"} window.</p>
        <div class="buttons">
          <To class="button" change={toKernel()}>
            Select all kernels
          </To>
          {now.window && (
            <To class="button" change={toWindow()}>
              Back to the whole run
            </To>
          )}
        </div>
      </div>
    </div>
  );
}
