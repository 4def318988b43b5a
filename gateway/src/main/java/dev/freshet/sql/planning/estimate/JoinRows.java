package dev.freshet.sql.planning.estimate;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.plan.JoinKind;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation.Scan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Guesses how many rows a join gives.
final class JoinRows {
  /// Rows with no match are often the point of a query, so there are taken to be some.
  private static final double LEAST_UNMATCHED = 0.2;

  private final double leftRows;
  private final double rightRows;
  private final List<KeySpreads> keys;
  private final double residualShare;

  /// The values on the two sides of one equality.
  record KeySpreads(Spread left, Spread right) {
    double domain() {
      return Math.max(left.domain(), right.domain());
    }

    boolean sharesTablesWith(KeySpreads other) {
      return isSame(left.origin(), other.left.origin())
          && isSame(right.origin(), other.right.origin());
    }

    private static boolean isSame(@Nullable Scan scan, @Nullable Scan other) {
      return scan != null && other != null && Lists.same(scan, other);
    }
  }

  JoinRows(double leftRows, double rightRows, List<KeySpreads> keys, double residualShare) {
    this.leftRows = leftRows;
    this.rightRows = rightRows;
    this.keys = keys;
    this.residualShare = residualShare;
  }

  double of(JoinKind kind) {
    double pairs = leftRows * rightRows * residualShare / combinations();
    return switch (kind) {
      case INNER -> pairs;
      case LEFT -> Math.max(pairs, leftRows);
      case RIGHT -> Math.max(pairs, rightRows);
      case FULL -> Math.max(pairs, Math.max(leftRows, rightRows));
      case SEMI -> leftRows * matched(KeySpreads::right, pairs / leftRows);
      case ANTI ->
          leftRows * Math.max(1 - matched(KeySpreads::right, pairs / leftRows), LEAST_UNMATCHED);
      case RIGHT_SEMI -> rightRows * matched(KeySpreads::left, pairs / rightRows);
      case RIGHT_ANTI ->
          rightRows * Math.max(1 - matched(KeySpreads::left, pairs / rightRows), LEAST_UNMATCHED);
      case MARK, IN_MARK -> leftRows;
    };
  }

  /// The share of one side's rows that find a match on the `other`.
  private double matched(Function<KeySpreads, Spread> other, double matchesPerRow) {
    double share = Math.min(1, matchesPerRow);
    for (KeySpreads key : keys) {
      share = Math.min(share, other.apply(key).distinct() / key.domain());
    }
    return share;
  }

  /// How many values the keys take together. Keys between the same two tables are taken to be one
  /// foreign key, with no more values than the smaller table has rows.
  private double combinations() {
    double combinations = 1;
    List<KeySpreads> rest = new ArrayList<>(keys);
    while (!rest.isEmpty()) {
      KeySpreads first = rest.removeFirst();
      double product = first.domain();
      double largest = product;
      for (KeySpreads key : Lists.filter(rest, first::sharesTablesWith)) {
        product *= key.domain();
        largest = Math.max(largest, key.domain());
      }
      if (rest.removeIf(first::sharesTablesWith)) {
        double smallerTable =
            Math.min(
                Spread.rowsOf(requireNonNull(first.left().origin())),
                Spread.rowsOf(requireNonNull(first.right().origin())));
        product = Math.max(largest, Math.min(product, smallerTable));
      }
      combinations *= product;
    }
    return combinations;
  }
}
