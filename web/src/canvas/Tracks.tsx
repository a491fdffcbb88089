/** Lanes of spans, with arrows from their causes. */
import { clipped, fitText, FONT, GUTTER, RULER, type Frame } from "./frame";
import { zoomed, type Stretch } from "./stretch";
import { Strip, type Point, type StripProps } from "./Strip";

export interface Lane {
  /** Lanes of one group stand together, and only the first names it. */
  group: string;
  title: string;
}

export interface Span {
  lane: number;
  start: number;
  end: number;
  colour: string;
  /** From 0 to 1. */
  strength: number;
  name?: string;
  cause?: { lane: number; at: number };
  /** The part of its lane's height that it fills, from 0 at the bottom to 1. */
  band?: [number, number];
}

type Extent = Pick<Span, "lane" | "start" | "end">;

interface Props<S extends Span> extends StripProps {
  laneAt: (lane: number) => Lane | undefined;
  spans: S[];
  selected: S | undefined;
  /** The stretch that the other views analyse. */
  window?: Stretch;
  /** A stretch that a link points at. */
  mark?: Stretch;
  underlines?: Extent[];
  describe: (span: S) => string[];
  onPick: (span: S | undefined) => void;
}

/** More arrows than this would hide what they point at. */
const MOST_ARROWS = 40;
const DARK_TEXT = "#14191f";

/** With `isJoined`, the row before the first one is drawn just above it. */
function paintLanes(frame: Frame, laneAt: (lane: number) => Lane | undefined, isJoined: boolean) {
  const { pen, inks, rowHeight, first, end, y } = frame;
  for (let row = first; row < end; row++) {
    const [lane, above] = [laneAt(row), row > first || isJoined ? laneAt(row - 1) : undefined];
    if (!lane || (lane.group === above?.group && lane.title === above.title)) continue;
    const [isFirst, middle] = [lane.group !== above?.group, y(row) + rowHeight / 2 + 1];
    pen.fillStyle = inks.rule;
    if (above) pen.fillRect(isFirst ? 0 : GUTTER, y(row), frame.width, 1);
    pen.font = FONT;
    pen.fillStyle = inks.faint;
    const room = GUTTER - 10 - pen.measureText(lane.title).width;
    pen.fillText(lane.title, room, middle);
    pen.font = `600 ${FONT}`;
    pen.fillStyle = inks.text;
    if (isFirst) fitText(frame, lane.group, 10, middle, room - 14);
  }
}

function boxOf({ x, y, width, rowHeight }: Frame, span: Span): [number, number, number, number] {
  // Bands touch, so between whole pixels a seam would show.
  const at = (value: number) => (span.band ? Math.round(x(value)) : x(value));
  const [left, right] = [Math.max(at(span.start), GUTTER - 4), Math.min(at(span.end), width + 4)];
  const gap = span.name && right - left > (span.band ? 30 : 4) ? 1 : 0;
  const [[low, high], height] = [span.band ?? [0, 1], rowHeight - 3];
  return [
    left,
    y(span.lane) + 2 + (1 - high) * height,
    Math.max(right - left - gap, 1),
    (high - low) * height,
  ];
}

function paintSpan(frame: Frame, span: Span) {
  const { pen, inks } = frame;
  const [left, top, width, height] = boxOf(frame, span);
  pen.globalAlpha = span.strength;
  pen.fillStyle = span.colour;
  pen.fillRect(left, top, width, height);
  pen.globalAlpha = 1;
  pen.fillStyle = span.strength > 0.6 ? DARK_TEXT : inks.faint;
  const start = Math.max(left, GUTTER) + 4;
  if (span.name) fitText(frame, span.name, start, top + height / 2 + 1, left + width - start - 3);
}

function paintArrow({ pen, x, y, rowHeight }: Frame, { lane, start, cause }: Span) {
  if (!cause) return;
  const way = lane < cause.lane ? -1 : 1;
  const [fromX, fromY] = [Math.max(x(cause.at), -1e4), y(cause.lane) + rowHeight / 2];
  const [toX, toY] = [x(start), y(lane) + rowHeight / 2 - way * (rowHeight / 2 - 2)];
  const [neck, bend] = [toY - way * 7, (fromY + toY) / 2];
  pen.beginPath();
  pen.moveTo(fromX, fromY);
  pen.bezierCurveTo(fromX, bend, toX, bend, toX, neck);
  pen.stroke();
  pen.beginPath();
  pen.arc(fromX, fromY, 2, 0, 2 * Math.PI);
  pen.moveTo(toX, toY);
  pen.lineTo(toX - 3.5, neck);
  pen.lineTo(toX + 3.5, neck);
  pen.fill();
}

