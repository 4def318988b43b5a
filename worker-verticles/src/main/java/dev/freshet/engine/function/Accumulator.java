package dev.freshet.engine.function;

import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Vector;
import java.util.List;

/// The state of one aggregate for every group, in columns indexed by group.
///
/// State leaves as one ordinary vector, a STRUCT if it has parts, and another accumulator of the
/// same [Aggregation] can merge it in any order. Reading state or results changes nothing. A group
/// that was never given a row reads as the aggregate of no rows.
public interface Accumulator {
  /// Adds a batch of rows. The vectors are on loan.
  void add(Groups groups, List<Vector> inputs, Allocator allocator);

  /// Adds a batch of another accumulator's [#state]. The vector is on loan.
  void merge(Groups groups, Vector state, Allocator allocator);

  /// The state of the groups from `from` up to `to`.
  Vector state(int from, int to, Allocator allocator);

  /// The value of the groups from `from` up to `to`. Only here may an overflow be raised.
  Vector result(int from, int to, Allocator allocator);

  /// The heap held. Called once a batch, so it must be cheap.
  long retainedBytes();

  /// Whether the same inputs give both the same state, as they do SUM and AVG.
  default boolean hasStateOf(Accumulator other) {
    return false;
  }
}
