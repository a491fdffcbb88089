/** Each GPU's memory over time, and what holds its peak. */
import { get } from "../api/client";
import { numberOf, rowsOf, textOf } from "../api/report";
import type { Row } from "../api/types";
import { useAnswer } from "../api/useAnswer";
import { Legend } from "../charts/Legend";
import { linear, Plot, type Area } from "../charts/Plot";
import { Await } from "../parts/Await";
import { spellAmount, spellMoment } from "../spell";
import { select, toStretch, windowOf } from "../state/selection";
import { OwnTables } from "./OwnTables";
import type { ViewProps } from "./view";

const MOST_ROWS = 100_000;
const MIB = 2 ** 20;
const LEVELS = { allocated: "var(--accent)", reserved: "var(--faint)" };

const mibOf = (row: Row, level: string) => Number(row[`${level}_bytes`] ?? NaN) / MIB;
const spellMib = (mib: number) => `${spellAmount(mib)} MiB`;

function Chart({ peak, samples }: { peak: Row; samples: Row[] }) {
  const times = samples.map(({ time }) => Number(time));
  const [from = 0, last = 0] = [times[0], times.at(-1)];
  const to = last + Math.max((last - from) / samples.length, 1);
  const levels = Object.keys(LEVELS).filter((level) =>
    samples.some((row) => mibOf(row, level) >= 0),
  );
  const most = Math.max(mibOf(peak, "peak"), mibOf(peak, "reserved") || 0);
  const draw = ({ x, y, top, bottom, left, right }: Area) => {
    const steps = (level: string) =>
      samples
        .flatMap((row, i) => {
          const mib = mibOf(row, level);
          return mib >= 0 ? `${x(Number(row.time))} ${y(mib)}H${x(times[i + 1] ?? to)}` : [];
        })
        .join("L");
    const [peakX, peakY] = [Math.max(x(numberOf(peak.time) ?? from), left), y(mibOf(peak, "peak"))];
    const isLate = peakX > (left + right) / 2;
    return (
      <>
        <path class="filled" d={`M${left} ${bottom}L${steps("allocated")}V${bottom}z`} />
        {levels.map((level) => (
          <path key={level} class={`level ${level}`} d={`M${steps(level)}`} />
        ))}
        <circle class="peak" cx={peakX} cy={peakY} r={4} />
        <text
          class={isLate ? "name bold end" : "name bold"}
          x={peakX + (isLate ? -8 : 8)}
          y={(peakY - y(most) < 20 ? y(most) : peakY) - 7}
        >
          Peak {spellMib(mibOf(peak, "peak"))}
        </text>
        {samples.map((row, i) => {
          const stretch = { from: Math.max(Number(row.time), 0), to: times[i + 1] ?? to };
          const figures = levels.map((level) => `${spellMib(mibOf(row, level))} ${level}`);
          return (
            <rect
              key={row.id}
              class="reading"
              x={x(stretch.from)}
              y={top}
              width={Math.max(x(stretch.to) - x(stretch.from), 1)}
              height={bottom - top}
              onClick={() => select(toStretch(stretch))}
            >
              <title>
                {[spellMoment(stretch.from, (to - from) / 1000, to), ...figures].join("\n")}
              </title>
            </rect>
          );
        })}
      </>
    );
  };
  const capacity = mibOf(peak, "capacity");
  return (
    <figure class="card chart">
      <figcaption>
        <h3>GPU {textOf(peak.device)}</h3>
        <span class="faint">
          {[
            peak.process != null && `Process ${textOf(peak.process)}`,
            capacity > 0 && `${spellMib(capacity)} in all`,
          ]
            .filter(Boolean)
            .join(" · ")}
        </span>
        <Legend palette={LEVELS} keys={levels} />
      </figcaption>
      <Plot
        label={`Memory of GPU ${textOf(peak.device)}`}
        height={Math.round(Math.min(Math.max(innerHeight * 0.42, 300), 480))}
        across={linear("Time from the trace's start", [from, to], (ns, step) =>
          spellMoment(ns, step, to),
        )}
        up={linear("MiB", [0, most * 1.12], spellAmount)}
      >
        {draw}
      </Plot>
    </figure>
  );
}

export function MemoryUse(props: ViewProps) {
  const { capture, now } = props;
  const answer = useAnswer(
    get("report", { id: capture.id, ...windowOf(now), only: "gpu_memory", limit: MOST_ROWS }),
  );
  return (
    <div class="sheet">
      <div class="toolbar">
        <h2>Memory over time</h2>
        <span class="faint">A click shows that moment on the timeline.</span>
      </div>
      <Await answer={answer}>
        {(report) => {
          const charts = rowsOf(report, "memory_peaks").flatMap((peak) => {
            const samples = rowsOf(report, "memory_over_time").filter(
              ({ device, process }) => device === peak.device && process === peak.process,
            );
            return samples.length ? <Chart key={peak.id} peak={peak} samples={samples} /> : [];
          });
          return charts.length ? (
            charts
          ) : (
            <p class="card empty">No memory is recorded in this window.</p>
          );
        }}
      </Await>
      <OwnTables {...props} ids={/^memory_(peaks|holders)$/} />
    </div>
  );
}
