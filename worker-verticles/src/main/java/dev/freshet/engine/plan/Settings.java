package dev.freshet.engine.plan;

/// How one query is run. None of these changes its answer.
///
/// @param fanIn the most shards whose partial aggregates one mixer merges
/// @param exchangeCredit the parcels that a lane may have on their way to one receiver
/// @param memoryBytes the most that the query may keep on each node, within that node's own budget
/// @param alwaysSpill whether whatever can spill does, as if memory had run out
public record Settings(
    Joins joins, int fanIn, int exchangeCredit, long memoryBytes, boolean alwaysSpill) {
  public static final Settings DEFAULT = new Settings(Joins.AUTO, 16, 16, Long.MAX_VALUE, false);

  /// How a join's build side reaches the shards.
  public enum Joins {
    /// Whichever moves fewer bytes.
    AUTO,
    BROADCAST,
    SHUFFLE
  }
}
