package dev.freshet.cluster.exchange;

import java.util.List;

/// Which of an outbox's receivers get a row.
public sealed interface Routing {
  /// One of them: whichever has the most credit.
  record Any() implements Routing {}

  record All() implements Routing {}

  /// The one that the row's own values pick.
  sealed interface ByRow extends Routing {}

  /// By the hash of the columns at `keys`: first a node, then one of its lanes.
  record Hash(List<Integer> keys) implements ByRow {}

  /// By the FLOAT64 at `column`, from 0 for the first receiver to 1 for the last.
  record Range(int column) implements ByRow {}
}
