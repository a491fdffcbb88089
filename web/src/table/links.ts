/** What a click on a row selects, and whether it is selected now. */
import { kernelOf, textOf } from "../api/report";
import type { Row, Table } from "../api/types";
import { toKernel, toStretch, type Selection } from "../state/selection";

export interface Link {
  change: Selection;
  isSelected: boolean;
  /** A picture marks it too, so the page does not scroll from there to its row. */
  isPictured?: boolean;
}

export type Linker = (row: Row, table: Table) => Link | undefined;

/**
 * Only the catalog's metrics have a key with a dot; the measures of rules have none. The rows of
 * a table by channel share theirs, so they go by id.
 */
export const metricLinks =
  (now: Selection): Linker =>
  ({ id, key }, { rows }) => {
    if (typeof key !== "string" || !key.includes(".")) return undefined;
    const metric = rows[0]?.key === rows[1]?.key && /^\d/.test(id) ? id : key;
    return { change: { metric }, isSelected: now.metric === metric };
  };

export const kernelLinks =
  (now: Selection): Linker =>
  (row, table) => {
    const kernel = kernelOf(row);
    if (!kernel) return undefined;
    if (table.id === "shapes") {
      const shape = textOf(row.index);
      // Under a dispatch or a project's filter, shapes are numbered among what that leaves.
      const isRenumbered = ["dispatch", "gpu", "torch_operator", "triton_operator"].some(
        (name) => table.source?.parameters[name],
      );
      if (!isRenumbered)
        return { change: { ...toKernel(kernel), shape }, isSelected: now.shape === shape };
    }
    return { change: toKernel(kernel), isSelected: now.kernel === kernel };
  };

const instructionLinks: Linker = ({ instruction_id: id }) =>
  id == null ? undefined : { change: { view: "code", instruction: textOf(id) }, isSelected: false };

const gapLinks =
  (now: Selection): Linker =>
  ({ start, time, slice_id: slice }, { id }) => {
    if (id !== "gaps") return undefined;
    const change = toStretch({ from: Number(start), to: Number(start) + Number(time) });
    return { change: { ...change, slice: textOf(slice) }, isSelected: now.mark === change.mark };
  };

export const usualLinks =
  (now: Selection): Linker =>
  (row, table) =>
    metricLinks(now)(row, table) ??
    kernelLinks(now)(row, table) ??
    instructionLinks(row, table) ??
    gapLinks(now)(row, table);
