import type { Failure, Field, Frame, Row, Stats } from "../stream/client";

/** The most rows that the browser holds for one result. */
export const MAX_ROWS = 100_000;

export type Phase = "idle" | "running" | "partial" | "done" | "stopped" | "error";

/** What is known about one run of a query. */
export interface RunState {
  phase: Phase;
  sql: string;
  fields: readonly Field[];
  rows: readonly Row[];
  /** A partial answers over the data read so far; final rows are a prefix of the exact result. */
  source: "none" | "partial" | "final";
  /** Whether the source has more rows than `rows` holds. */
  cut: boolean;
  progress: number;
  stats?: Stats;
  failure?: Failure;
}

export const IDLE: RunState = {
  phase: "idle",
  sql: "",
  fields: [],
  rows: [],
  source: "none",
  cut: false,
  progress: 0,
};

export function started(sql: string): RunState {
  return { ...IDLE, phase: "running", sql };
}

export function isActive({ phase }: RunState): boolean {
  return phase === "running" || phase === "partial";
}

/** Whether the exact result has outgrown `MAX_ROWS`. */
export function isOverfull({ source, cut }: RunState): boolean {
  return source === "final" && cut;
}

export function reduce(state: RunState, frame: Frame): RunState {
  switch (frame.type) {
    case "schema":
      return { ...started(state.sql), fields: frame.fields };
    case "progress":
      return { ...state, progress: frame.progress };
    case "partial": {
      const { rows, progress, truncated } = frame;
      return { ...state, phase: "partial", source: "partial", rows, progress, cut: truncated };
    }
    case "rows":
      return { ...withFinalRows(state, frame.rows), phase: "partial" };
    case "done":
      // An empty result has no rows frame, and must still replace the last partial.
      return { ...withFinalRows(state, []), phase: "done", progress: 1, stats: frame.stats };
    case "error":
      return frame.reason === "stopped"
        ? { ...state, phase: "stopped" }
        : { ...IDLE, phase: "error", sql: state.sql, failure: frame };
    default:
      // A newer server may send frames that this page does not know.
      return state;
  }
}

function withFinalRows(state: RunState, added: readonly Row[]): RunState {
  const held = state.source === "final" ? state.rows : [];
  const room = MAX_ROWS - held.length;
  const cut = isOverfull(state) || added.length > room;
  return { ...state, source: "final", rows: held.concat(added.slice(0, room)), cut };
}
