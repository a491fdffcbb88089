import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** The size and position of an element that scrolls. It must call `measure` when it does. */
export function useScroller() {
  const ref = useRef<HTMLDivElement>(null);
  const [box, setBox] = useState({ width: 0, height: 0, top: 0 });
  const measure = () => {
    if (!ref.current) return;
    const { clientWidth: width, clientHeight: height, scrollTop: top } = ref.current;
    setBox({ width, height, top });
  };
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => requestAnimationFrame(measure));
    if (ref.current) observer.observe(ref.current);
    measure();
    return () => observer.disconnect();
  }, []);
  return { ref, measure, ...box };
}
