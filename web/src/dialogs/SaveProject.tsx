import { useState } from "preact/hooks";
import { Problem } from "../parts/Await";
import { baseName, saveProject, session } from "../state/session";
import { Dialog, useAction } from "./Dialog";
import { FileName } from "./FileName";
import { Folder, useListing } from "./Folder";

export function SaveProject() {
  const answer = useListing();
  const action = useAction();
  const [name, setName] = useState(
    baseName(session.value?.project?.path ?? "saved.rocprof-project"),
  );
  const { path, entries = [] } = answer.data ?? {};
  const onSubmit = (event: Event) => {
    event.preventDefault();
    if (path) action.run(saveProject(`${path}/${name}`));
  };
  return (
    <Dialog title="Save the project">
      <form onSubmit={onSubmit}>
        <p class="faint">
          A project names the open captures and keeps this view. It is saved on the server.
        </p>
        <Folder answer={answer} />
        <Problem text={action.error} />
        <div class="buttons">
          <FileName
            label="Name of the project"
            ending="rocprof-project"
            value={name}
            onInput={setName}
          />
          <button class="primary" disabled={!path || action.isBusy}>
            {entries.some((entry) => entry.name === name) ? "Replace" : "Save"}
          </button>
        </div>
      </form>
    </Dialog>
  );
}
