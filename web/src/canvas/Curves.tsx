/** Values over the axis, a chart in each row. */
import { spellAmount, spellShort } from "../spell";
import { clipped, fitText, FONT, GUTTER, type Frame } from "./frame";
import { Strip, type Point, type StripProps } from "./Strip";

/** It holds until the next one. `least` and `most` are of the readings that it stands for. */
export interface Reading {
  at: number;
  value: number;
  least: number;
  most: number;
}

export interface Curve {
  title: string;
  about: string;
  /** In the order of time. */
  readings: Reading[];
  /** Where the last stops holding. */
  end: number;
  /** The range of its scale. */
  low: number;
  high: number;
}

const MARGIN = 8;

function paintCurve(frame: Frame, curve: Curve, row: number) {
  const { pen, inks, x, rowHeight, width } = frame;
  const [top, bottom] = [frame.y(row) + MARGIN, frame.y(row + 1) - 3];
  const y = (value: number) =>
    bottom - ((value - curve.low) / (curve.high - curve.low || 1)) * (bottom - top);
  const across = (value: number) => Math.min(Math.max(x(value), 0), width + 2);
  const edges = [...curve.readings.map(({ at }) => across(at)), across(curve.end)];
  const trace = (key: "value" | "least" | "most") =>
    curve.readings.flatMap((reading, i) =>
      [edges[i], edges[i + 1]].map((edge) => [edge ?? 0, y(reading[key])] as const),
    );
  const path = (points: (readonly [number, number])[]) => {
    pen.beginPath();
    for (const point of points) pen.lineTo(...point);
  };
  clipped(frame, GUTTER, width, () => {
    const isSpread = curve.readings.some(({ least, most }) => least < most);
    const floor = isSpread ? trace("least") : trace("value").map(([edge]) => [edge, y(0)] as const);
    pen.strokeStyle = pen.fillStyle = inks.accent;
    pen.globalAlpha = 0.2;
    path([...trace("most"), ...floor.reverse()]);
    pen.fill();
    pen.globalAlpha = 1;
    pen.lineWidth = 1.3;
    path(trace("value"));
    pen.stroke();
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
    fitText(frame, curve.title, 10, middle - 8, GUTTER - (rowHeight > 60 ? 16 : 56));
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
    const reading = curve?.readings.filter(({ at }) => at <= value).at(-1);
    if (!curve || !reading || value > curve.end) return undefined;
    const { least, most } = reading;
    const spread = least < most ? [`From ${spellAmount(least)} to ${spellAmount(most)}`] : [];
    return [`${curve.title}: ${spellAmount(reading.value)}`, ...spread];
  };
  return <Strip {...strip} paint={paint} describe={describe} />;
}
