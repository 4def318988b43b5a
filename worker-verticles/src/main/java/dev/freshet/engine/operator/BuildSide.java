package dev.freshet.engine.operator;

import dev.freshet.engine.hash.JoinTable;
import dev.freshet.engine.plan.JoinKind;
import java.util.concurrent.atomic.AtomicInteger;

/// What the lanes of one node share for a join: the table, and which of its rows found a match.
public final class BuildSide {
  private final JoinTable table;
  private final boolean[] matched;
  private final AtomicInteger probingLanes;

  public BuildSide(JoinTable table, JoinKind kind, int lanes) {
    this.table = table;
    this.matched = new boolean[kind.emitsBuildRows() ? table.rows().size() : 0];
    this.probingLanes = new AtomicInteger(lanes);
  }

  JoinTable table() {
    return table;
  }

  /// Lanes set these with no lock, as all write the same value. [#finishLane] publishes them.
  boolean[] matched() {
    return matched;
  }

  /// Returns true to the last lane to finish, which may then read [#matched].
  boolean finishLane() {
    return probingLanes.decrementAndGet() == 0;
  }

  public long retainedBytes() {
    return table.retainedBytes() + matched.length;
  }
}
