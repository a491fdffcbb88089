/** Values over the axis, a chart in each row. */
import { spellAmount, spellShort } from "../spell";
import { clipped, fitText, FONT, GUTTER, type Frame } from "./frame";
import { Strip, type Point, type StripProps } from "./Strip";

/** It holds from `at` to `until`. `least` and `most` are of the readings that it stands for. */
export interface Reading {
  at: number;
  until: number;
  value: number;
  least: number;
  most: number;
}

export interface Curve {
  title: string;
  about: string;
  /** In the order of time. */
  readings: Reading[];
  /** The range of its scale. */
  low: number;
  high: number;
}

const MARGIN = 8;

/** Where nothing was read, nothing is drawn. */
function unbroken(readings: Reading[]): Reading[][] {
  const starts = readings.flatMap(({ at }, i) => (readings[i - 1]?.until === at ? [] : i));
  return starts.map((start, i) => readings.slice(start, starts[i + 1]));
}

/** A counter's name that is too long for one line is broken in two, after a "_" or a ".". */
function brokenToFit({ pen }: Frame, name: string, room: number): string[] {
  const at = name.slice(0, name.length / 2).search(/[_.][^_.]*$/) + 1;
  return at && pen.measureText(name).width > room ? [name.slice(0, at), name.slice(at)] : [name];
}

function paintCurve(frame: Frame, curve: Curve, row: number) {
  const { pen, inks, x, rowHeight, width } = frame;
  const [top, bottom] = [frame.y(row) + MARGIN, frame.y(row + 1) - 3];
  const y = (value: number) =>
    bottom - ((value - curve.low) / (curve.high - curve.low || 1)) * (bottom - top);
  const across = (value: number) => Math.min(Math.max(x(value), 0), width + 2);
  const path = (points: (readonly [number, number])[]) => {
    pen.beginPath();
    for (const point of points) pen.lineTo(...point);
  };
  const isSpread = curve.readings.some(({ least, most }) => least < most);
  clipped(frame, GUTTER, width, () => {
    pen.strokeStyle = pen.fillStyle = inks.accent;
    pen.lineWidth = 1.3;
    for (const run of unbroken(curve.readings)) {
      const trace = (level: (reading: Reading) => number) =>
        run.flatMap((each) =>
          [each.at, each.until].map((edge) => [across(edge), y(level(each))] as const),
        );
      pen.globalAlpha = 0.2;
      path([
        ...trace(({ most }) => most),
        ...trace(({ least }) => (isSpread ? least : 0)).reverse(),
      ]);
      pen.fill();
      pen.globalAlpha = 1;
      path(trace(({ value }) => value));
      pen.stroke();
    }
  });
  clipped(frame, 0, width, () => {
    pen.fillStyle = inks.rule;
    pen.fillRect(0, frame.y(row + 1), width, 1);
    pen.fillStyle = inks.faint;
    const middle = frame.y(row) + rowHeight / 2;
    fitText(frame, curve.about, 10, middle + 9, GUTTER - 56);
    pen.textAlign = "right";
    pen.fillText(spellShort(curve.high), GUTTER - 8, top + 2);
    pen.fillText(spellShort(curve.low), GUTTER - 8, bottom - 5);
    pen.textAlign = "left";
    pen.fillStyle = inks.text;
    pen.font = `600 ${FONT}`;
    const isTall = rowHeight > 60;
    const lines = isTall ? brokenToFit(frame, curve.title, GUTTER - 16) : [curve.title];
    for (const [place, line] of lines.reverse().entries())
      fitText(frame, line, 10, middle - 8 - 15 * place, GUTTER - (isTall && !place ? 16 : 56));
  });
}

interface Props extends StripProps {
  curveAt: (row: number) => Curve | undefined;
}

export function Curves({ curveAt, ...strip }: Props) {
  const paint = (frame: Frame) => {
    for (let row = frame.first; row < frame.end; row++) {
      const curve = curveAt(row);
      if (curve) paintCurve(frame, curve, row);
    }
  };
  const describe = ({ row, value }: Point) => {
    const curve = curveAt(row);
    const reading = curve?.readings.find(({ at, until }) => at <= value && value < until);
    if (!curve || !reading) return undefined;
    const { least, most } = reading;
    const spread = least < most ? [`From ${spellAmount(least)} to ${spellAmount(most)}`] : [];
    return [`${curve.title}: ${spellAmount(reading.value)}`, ...spread];
  };
  return <Strip {...strip} paint={paint} describe={describe} />;
}
