package dev.freshet.server.mixer;

import dev.freshet.shard.Report.LaneStats;
import java.util.Map;
import java.util.TreeMap;

/// What one stage did, summed over its lanes.
///
/// @param splitsByNode how many splits each node read, by its id
/// @param shuffleBytes what it sent to exchanges that go by hash
public record StageStats(
    int stage,
    long rowsScanned,
    long bytesRead,
    long rowsOut,
    long shuffleBytes,
    Map<String, Long> splitsByNode) {
  StageStats plus(String node, LaneStats lane) {
    Map<String, Long> splits = new TreeMap<>(splitsByNode);
    if (lane.splits() > 0) {
      splits.merge(node, lane.splits(), Long::sum);
    }
    return new StageStats(
        stage,
        rowsScanned + lane.rowsScanned(),
        bytesRead + lane.bytesRead(),
        rowsOut + lane.rowsOut(),
        shuffleBytes + lane.shuffleBytes(),
        splits);
  }
}
