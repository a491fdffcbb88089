import type { Capture, Report } from "../api/types";
import type { Selection } from "../state/selection";

/** What every view is given. */
export interface ViewProps {
  capture: Capture;
  /** The report on all of the capture, with no filter. */
  overview: Report;
  now: Selection;
}
