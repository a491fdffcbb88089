/** How values are written, following src/report/spell.c. */

export const MISSING = "n/a";

const formatOf = (options: Intl.NumberFormatOptions) => new Intl.NumberFormat("en-US", options);
const whole = formatOf({ maximumFractionDigits: 0 });
const twoDecimals = formatOf({ minimumFractionDigits: 2, maximumFractionDigits: 2 });
const threeDigits = formatOf({ maximumSignificantDigits: 3 });
const compact = formatOf({ notation: "compact", maximumSignificantDigits: 3 });

/** For a table. What is under 0.01 but not 0 keeps its digits. */
export function spellCell(value: number, hasFractions: boolean): string {
  if (value !== 0 && Math.abs(value) < 0.01) return spellAmount(value);
  return (hasFractions ? twoDecimals : whole).format(value);
}

/** For a sentence: three digits, or all of the whole part. */
export function spellAmount(value: number | null): string {
  if (value === null) return MISSING;
  if (value !== 0 && Math.abs(value) < 1e-4) return value.toExponential(2);
  return (Math.abs(value) >= 100 ? whole : threeDigits).format(value);
}

export const spellShort = (value: number): string => compact.format(value).replace("B", "G");

const TIME_UNITS = [
  { name: "s", ns: 1e9 },
  { name: "ms", ns: 1e6 },
  { name: "µs", ns: 1e3 },
];

export const timeUnitFor = (ns: number): { name: string; ns: number } =>
  TIME_UNITS.find((unit) => Math.abs(ns) >= unit.ns) ?? { name: "ns", ns: 1 };

export function spellTime(ns: number): string {
  if (ns < 0) return `−${spellTime(-ns)}`;
  const unit = timeUnitFor(ns);
  return `${spellCell(ns / unit.ns, unit.ns > 1 || !Number.isInteger(ns))} ${unit.name}`;
}

/** For an estimate, which has no more than three digits. */
export function spellRoughTime(ns: number): string {
  const unit = timeUnitFor(ns);
  return `${spellAmount(ns / unit.ns)} ${unit.name}`;
}

/** A moment, with the digits that tell it from one `step` away. */
export function spellMoment(ns: number, step: number, largest = ns): string {
  const unit = timeUnitFor(largest);
  const decimals = Math.max(0, Math.ceil(Math.log10(unit.ns / Math.max(step, 1)) - 1e-9));
  return `${(ns / unit.ns).toFixed(decimals)} ${unit.name}`;
}

export function spellBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(Math.abs(bytes), 1)) / 3), 4);
  return `${spellAmount(bytes / 1000 ** power)} ${["", "k", "M", "G", "T"][power] ?? ""}B`;
}

export const spellUnit = (unit: string): string => (unit === "pct" ? "%" : unit);

export function spellMeasure(value: number, unit: string): string {
  if (unit === "ns") return spellTime(value);
  if (unit === "B") return spellBytes(value);
  if (spellUnit(unit) === "%") return `${spellAmount(value)}%`;
  return `${spellAmount(value)} ${unit}`.trim();
}

export function spellChange(percent: number): string {
  const size = Math.abs(percent);
  const sign = size < 0.05 ? "" : percent > 0 ? "+" : "−";
  return `${sign}${size < 1e3 ? size.toFixed(1) : spellShort(size)}%`;
}

export const spellCount = (count: number, noun: string): string =>
  `${whole.format(count)} ${noun}${count === 1 ? "" : "s"}`;

/** "1,048,576 × 1 × 1" for "1048576 × 1 × 1". */
export const spellSizes = (sizes: string): string =>
  sizes.replace(/\d{5,}/g, (digits) => whole.format(BigInt(digits)));

const DIRECTIONS = new Map([
  ["h2d", "host to device"],
  ["d2h", "device to host"],
  ["d2d", "on the device"],
  ["p2p", "between devices"],
  ["h2h", "on the host"],
]);

export const spellDirection = (key: string): string => DIRECTIONS.get(key) ?? key;

/** A copy is named by its direction. */
export const spellCopy = (name: string): string =>
  DIRECTIONS.has(name) ? `copy, ${spellDirection(name)}` : name;

/** How PyTorch names a Python function: "src/train.py(12): forward". */
const FRAME = /^((?:.*\/)?([^/]+))\((\d+)\): (.+)$/;

/** "forward train.py:12", so that a narrow box has the name. A built-in loses its address. */
export const shortFrame = (name: string): string =>
  name.replace(FRAME, "$4  $2:$3").replace(/^<(built-in .*?)( at 0x[\da-f]+)?>$/, "$1");

/** "src/train.py:12", if the name is a Python function's. */
export const sourceOf = (name: string): string | undefined =>
  FRAME.test(name) ? name.replace(FRAME, "$1:$3") : undefined;
