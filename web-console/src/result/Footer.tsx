import { useEffect, useState } from "preact/hooks";
import { compact, count, duration, percent, size } from "../common/quantities";
import { partitionsRead } from "../execution/partitions";
import { isWorking } from "../run/state";
import type { Run } from "../run/useRun";
import { rowsPerSecond } from "./status";

const TICK_MS = 100;

/** A run's pace while it works, and its cost once it has an answer. */
export function Footer({ run }: { run: Run }) {
  const working = isWorking(run.state);
  const [, setTick] = useState(0);
  useEffect(() => {
    const timer = working ? setInterval(() => setTick(Date.now()), TICK_MS) : undefined;
    return () => clearInterval(timer);
  }, [working]);

  return (
    <footer role="group" aria-label="Statistics">
      {figures(run, working ? Date.now() : run.updatedAt).map(([figure, name]) => (
        <span key={name}>
          <b>{figure}</b> {name}
        </span>
      ))}
    </footer>
  );
}

function figures({ state, query, planned, startedAt, updatedAt }: Run, now: number): string[][] {
  const { stats, progress } = state;
  if (!stats) {
    const pace = planned ? rowsPerSecond(planned, progress, updatedAt - startedAt) : 0;
    return [
      [duration(now - startedAt), "elapsed"],
      [percent(progress), "read"],
      ...(pace > 0 ? [[`≈ ${compact(pace)}`, "rows a second"]] : []),
    ];
  }
  const partitions = partitionsRead(stats);
  return [
    ...(query.live ? [[new Date(updatedAt).toLocaleTimeString(), "last answer"]] : []),
    [duration(stats.elapsedMs), "elapsed"],
    [count(stats.rowsScanned), "rows scanned"],
    [compact((1000 * stats.rowsScanned) / Math.max(stats.elapsedMs, 1)), "rows a second"],
    ...(partitions ? [[partitions, "partitions"]] : []),
    [size(stats.bytesProcessed), "processed"],
  ];
}
