package dev.freshet.shard;

/// What one lane did.
///
/// @param rowsIn the rows that its source gave, after a scan's filters
public record LaneStats(
    int stage,
    Scanned scanned,
    long rowsIn,
    long rowsOut,
    long shuffleBytes,
    long spillBytes,
    long waitNanos,
    long readNanos,
    long computeNanos,
    long writeNanos) {
  /// What it read of the store.
  public record Scanned(long splits, long rows, long bytes) {
    public static final Scanned NOTHING = new Scanned(0, 0, 0);
  }
}
