import { Fragment } from "preact";
import type { Selection } from "../state/selection";
import { To } from "./To";

interface Props {
  label: string;
  /** Neighbours of one `group` stand under that heading. */
  items: { id: string; group?: string; title: string; change: Selection }[];
  current: string | undefined;
}

export function SideList({ label, items, current }: Props) {
  if (items.length < 2) return null;
  return (
    <nav class="side" aria-label={label}>
      {items.map(({ id, group, title, change }, place) => (
        <Fragment key={id}>
          {group && group !== items[place - 1]?.group && <h3>{group}</h3>}
          <To change={change} isCurrent={id === current}>
            {/^\d/.test(id) && <small>{id}</small>}
            {title}
          </To>
        </Fragment>
      ))}
    </nav>
  );
}
