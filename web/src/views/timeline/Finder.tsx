import { useState } from "preact/hooks";
import { get } from "../../api/client";
import { findTable, textOf } from "../../api/report";
import type { Row } from "../../api/types";
import { useAnswer } from "../../api/useAnswer";
import { spellAmount, spellTime } from "../../spell";
import { useKept } from "../../state/kept";
import { shortName, spellKind } from "./records";

const MOST_NAMES = 12;
const LABEL = "Find a kernel, range or call";

interface Props {
  id: number;
  /** Takes a row of the table `names`. */
  onPick: (row: Row) => void;
}

/** Finds names anywhere on the timeline, those with most time first. */
export function Finder({ id, onPick }: Props) {
  const [search, setSearch] = useKept("search", "");
  const [isOpen, setOpen] = useState(false);
  const [place, setPlace] = useState(0);
  const [wantsFirst, setWantsFirst] = useState(false);
  const { data, isLoading } = useAnswer(
    isOpen && search.trim() ? get("find", { id, search, limit: MOST_NAMES }) : null,
  );
  const table = findTable(data, "names");
  const rows = table?.rows ?? [];
  const pick = (row: Row | undefined) => {
    setWantsFirst(false);
    if (row) onPick(row);
  };
  if (wantsFirst && !isLoading) pick(rows[0]); // Enter came before the answer did.
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setPlace((place + step + rows.length) % Math.max(rows.length, 1));
    else if (event.key !== "Enter") return;
    else if (isLoading) setWantsFirst(true);
    else pick(rows[place]);
    event.preventDefault();
  };
  return (
    <div class="finder">
      <input
        type="search"
        role="combobox"
        aria-label={LABEL}
        aria-expanded={!!table}
        aria-activedescendant={rows[place]?.id}
        placeholder={`${LABEL} (/)`}
        value={search}
        onInput={(event) => {
          setSearch(event.currentTarget.value);
          setPlace(0);
        }}
        onFocus={() => setOpen(true)}
        onBlur={() => setOpen(false)}
        onKeyDown={onKeyDown}
      />
      {table && (
        <ul class="card" role="listbox" aria-label="Names" aria-busy={isLoading}>
          {rows.map((row, i) => (
            <li
              key={row.id}
              id={row.id}
              role="option"
              aria-selected={i === place}
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => pick(row)}
            >
              <small class="faint">{spellKind(row)}</small>
              <code title={textOf(row.name)}>{shortName(row)}</code>
              <small class="faint">
                {spellAmount(Number(row.count))} × · {spellTime(Number(row.sum))}
              </small>
            </li>
          ))}
          <li class="faint" role="presentation">
            {!rows.length
              ? "No name has these words."
              : `${rows.length} of ${spellAmount(table.total_rows ?? 0)} names. Enter goes to the first record, and N to the next.`}
          </li>
        </ul>
      )}
    </div>
  );
}
