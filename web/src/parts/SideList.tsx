import type { Selection } from "../state/selection";
import { To } from "./To";

interface Props {
  label: string;
  items: { id: string; title: string; change: Selection }[];
  current: string | undefined;
}

export function SideList({ label, items, current }: Props) {
  if (items.length < 2) return null;
  return (
    <nav class="side" aria-label={label}>
      {items.map(({ id, title, change }) => (
        <To key={id} change={change} isCurrent={id === current}>
          {/^\d/.test(id) && <small>{id}</small>}
          {title}
        </To>
      ))}
    </nav>
  );
}
