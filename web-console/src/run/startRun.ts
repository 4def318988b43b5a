import type { Query, RunningQuery, StreamClient } from "../stream/client";
import { isOverfull, reduce, STARTED, type RunState } from "./state";

/** How many `rows` frames may be on their way at once. */
const CREDIT_FRAMES = 4;
const PARTIAL_INTERVAL_MS = 50;

/** Runs a query and reports each state. It takes rows until the browser is full, then cancels. */
export function startRun(
  client: StreamClient,
  query: Query,
  onState: (state: RunState) => void,
): RunningQuery {
  let state = STARTED;
  onState(state);
  const paced = { ...query, credit: CREDIT_FRAMES, partialIntervalMs: PARTIAL_INTERVAL_MS };
  const running = client.query(paced, (frame) => {
    const wasOverfull = isOverfull(state);
    state = reduce(state, frame);
    if (frame.type === "rows" && !wasOverfull) {
      if (isOverfull(state)) {
        running.cancel();
      } else {
        running.grant(1);
      }
    }
    onState(state);
  });
  return running;
}
