import { useEffect, useRef, useState } from "preact/hooks";
import type { Query, RunningQuery, StreamClient } from "../stream/client";
import { startRun } from "./startRun";
import { IDLE, type RunState } from "./state";

export interface Runner {
  state: RunState;
  /** Starts a query, cancelling the one before if it still runs. */
  run: (query: Query) => void;
  stop: () => void;
}

/** The latest run of one editor. */
export function useRun(client: StreamClient): Runner {
  const [state, setState] = useState(IDLE);
  const running = useRef<RunningQuery | undefined>(undefined);
  const latest = useRef(0);

  const stop = () => running.current?.cancel();
  const run = (query: Query) => {
    const number = ++latest.current;
    stop();
    running.current = startRun(client, query, (next) => {
      if (number === latest.current) {
        setState(next);
      }
    });
  };
  useEffect(() => stop, []);
  return { state, run, stop };
}
