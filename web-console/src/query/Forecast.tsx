import { CircleAlert, CircleCheck, TriangleAlert } from "lucide-preact";
import { size } from "../common/quantities";
import { partitionsRead } from "../execution/partitions";
import type { DryRun } from "../run/useDryRun";

/** What running the text would do, before it is run. */
export function Forecast({ dryRun: { stats, failure } }: { dryRun: DryRun }) {
  if (failure) {
    return (
      <p class="forecast" data-tone="bad" title={failure.message}>
        <CircleAlert /> <span>{failure.message}</span>
      </p>
    );
  }
  if (!stats) {
    return <p class="forecast" />;
  }
  const partitions = partitionsRead(stats);
  const missed = stats.plan.flatMap(({ scan }) =>
    scan && scan.partitionsTotal > 1 && scan.partitionsScanned === scan.partitionsTotal
      ? scan.unpruned
      : [],
  )[0];
  const text = [
    stats.partitionsTotal === 0 ? "Reads no table" : `Will read ${size(stats.bytesProcessed)}`,
    partitions ? `, ${partitions} partitions` : "",
    missed ? `. A filter cannot prune: ${missed.reason}` : "",
  ].join("");
  return (
    <p class="forecast" data-tone={missed ? "unsure" : "sure"} title={text}>
      {missed ? <TriangleAlert /> : <CircleCheck />} <span>{text}</span>
    </p>
  );
}
