import type { Stats } from "../stream/client";
import { count, duration, size } from "./quantities";

export function Statistics({ stats }: { stats: Stats }) {
  const figures = {
    Elapsed: duration(stats.elapsedMs),
    "Rows scanned": count(stats.rowsScanned),
    Partitions: `${count(stats.partitionsScanned)} of ${count(stats.partitionsTotal)}`,
    Processed: size(stats.bytesProcessed),
    Read: size(stats.bytesRead),
  };
  return (
    <div class="statistics" role="group" aria-label="Statistics">
      {Object.entries(figures).map(([name, figure]) => (
        <span key={name}>
          {name} <b>{figure}</b>
        </span>
      ))}
    </div>
  );
}
