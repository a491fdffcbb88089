import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { get } from "../api/client";
import { FIRST_ROWS, kernelOf, kernelTable, rowsOf, textOf } from "../api/report";
import type { Capture, Report, Row, Warning } from "../api/types";
import { useAnswer } from "../api/useAnswer";
import { Problem } from "../parts/Await";
import { To } from "../parts/To";
import { Warnings } from "../parts/Warnings";
import { Owner } from "../state/kept";
import {
  adjust,
  dispatchFiltersOf,
  isNarrowed,
  select,
  toKernel,
  toWindow,
  windowOf,
  type Selection,
} from "../state/selection";
import { checkDisk, nameOf } from "../state/session";
import { viewsOf } from "../views/all";
import { Explanation } from "../views/Explanation";
import { useMembers, withCases } from "../views/members";
import { toTable, type View, type ViewProps } from "../views/view";
import { focusView, useKeys } from "./keys";
import { NothingSelected, obeyedBy, Scope } from "./Scope";
import { useKeptScrolling } from "./scrolling";
import { SelectionBar } from "./SelectionBar";

const toView = (view: string): Selection => ({ view, table: undefined, metric: undefined });

/** Escape undoes the narrowest choice. */
function widen(now: Selection) {
  const parts = [
    "metric",
    "instruction",
    "operator",
    "mark",
    "slice",
    "dispatch",
    "shape",
  ] as const;
  const key = parts.find((each) => now[each]);
  select(key ? { [key]: undefined } : toKernel());
}

/** Warnings, by their codes, and the views that they say nothing about. Any other concerns all. */
const UNCONCERNED: [RegExp, RegExp][] = [
  [
    /^(source_withheld|source_edited|path_map_unused|no_disassembly)$/,
    /^(kernels|timeline|limits|panels|roofline|memory|series)$/,
  ],
  [/^dispatches_only$/, /^(limits|panels|roofline|memory|code)$/],
  [/^counter_timing$/, /^(memory|code)$/],
];

const concerns = ({ code }: Warning, { id }: View) =>
  !UNCONCERNED.some(([codes, views]) => codes.test(code) && views.test(id));

/** A name that the window lacks would be taken for a pattern, and so select other kernels. */
const holdsNothing = (selected: Row | undefined, { kernel }: Selection) =>
  !!selected && (!selected.count || (!!kernel && !selected.is_named && selected.kernel !== kernel));

function Views(props: ViewProps & { isStale: boolean }) {
  const { capture, overview, now, selected, isResolving, views } = props;
  const view = views.find(({ id }) => id === now.view) ?? views[0];
  // A link from a folder names just a table, since it cannot know which views the case has.
  useLayoutEffect(() => {
    if (now.table && !now.view) adjust(toTable(now.table, props) ?? { table: undefined });
  }, [now.table, now.view]);
  const owner = `${now.capture ?? ""}\n${view?.id ?? ""}`;
  const place = [owner, now.block, now.section, now.part].join();
  const { runs } = useMembers(capture);
  const main = useRef<HTMLElement>(null);
  useKeptScrolling(main, place, [now.table, now.instruction, now.dispatch, now.slice].join());
  useLayoutEffect(focusView, [owner]);
  useEffect(checkDisk, [owner, now.kernel]);
  useKeys({
    ...Object.fromEntries(views.map(({ id }, place) => [place + 1, () => select(toView(id))])),
    Escape: () => widen(now),
  });
  if (!view) return null;
  const isEmpty = !isResolving && holdsNothing(selected, now);
  const needsDispatches = !view.marks && obeyedBy(view, props).includes("kernel");
  const warnings = overview.warnings
    .filter((warning) => concerns(warning, view))
    .map((warning) => ({ ...warning, message: withCases(warning.message, runs) }));
  return (
    <Owner.Provider value={owner}>
      <div class="viewbar">
        <nav aria-label="Views">
          {views.map(({ id, title }) => (
            <To key={id} change={toView(id)} isCurrent={id === view.id}>
              {title}
            </To>
          ))}
        </nav>
        <SelectionBar {...props} />
      </div>
      <Warnings of={nameOf(capture)} warnings={warnings} />
      <main class="await" aria-busy={props.isStale || isResolving} ref={main}>
        {isEmpty && needsDispatches ? (
          <NothingSelected now={now} />
        ) : (
          <view.Body key={view.id} {...props} selected={isEmpty ? undefined : selected} />
        )}
        {now.metric && !isEmpty && <Explanation {...props} />}
      </main>
      <Scope {...props} view={view} />
    </Owner.Provider>
  );
}

/** A project's pattern that comes to one kernel is that kernel, as if it had been clicked. */
function useKernelOfFilter({ filter }: Selection, selected: Row | undefined) {
  useEffect(() => {
    const names = filter ? [...new URLSearchParams(filter).keys()] : [];
    if (names.length && names.every((name) => name === "kernel") && selected?.kernel != null)
      adjust(toKernel(textOf(selected.kernel)));
  }, [filter, selected]);
}

/** The kernel keeps the label that the report gives it, whose number tells it from its namesakes. */
function selectedOf(resolved: Report | undefined, overview: Report | undefined): Row | undefined {
  const [row] = rowsOf(resolved, "selection");
  const ranked = kernelTable(overview)?.rows.find((each) => kernelOf(each) === row?.kernel);
  return row && ranked ? { ...row, label: ranked.label } : row;
}

/** A capture that is ready. */
export function Workbench({ capture, now }: { capture: Capture; now: Selection }) {
  const { id } = capture;
  const whole = useAnswer(get("report", { id, limit: FIRST_ROWS }));
  const window = windowOf(now);
  const inWindow = useAnswer(window ? get("report", { id, limit: FIRST_ROWS, ...window }) : null);
  const resolved = useAnswer(
    capture.has.dispatches && isNarrowed(now)
      ? get("selection", { id, ...window, ...dispatchFiltersOf(now), only: "selection" })
      : null,
  );
  const overview = inWindow.data ?? whole.data;
  const selected = useMemo(() => selectedOf(resolved.data, overview), [resolved.data, overview]);
  useKernelOfFilter(now, resolved.isLoading ? undefined : selected);
  const error = whole.error ?? inWindow.error;
  const isLoading = whole.isLoading || inWindow.isLoading;
  if (whole.data && overview && !error)
    return (
      <Views
        capture={capture}
        whole={whole.data}
        overview={overview}
        views={viewsOf({ capture, whole: whole.data })}
        now={now}
        selected={selected}
        isResolving={resolved.isLoading}
        isStale={isLoading}
      />
    );
  return (
    <main class="centred" aria-busy={isLoading}>
      {isLoading && <p class="empty late">Loading…</p>}
      <Problem text={error} />
      {error && now.window && <To change={toWindow()}>Back to the whole run</To>}
    </main>
  );
}
