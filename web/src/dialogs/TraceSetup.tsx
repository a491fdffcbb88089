/** Writes a manifest for raw thread traces whose names do not tell their engines, and opens it. */
import { useState } from "preact/hooks";
import { post, send } from "../api/client";
import type { Entry } from "../api/types";
import { Problem } from "../parts/Await";
import { open } from "../state/session";
import { useAction } from "./Dialog";
import { FileName } from "./FileName";

export const isRawTrace = ({ name, is_folder }: Entry): boolean =>
  !is_folder && name.endsWith(".att");

const isCodeObject = ({ name, is_folder }: Entry) => !is_folder && /\.(out|co|hsaco)$/.test(name);

/** A file, and its engine or its code object's id. */
interface Part {
  path: string;
  number: string;
  isUsed: boolean;
}

/** Numbers come from rocprofv3's names, or else count up. Of files with one number, the first is used. */
function guess(entries: Entry[], pattern: RegExp): Part[] {
  const numbers = entries.map(({ name }, place) => pattern.exec(name)?.[1] ?? String(place));
  return entries.map(({ name }, place) => {
    const number = numbers[place] ?? "";
    return { path: name, number, isUsed: numbers.indexOf(number) === place };
  });
}

interface PartsProps {
  title: string;
  parts: Part[];
  setParts: (parts: Part[]) => void;
}

function Parts({ title, parts, setParts }: PartsProps) {
  const change = (part: Part, to: Partial<Part>) =>
    setParts(parts.map((each) => (each === part ? { ...each, ...to } : each)));
  return parts.map((part) => (
    <li key={part.path}>
      <label>
        <input
          type="checkbox"
          checked={part.isUsed}
          onChange={() => change(part, { isUsed: !part.isUsed })}
        />
        <span>{part.path}</span>
      </label>
      <small class="faint">{title}</small>
      <input
        aria-label={`${title} of ${part.path}`}
        size={4}
        required
        pattern="\d+"
        disabled={!part.isUsed}
        value={part.number}
        onInput={(event) => change(part, { number: event.currentTarget.value })}
      />
    </li>
  ));
}

interface Props {
  folder: string;
  entries: Entry[];
  onBack: () => void;
}

export function TraceSetup({ folder, entries, onBack }: Props) {
  const [traces, setTraces] = useState(() =>
    guess(entries.filter(isRawTrace), /shader_engine_(\d+)/),
  );
  const [objects, setObjects] = useState(() =>
    guess(entries.filter(isCodeObject), /code_object_id_(\d+)/),
  );
  const [name, setName] = useState("trace.rocprof-att");
  const action = useAction();
  const used = (parts: Part[]) => parts.filter(({ isUsed }) => isUsed);
  const onSubmit = (event: Event) => {
    event.preventDefault();
    const path = `${folder}/${name}`;
    const manifest = {
      version: 1,
      run: Number(/shader_engine_\d+_(\d+)/.exec(used(traces)[0]?.path ?? "")?.[1] ?? 0),
      traces: used(traces).map((part) => ({ path: part.path, shaderEngine: Number(part.number) })),
      codeObjects: used(objects).map((part) => ({ path: part.path, id: part.number })),
    };
    action.run(
      send(post("att-setup", { path }, JSON.stringify(manifest))).then(() => open({ path })),
    );
  };
  return (
    <form onSubmit={onSubmit}>
      <p class="faint">
        Choose the traces of one run, each with its shader engine, and the code objects that it
        loaded. They are named in a manifest beside them.
      </p>
      <ul class="entries">
        <Parts title="Engine" parts={traces} setParts={setTraces} />
        <Parts title="Code object id" parts={objects} setParts={setObjects} />
      </ul>
      <Problem text={action.error} />
      <div class="buttons">
        <FileName
          label="Name of the manifest"
          ending="rocprof-att"
          value={name}
          onInput={setName}
        />
        <button type="button" onClick={onBack}>
          Back
        </button>
        <button class="primary" disabled={action.isBusy || !used(traces).length}>
          Save and open
        </button>
      </div>
    </form>
  );
}
