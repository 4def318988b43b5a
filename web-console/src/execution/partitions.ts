import { count } from "../common/quantities";
import type { Stats } from "../stream/client";

/** Such as `1 of 365`, over the scans that have partitions to choose among. */
export function partitionsRead({ plan }: Stats): string | undefined {
  const scans = plan.flatMap(({ scan }) => (scan && scan.partitionsTotal > 1 ? [scan] : []));
  const read = scans.reduce((sum, scan) => sum + scan.partitionsScanned, 0);
  const total = scans.reduce((sum, scan) => sum + scan.partitionsTotal, 0);
  return total === 0 ? undefined : `${count(read)} of ${count(total)}`;
}
