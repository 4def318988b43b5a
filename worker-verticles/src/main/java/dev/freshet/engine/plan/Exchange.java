package dev.freshet.engine.plan;

import java.util.List;

/// A stream of batches from one or more stages to one other stage, which reads it as its source or
/// as a join's build side.
///
/// @param keys the positions that [Distribution#HASH] and [Distribution#RANGE] go by
/// @param buffered whether the receiver takes batches in before it needs them. A stage that feeds
///   several exchanges needs this, or one reader that waits for another would stop them both.
public record Exchange(int id, Distribution distribution, List<Integer> keys, boolean buffered) {
  public Exchange {
    keys = List.copyOf(keys);
  }

  /// Which of the reading stage's lanes gets a row.
  public enum Distribution {
    /// Any one, on the sender's node if possible. From one lane to one lane, order is kept.
    ANY,
    /// The one that all rows with equal keys go to. Two exchanges agree on that lane's node.
    HASH,
    /// The one as far along the lanes as the row's one key, a FLOAT64, is from 0 to 1.
    RANGE,
    /// The only one, which reads each sending lane to its end before the next.
    ORDERED,
    /// Every node's. Only for a build side.
    BROADCAST
  }
}
