package dev.freshet.cluster.exchange;

import java.util.List;

/// Which of an outbox's receivers get a row.
public sealed interface Routing {
  /// One of them: whichever has the most credit.
  record Any() implements Routing {}

  record All() implements Routing {}

  /// The one that the hash of the columns at `keys` picks: first a node, then one of its lanes.
  record Hash(List<Integer> keys) implements Routing {}
}
