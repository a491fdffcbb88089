import { get } from "../api/client";
import { useAnswer } from "../api/useAnswer";
import type { Capture } from "../api/types";
import { parseStretch } from "../canvas/stretch";
import { Problem } from "../parts/Await";
import { To } from "../parts/To";
import { select, toKernel, type Selection } from "../state/selection";
import { VIEWS } from "../views/all";
import { Explanation } from "../views/Explanation";
import type { ViewProps } from "../views/view";
import { useKeys } from "./keys";
import { SelectionBar } from "./SelectionBar";

const toView = (view: string): Selection => ({
  view,
  section: undefined,
  table: undefined,
  metric: undefined,
});

/** Escape undoes the narrowest choice. */
function widen(now: Selection) {
  const key = (["metric", "instruction", "dispatch", "shape"] as const).find((each) => now[each]);
  select(key ? { [key]: undefined } : toKernel());
}

function Views(props: ViewProps & { isStale: boolean }) {
  const { now } = props;
  const views = VIEWS.filter(({ applies }) => !applies || applies(props));
  const view = views.find(({ id }) => id === now.view) ?? views[0];
  useKeys({
    ...Object.fromEntries(views.map(({ id }, place) => [place + 1, () => select(toView(id))])),
    Escape: () => widen(now),
  });
  return (
    <>
      <div class="viewbar">
        <nav aria-label="Views">
          {views.map(({ id, title }) => (
            <To key={id} change={toView(id)} isCurrent={id === view?.id}>
              {title}
            </To>
          ))}
        </nav>
        <SelectionBar {...props} />
      </div>
      <main class="await" aria-busy={props.isStale}>
        {view && <view.Body {...props} />}
        {now.metric && <Explanation {...props} />}
      </main>
    </>
  );
}

/** A capture that is ready. */
export function Workbench({ capture, now }: { capture: Capture; now: Selection }) {
  const { data, error, isLoading } = useAnswer(
    get("report", { id: capture.id, ...parseStretch(now.window) }),
  );
  if (data) return <Views capture={capture} overview={data} now={now} isStale={isLoading} />;
  return (
    <main class="centred" aria-busy={isLoading}>
      {isLoading && <p class="empty late">Loading…</p>}
      <Problem text={error} />
      {error && now.window && <To change={{ window: undefined }}>Back to the whole run</To>}
    </main>
  );
}
