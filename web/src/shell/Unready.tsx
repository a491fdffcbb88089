import type { Parameters } from "../api/client";
import type { Capture } from "../api/types";
import { Problem } from "../parts/Await";
import { close, complain, nameOf, open } from "../state/session";

function Chooser({ capture }: { capture: Capture }) {
  const { id, path, run, method, choices } = capture;
  const key = choices.runs.length ? "run" : "method";
  const choose = async (choice: Parameters) => {
    await open({ path, run, method, ...choice });
    await close(id);
  };
  return (
    <>
      <h2>
        {nameOf(capture)} holds several {key === "run" ? "runs" : "kinds of samples"}
      </h2>
      <p class="faint">Choose one. The others can be opened in tabs of their own.</p>
      <div class="options" role="group" aria-label="Choices">
        {(key === "run" ? choices.runs : choices.methods).map((choice) => (
          <button key={choice} onClick={() => void choose({ [key]: choice }).catch(complain)}>
            {choice}
          </button>
        ))}
      </div>
    </>
  );
}

/** A capture that is opening, needs a choice, or has failed. */
export function Unready({ capture }: { capture: Capture }) {
  const { state, progress, choices } = capture;
  const isOpening = state === "opening";
  return (
    <main class="centred">
      <div class="card">
        {isOpening ? (
          <>
            <h2>Opening {nameOf(capture)}</h2>
            <p class="faint">{capture.path}</p>
            <progress
              key={progress === null}
              aria-label="Progress"
              {...(progress !== null && { value: progress })}
            />
          </>
        ) : choices.runs.length || choices.methods.length ? (
          <Chooser capture={capture} />
        ) : (
          <>
            <h2>{nameOf(capture)} could not be opened</h2>
            <Problem text={capture.error ?? undefined} />
          </>
        )}
        <div class="buttons">
          <button onClick={() => void close(capture.id).catch(complain)}>
            {isOpening ? "Cancel" : "Close"}
          </button>
        </div>
      </div>
    </main>
  );
}
