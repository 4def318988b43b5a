import type { Estimates, Failure, Field, Frame, Row, Stats } from "../stream/client";

/** The most rows that the browser holds for one result. */
export const MAX_ROWS = 100_000;

export type Phase = "idle" | "running" | "partial" | "live" | "done" | "stopped" | "error";

/** What is known about one run of a query. */
export interface RunState {
  phase: Phase;
  fields: readonly Field[];
  rows: readonly Row[];
  /** Those of a partial's cells. */
  estimates?: Estimates;
  /** A partial answers over the data read so far; final rows are a prefix of the exact result. */
  source: "none" | "partial" | "final";
  /** Whether the source has more rows than `rows` holds. */
  cut: boolean;
  progress: number;
  /** Present once `rows` is a whole answer. */
  stats?: Stats;
  failure?: Failure;
  /** A live query's next answer, which is kept off the screen until it is whole. */
  incoming?: RunState;
  /** Whether a live query waits for the socket to come back. */
  interrupted?: boolean;
}

export const IDLE: RunState = {
  phase: "idle",
  fields: [],
  rows: [],
  source: "none",
  cut: false,
  progress: 0,
};

export const STARTED: RunState = { ...IDLE, phase: "running" };

/** Whether the first answer is still on its way. */
export function isWorking({ phase }: RunState): boolean {
  return phase === "running" || phase === "partial";
}

export function isActive(state: RunState): boolean {
  return isWorking(state) || state.phase === "live";
}

/** Whether the exact result has outgrown `MAX_ROWS`. */
export function isOverfull({ source, cut }: RunState): boolean {
  return source === "final" && cut;
}

/** Whether `rows` is all of an exact answer. */
export function isWhole({ stats, cut }: RunState): boolean {
  return stats !== undefined && !cut;
}

export function reduce(state: RunState, frame: Frame): RunState {
  if (state.phase === "live" && frame.type !== "error") {
    return nextRound(state, frame);
  }
  switch (frame.type) {
    case "schema":
      return { ...STARTED, fields: frame.fields };
    case "progress":
      return { ...state, progress: frame.progress };
    case "partial": {
      const { rows, estimates, progress, truncated: cut } = frame;
      return { ...state, phase: "partial", source: "partial", rows, estimates, progress, cut };
    }
    case "rows":
      return { ...withFinalRows(state, frame.rows), phase: "partial" };
    case "done": {
      // An empty result has no rows frame, and must still replace the last partial.
      const phase = frame.round === undefined ? "done" : "live";
      return { ...withFinalRows(state, []), phase, progress: 1, stats: frame.stats };
    }
    case "interrupted":
      return { ...state, interrupted: true };
    case "error":
      return frame.reason === "stopped"
        ? { ...state, phase: "stopped", incoming: undefined, interrupted: false }
        : { ...IDLE, phase: "error", failure: frame };
    default:
      // A newer server may send frames that this page does not know.
      return state;
  }
}

function nextRound(state: RunState, frame: Frame): RunState {
  if (frame.type === "interrupted") {
    return { ...state, interrupted: true, incoming: undefined };
  }
  const incoming = reduce(state.incoming ?? { ...STARTED, fields: state.fields }, frame);
  return incoming.phase === "live" || isOverfull(incoming) ? incoming : { ...state, incoming };
}

function withFinalRows(state: RunState, added: readonly Row[]): RunState {
  const held = state.source === "final" ? state.rows : [];
  const room = MAX_ROWS - held.length;
  const cut = isOverfull(state) || added.length > room;
  const rows = held.concat(added.slice(0, room));
  return { ...state, source: "final", rows, estimates: undefined, cut };
}
