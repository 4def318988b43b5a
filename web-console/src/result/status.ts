import { isOverfull, type RunState } from "../run/state";
import { percent, rowCount } from "./quantities";

export interface Status {
  label: string;
  detail: string;
}

/** Says how far the rows on screen can be trusted. */
export function status(state: RunState): Status {
  switch (state.phase) {
    case "idle":
      return { label: "Ready", detail: "" };
    case "running":
      return { label: "Running", detail: `${percent(state.progress)} of the data read.` };
    case "partial":
      return { label: "Partial", detail: unfinished(state) };
    case "stopped":
      return isOverfull(state)
        ? {
            label: "Cut short",
            detail: `The console holds only the first ${rowCount(state.rows.length)}. Use freshet query for the whole result.`,
          }
        : { label: "Stopped", detail: unfinished(state) };
    case "done":
      return isOverfull(state)
        ? {
            label: "Cut short",
            detail: `The console holds only the first ${rowCount(state.rows.length)} of ${rowCount(state.stats?.totalRows ?? 0)}.`,
          }
        : { label: "Exact", detail: finished(state) };
    case "error":
      return { label: "Failed", detail: "" };
  }
}

function unfinished({ source, rows, cut, progress }: RunState): string {
  switch (source) {
    case "none":
      return "No rows had arrived.";
    case "partial":
      return `Not the final answer: ${cut ? "only " : ""}${rowCount(rows.length)}${cut ? " of a longer partial" : ""}, from ${percent(progress)} of the data.`;
    case "final":
      return `Not the whole result: the first ${rowCount(rows.length)}.`;
  }
}

function finished({ stats, fields, rows }: RunState): string {
  if (typeof stats?.affectedRows === "number") {
    return `${rowCount(stats.affectedRows)} affected.`;
  }
  return fields.length === 0 ? "The statement finished." : `${rowCount(rows.length)}.`;
}
