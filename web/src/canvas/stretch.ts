/** A stretch of an axis of whole numbers, such as ns or cycles, and the moves on it. */

export interface Stretch {
  from: number;
  to: number;
}

const SHORTEST = 20;

export const lengthOf = ({ from, to }: Stretch): number => to - from;

/** Moved, and shortened if need be, to lie within the whole. */
export function within(whole: Stretch, wanted: Stretch): Stretch {
  const length = Math.min(Math.max(Math.round(lengthOf(wanted)), SHORTEST), lengthOf(whole));
  const start = Math.round((wanted.from + wanted.to - length) / 2);
  const from = Math.min(Math.max(start, whole.from), whole.to - length);
  return { from, to: from + length };
}

/** What is at `anchor`, a share of the width, stays in place. A factor over 1 shows more. */
export function zoomed(stretch: Stretch, factor: number, anchor = 0.5): Stretch {
  const length = Math.max(lengthOf(stretch) * factor, SHORTEST);
  const from = stretch.from + anchor * (lengthOf(stretch) - length);
  return { from, to: from + length };
}

export function panned(stretch: Stretch, share: number): Stretch {
  const step = lengthOf(stretch) * share;
  return { from: stretch.from + step, to: stretch.to + step };
}

export const spellStretch = ({ from, to }: Stretch): string => `${from}-${to}`;

export function parseStretch(text: string | undefined): Stretch | undefined {
  const [from = NaN, to = NaN] = text?.split("-").map(Number) ?? [];
  return Number.isSafeInteger(from) && Number.isSafeInteger(to) && from < to
    ? { from, to }
    : undefined;
}

/** 1, 2 or 5 times a power of ten, and at least `least`. */
export function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((digit) => digit * power >= least) ?? 10);
}
