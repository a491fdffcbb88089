/** One shape of an operator: what it computes, how far it is from the peak, and where it runs. */
import { query, sqlText } from "../../api/client";
import { numberOf, rowsOf, textOf } from "../../api/report";
import type { Row } from "../../api/types";
import { useAnswer } from "../../api/useAnswer";
import { Bar } from "../../parts/Bar";
import { Facts } from "../../parts/Facts";
import { To } from "../../parts/To";
import { spellAmount, spellMeasure, spellShort } from "../../spell";
import { toSlice, windowOf } from "../../state/selection";
import type { ViewProps } from "../view";
import { literally, toEdits } from "../whatif/edits";
import { hasPlace } from "./ShapePlot";

/** The shape's longest kernel; or, where it only copies, its call with most GPU time. */
const longestWorkOf = ({ operator, shapes }: Row) =>
  `WITH own AS (SELECT id, gpu_ns FROM operators
      WHERE name = ${sqlText(textOf(operator))} AND shapes = ${sqlText(textOf(shapes))})
    SELECT coalesce(
      (SELECT slice_id FROM dispatches WHERE in_window AND operator_id IN (SELECT id FROM own)
        ORDER BY duration_ns DESC),
      (SELECT id FROM own ORDER BY gpu_ns DESC)) AS slice_id`;

function factsOf(shape: Row): [string, string][] {
  const measures = [
    ["Calls", shape.count, ""],
    ["GPU time", shape.sum, "ns"],
    ["If well tuned", shape.realistic, "ns"],
    ["Compute", shape.tflops, "TFLOP/s"],
    ["Memory", shape.tb_per_s, "TB/s"],
    ["Bytes a call", shape.partial ? null : shape.bytes, "B"],
  ] as const;
  const facts: [string, string][] = [
    ["Sizes", [shape.sizes, shape.precision].filter(Boolean).join(", ")],
    ...measures.map(([name, value, unit]): [string, string] => [
      name,
      typeof value === "number" ? spellMeasure(value, unit) : "",
    ]),
    [
      "Work a call",
      shape.flops == null ? "" : `${spellShort(Number(shape.flops)).replace(/[A-Z]?$/, " $&")}FLOP`,
    ],
  ];
  return facts.filter(([, value]) => value);
}

export function ShapeCard({ capture, now, views, shape }: ViewProps & { shape: Row }) {
  const longest = useAnswer(query(capture.id, longestWorkOf(shape), 1, { ...windowOf(now) }));
  const slice = longest.isLoading ? null : rowsOf(longest.data)[0]?.slice_id;
  const percent = numberOf(shape.peak_pct);
  const operator = textOf(shape.operator);
  return (
    <aside class="card shape" aria-label="Selected operator" aria-busy={longest.isLoading}>
      <h3>
        <code>{operator}</code>
      </h3>
      {percent !== null && (
        <>
          <p>
            <b>{spellAmount(percent)}%</b> of the {textOf(shape.bound)} peak
          </p>
          <Bar percent={percent} />
        </>
      )}
      {!hasPlace(shape) && <p class="faint">It has no dot, which needs both FLOPs and bytes.</p>}
      <Facts facts={factsOf(shape)} />
      {shape.kernel != null && (
        <code class="faint clipped" title={textOf(shape.kernel)}>
          Kernel: {shape.kernel}
        </code>
      )}
      <div class="buttons">
        {slice != null && (
          <To class="button" change={toSlice(textOf(slice))}>
            On the timeline
          </To>
        )}
        {views.some(({ id }) => id === "whatif") && (
          <To
            class="button"
            title={`All of ${operator} in half the time`}
            change={toEdits([["scale", `${literally(operator)}=0.5`]])}
          >
            If twice as fast
          </To>
        )}
      </div>
    </aside>
  );
}
