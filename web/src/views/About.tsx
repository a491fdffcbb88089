import { get } from "../api/client";
import { tablesOf } from "../api/report";
import { useAnswer } from "../api/useAnswer";
import { Await } from "../parts/Await";
import { besides, Warnings } from "../parts/Warnings";
import { nameOf } from "../state/session";
import { Tables } from "../table/Tables";
import type { ViewProps } from "./view";

/** What `ridgepoint info` says. */
export function About({ capture, overview }: ViewProps) {
  const answer = useAnswer(get("info", { id: capture.id }));
  const hardware = tablesOf(overview).filter(({ id, rows }) => id === "hardware" && rows.length);
  return (
    <div class="sheet">
      <div class="toolbar">
        <h2>About this capture</h2>
        <code class="faint">{capture.path}</code>
      </div>
      <Await answer={answer}>
        {(report) => (
          <>
            <Warnings of={nameOf(capture)} warnings={besides(report.warnings, overview.warnings)} />
            <div class="paired">
              <Tables tables={[...tablesOf(report), ...hardware]} />
            </div>
          </>
        )}
      </Await>
    </div>
  );
}
