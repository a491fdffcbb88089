import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  /** Drawn by the server, which escapes every name in it. */
  svg: string;
  /** Its shapes that have this attribute can be picked. */
  attribute?: string;
  picked?: (string | undefined)[];
  onPick?: (value: string) => void;
}

export function Picture({ svg, attribute = "data-item", picked = [], onPick }: Props) {
  const figure = useRef<HTMLElement>(null);
  const shapes = () => figure.current?.querySelectorAll(`[${attribute}]`) ?? [];
  useLayoutEffect(() => {
    const drawing = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
    drawing.querySelector("style")?.remove(); // The page's style sheet follows the chosen theme.
    figure.current?.replaceChildren(drawing);
  }, [svg]);
  useLayoutEffect(() => {
    for (const shape of shapes())
      shape.classList.toggle("picked", picked.includes(shape.getAttribute(attribute) ?? ""));
  });
  const onClick = ({ target }: MouseEvent) => {
    const value = (target as Element).closest(`[${attribute}]`)?.getAttribute(attribute);
    if (value) onPick?.(value);
  };
  return (
    <figure
      class={onPick ? "card picture pickable" : "card picture"}
      ref={figure}
      onClick={onClick}
    />
  );
}
