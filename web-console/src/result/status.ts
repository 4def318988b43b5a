import { count, percent, plural } from "../common/quantities";
import { isOverfull, type RunState } from "../run/state";
import type { Stats } from "../stream/client";

export interface Status {
  label: string;
  tone: "neutral" | "unsure" | "sure" | "live" | "bad";
  detail: string;
}

/** Says how far the rows on screen can be trusted. */
export function status(state: RunState): Status {
  if (isOverfull(state)) {
    const total = state.stats ? ` of ${count(state.stats.totalRows)}` : "";
    const detail = `Only the first ${plural(state.rows.length, "row")}${total} are shown.`;
    return { label: "Cut short", tone: "unsure", detail };
  }
  if (state.interrupted) {
    const detail = "Out of date until the server is back.";
    return { label: "Reconnecting", tone: "unsure", detail };
  }
  switch (state.phase) {
    case "idle":
    case "running":
      return { label: "Running", tone: "neutral", detail: `${percent(state.progress)} read.` };
    case "partial":
      return {
        label: state.estimates ? "Estimate" : "Partial",
        tone: "unsure",
        detail: unfinished(state),
      };
    case "live":
      return { label: "Live", tone: "live", detail: `${finished(state)} Follows every change.` };
    case "stopped":
      return state.stats
        ? { label: "Stopped", tone: "neutral", detail: `${finished(state)} No longer live.` }
        : { label: "Stopped", tone: "unsure", detail: unfinished(state) };
    case "done":
      return {
        label: state.fields.length > 0 ? "Exact" : "Done",
        tone: "sure",
        detail: finished(state),
      };
    case "error":
      return { label: "Failed", tone: "bad", detail: "" };
  }
}

/** From the share of splits read, so it is near and not exact. */
export function rowsPerSecond(planned: Stats, progress: number, elapsedMs: number): number {
  const rows = planned.plan.reduce((sum, { scan }) => sum + (scan?.rows ?? 0), 0);
  return (1000 * rows * progress) / Math.max(elapsedMs, 1);
}

function unfinished({ source, rows, cut, progress, estimates }: RunState): string {
  switch (source) {
    case "none":
      return "No rows had arrived.";
    case "partial":
      return [
        `Not final: from ${percent(progress)} of the data.`,
        estimates ? "≈ marks an estimate, ± its 95% bound." : "Values are those so far.",
        ...(cut ? [`Only ${plural(rows.length, "row")} are shown.`] : []),
      ].join(" ");
    case "final":
      return `Not the whole result: the first ${plural(rows.length, "row")}.`;
  }
}

function finished({ stats, fields, rows }: RunState): string {
  if (typeof stats?.affectedRows === "number") {
    return `${plural(stats.affectedRows, "row")} affected.`;
  }
  return fields.length === 0 ? "The statement finished." : `${plural(rows.length, "row")}.`;
}
