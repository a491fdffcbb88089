import type { ComponentChildren } from "preact";
import { hashOf, select, selection, type Selection } from "../state/selection";

interface Props {
  change: Selection;
  isCurrent?: boolean;
  class?: string;
  title?: string;
  children: ComponentChildren;
}

/** A link that changes part of the selection. It can also be opened in a new window. */
export function To({ change, isCurrent, ...rest }: Props) {
  const onClick = (event: MouseEvent) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    select(change);
  };
  const href = hashOf({ ...selection.value, ...change });
  return <a {...rest} href={href} aria-current={isCurrent || undefined} onClick={onClick} />;
}
