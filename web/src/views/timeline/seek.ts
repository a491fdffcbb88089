/** Finds a dispatch on the timeline, wherever it is. */
import { get, query, send, sqlText } from "../../api/client";
import { rowsOf } from "../../api/report";
import type { Report, Row } from "../../api/types";

export const MOST_LANES = 256;

/** A condition and an order on the table `dispatches`, in which `at` counts from the capture's start. */
export type Wanted = string;

export const withId = (id: string): Wanted => `id = ${sqlText(id)}`;

export function neighbour(kernel: string | undefined, at: number, way: 1 | -1): Wanted {
  const ofKernel = kernel ? `AND ${sqlText(kernel)} IN (kernel, family)` : "";
  return `at ${way > 0 ? ">" : "<"} ${at} ${ofKernel} ORDER BY at ${way > 0 ? "" : "DESC"}`;
}

/** Its row of the table `spans`. `origin` is the capture's start, on its own clock. */
export async function seek(id: number, origin: string, wanted: Wanted): Promise<Row | undefined> {
  const sql = `SELECT id AS number, start_ns - ${origin} AS at, duration_ns FROM dispatches WHERE ${wanted} LIMIT 1`;
  const [found] = rowsOf(await send<Report>(query(id, sql, 1)));
  if (found?.at == null) return undefined;
  const from = Number(found.at);
  for (let lane = 0, isMore = true; isMore; lane += MOST_LANES) {
    const view = await send<Report>(
      get("timeline", { id, from, to: from + 1, pixels: 1, lane, lanes: MOST_LANES }),
    );
    const span = rowsOf(view, "spans").find((row) => row.dispatch_id === found.number);
    if (span) return span;
    isMore = rowsOf(view, "lanes").length === MOST_LANES;
  }
  return undefined;
}
