package dev.freshet.server.mixer;

import dev.freshet.shard.LaneStats;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;

/// What one stage did. Counts and the first four times are sums over its lanes.
///
/// @param rowsIn the rows that its source gave, after a scan's filters
/// @param shuffleBytes what it sent to exchanges that go by hash or range
/// @param slowestShardMs the most that one node's lanes spent reading, computing and writing
/// @param splitsByNode how many splits each node read, by its id
public record StageStats(
    int stage,
    long rowsScanned,
    long bytesRead,
    long rowsIn,
    long rowsOut,
    long shuffleBytes,
    long spillBytes,
    double waitMs,
    double readMs,
    double computeMs,
    double writeMs,
    double slowestShardMs,
    double averageShardMs,
    Map<String, Long> splitsByNode) {

  /// Sums the lanes of one stage, given by node.
  static StageStats of(int stage, Map<String, List<LaneStats>> lanesByNode) {
    List<LaneStats> lanes = lanesByNode.values().stream().flatMap(List::stream).toList();
    ToLongFunction<LaneStats> busy =
        lane -> lane.readNanos() + lane.computeNanos() + lane.writeNanos();
    Map<String, Long> splits = new TreeMap<>();
    lanesByNode.forEach((node, own) -> splits.put(node, sum(own, lane -> lane.scanned().splits())));
    splits.values().removeIf(count -> count == 0);
    return new StageStats(
        stage,
        sum(lanes, lane -> lane.scanned().rows()),
        sum(lanes, lane -> lane.scanned().bytes()),
        sum(lanes, LaneStats::rowsIn),
        sum(lanes, LaneStats::rowsOut),
        sum(lanes, LaneStats::shuffleBytes),
        sum(lanes, LaneStats::spillBytes),
        millis(sum(lanes, LaneStats::waitNanos)),
        millis(sum(lanes, LaneStats::readNanos)),
        millis(sum(lanes, LaneStats::computeNanos)),
        millis(sum(lanes, LaneStats::writeNanos)),
        millis(lanesByNode.values().stream().mapToLong(own -> sum(own, busy)).max().orElse(0)),
        millis(sum(lanes, busy) / Math.max(lanesByNode.size(), 1)),
        splits);
  }

  private static long sum(List<LaneStats> lanes, ToLongFunction<LaneStats> figure) {
    return lanes.stream().mapToLong(figure).sum();
  }

  private static double millis(long nanos) {
    return (double) TimeUnit.NANOSECONDS.toMicros(nanos) / 1000;
  }
}