/** Veils what lies outside the window, and draws its edges. */
function paintWindow({ pen, inks, width, height, x }: Frame, window: Stretch) {
  const clamp = (value: number) => Math.min(Math.max(x(value), GUTTER), width);
  const [left, right] = [clamp(window.from), clamp(window.to)];
  pen.save();
  pen.fillStyle = inks.faint;
  pen.globalAlpha = 0.2;
  pen.fillRect(GUTTER, RULER, left - GUTTER, height);
  pen.fillRect(right, RULER, width - right, height);
  pen.globalAlpha = 1;
  pen.fillStyle = inks.alert;
  for (const edge of [left, right])
    if (edge > GUTTER + 1 && edge < width - 1) pen.fillRect(Math.round(edge) - 1, RULER, 2, height);
  if (left > GUTTER + 1 || right < width - 1) pen.fillRect(left, RULER - 3, right - left, 3);
  pen.restore();
}

function paintUnderline(
  { pen, inks, x, y, width, rowHeight }: Frame,
  { lane, start, end }: Extent,
) {
  const left = Math.max(x(start), GUTTER);
  pen.fillStyle = inks.bad;
  pen.fillRect(left, y(lane) + rowHeight - 3, Math.max(Math.min(x(end), width) - left, 1), 2);
}

/** Brackets the stretch in the ruler, and draws its edges through all lanes. */
function paintMark({ pen, inks, width, height, x }: Frame, mark: Stretch) {
  const [left, right] = [Math.max(x(mark.from), GUTTER), Math.min(x(mark.to), width - 1)];
  if (left > right) return;
  pen.fillStyle = inks.accent;
  for (const edge of [left, right]) pen.fillRect(Math.round(edge), RULER - 4, 1.5, height);
  pen.fillRect(left, RULER - 4, right - left, 4);
  pen.globalAlpha = 0.08;
  pen.fillRect(left, RULER, right - left, height);
  pen.globalAlpha = 1;
}

export function Tracks<S extends Span>({
  laneAt,
  spans,
  selected,
  window,
  mark,
  underlines = [],
  describe,
  onPick,
  ...strip
}: Props<S>) {
  const { stretch } = strip.axis;
  const visible = spans.filter(({ start, end }) => end >= stretch.from && start <= stretch.to);
  const paint = (frame: Frame) => {
    const { pen, inks, width } = frame;
    const { pinnedRows = 0, rowHeight } = strip;
    const edge = RULER + pinnedRows * rowHeight;
    const paintRows = (first: number, end: number, top: number) => {
      const isOwn = ({ lane }: Extent) => first <= lane && lane < end;
      clipped(
        frame,
        0,
        width,
        () => paintLanes({ ...frame, first, end }, laneAt, !frame.first),
        top,
      );
      clipped(
        frame,
        GUTTER,
        width,
        () => {
          for (const span of visible.filter(isOwn)) paintSpan(frame, span);
          for (const line of underlines.filter(isOwn)) paintUnderline(frame, line);
        },
        top,
      );
    };
    paintRows(0, pinnedRows, RULER);
    paintRows(frame.first + pinnedRows, frame.end, edge);
    pen.fillStyle = frame.first ? inks.faint : inks.rule;
    if (pinnedRows) pen.fillRect(0, edge, width, 1);
    const isSeen = (lane: number) => lane < pinnedRows || frame.y(lane) + rowHeight / 2 > edge;
    clipped(frame, GUTTER, width, () => {
      const caused = visible.filter(
        ({ lane, cause }) => cause && isSeen(lane) && isSeen(cause.lane),
      );
      pen.strokeStyle = pen.fillStyle = inks.text;
      pen.globalAlpha = 0.35;
      if (caused.length <= MOST_ARROWS) for (const span of caused) paintArrow(frame, span);
      if (!selected || selected.end < stretch.from || !isSeen(selected.lane)) return;
      pen.globalAlpha = 1;
      pen.lineWidth = 2;
      pen.strokeRect(...boxOf(frame, selected));
      pen.lineWidth = 1.5;
      paintArrow(frame, selected);
    });
    if (window) paintWindow(frame, window);
    if (mark) paintMark(frame, mark);
  };
  const spanAt = ({ row, value, reach }: Point) => {
    const near = (by: number) => (s: S) =>
      s.lane === row && s.start - by <= value && value <= s.end + by;
    return visible.find(near(0)) ?? visible.find(near(reach));
  };
  return (
    <Strip
      {...strip}
      paint={paint}
      describe={(point) => {
        const span = spanAt(point);
        return span && describe(span);
      }}
      onPick={(point) => onPick(spanAt(point))}
      onOpen={(point) => {
        const span = spanAt(point);
        if (span) strip.axis.move(() => zoomed({ from: span.start, to: span.end }, 1.5));
      }}
    />
  );
}
