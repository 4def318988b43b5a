import { useEffect, useRef, useState } from "preact/hooks";
import { ask, client } from "../server/socket";
import type { Query, RunningQuery, Stats } from "../stream/client";
import { startRun } from "./startRun";
import { isActive, STARTED, type RunState } from "./state";

export interface Run {
  number: number;
  query: Query;
  state: RunState;
  /** From a dry run made beside it, since the run itself gives its plan only at its end. */
  planned?: Stats;
  startedAt: number;
  /** When its rows or progress last changed. */
  updatedAt: number;
}

export interface Runner {
  run: Run | undefined;
  /** Starts a query, cancelling the one before if it still runs. */
  start: (query: Query) => void;
  stop: () => void;
}

/** The latest run of one editor. `onChangedData` hears of the end of anything but a SELECT. */
export function useRun(onChangedData: () => void): Runner {
  const [run, setRun] = useState<Run | undefined>(undefined);
  const running = useRef<RunningQuery | undefined>(undefined);
  const latest = useRef(0);

  const stop = () => running.current?.cancel();
  const start = (query: Query) => {
    const number = ++latest.current;
    const update = (change: (run: Run) => Partial<Run>) =>
      setRun((run) => (run?.number === number ? { ...run, ...change(run) } : run));
    stop();
    setRun({ number, query, state: STARTED, startedAt: Date.now(), updatedAt: Date.now() });
    let statementType: string | undefined;
    ask({ ...query, live: false, dryRun: true }).then(
      ({ stats }) => {
        statementType = stats.statementType;
        update(() => ({ planned: stats }));
      },
      () => {}, // The run reports the same failure.
    );
    running.current = startRun(client, query, (state) => {
      update((before) => {
        const moved = state.rows !== before.state.rows || state.progress !== before.state.progress;
        return moved ? { state, updatedAt: Date.now() } : { state };
      });
      if (!isActive(state) && (state.stats?.statementType ?? statementType) !== "SELECT") {
        onChangedData();
      }
    });
  };
  useEffect(() => stop, []);
  return { run, start, stop };
}
