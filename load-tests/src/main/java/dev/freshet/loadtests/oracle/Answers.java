package dev.freshet.loadtests.oracle;

import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Compares Freshet's rows with DuckDB's.
///
/// Values must be equal, unless DuckDB's is a double. It computes a decimal quotient or average as
/// one, where GoogleSQL rounds to nine places.
public final class Answers {
  private static final double NUMERIC_STEP = 1e-9;
  private static final double RELATIVE_ERROR = 1e-13;

  private Answers() {}

  /// Describes the first difference, if there is one.
  public static Optional<String> differenceInOrder(
      List<List<@Nullable Object>> freshet, List<List<@Nullable Object>> duckDb) {
    for (int row = 0; row < Math.max(freshet.size(), duckDb.size()); row++) {
      Object ours = row < freshet.size() ? freshet.get(row) : "nothing";
      Object theirs = row < duckDb.size() ? duckDb.get(row) : "nothing";
      if (!agree(ours, theirs)) {
        return Optional.of(
            "Freshet has %d rows and DuckDB %d. Row %d is %s in Freshet and %s in DuckDB"
                .formatted(freshet.size(), duckDb.size(), row + 1, ours, theirs));
      }
    }
    return Optional.empty();
  }

  /// Describes the first difference once both sides are sorted, if there is one.
  public static Optional<String> differenceInAnyOrder(
      List<List<@Nullable Object>> freshet, List<List<@Nullable Object>> duckDb) {
    return differenceInOrder(sorted(freshet), sorted(duckDb));
  }

  private static boolean agree(@Nullable Object ours, @Nullable Object theirs) {
    return switch (theirs) {
      case null -> ours == null;
      case BigDecimal exact -> ours instanceof BigDecimal number && number.compareTo(exact) == 0;
      case Double inexact -> ours instanceof Number number && isClose(number, inexact);
      case List<?> list ->
          ours instanceof List<?> other
              && other.size() == list.size()
              && IntStream.range(0, list.size()).allMatch(i -> agree(other.get(i), list.get(i)));
      default -> theirs.equals(ours);
    };
  }

  private static boolean isClose(Number ours, double theirs) {
    if (!Double.isFinite(theirs)) {
      return ours.equals(theirs);
    }
    double rounding = ours instanceof BigDecimal ? NUMERIC_STEP / 2 : 0;
    return Math.abs(ours.doubleValue() - theirs) <= rounding + RELATIVE_ERROR * Math.abs(theirs);
  }

  private static List<List<@Nullable Object>> sorted(List<List<@Nullable Object>> rows) {
    return rows.stream().sorted(Answers::compare).toList();
  }

  private static int compare(@Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return Boolean.compare(left != null, right != null);
    }
    if (left instanceof BigDecimal a && right instanceof BigDecimal b) {
      return a.compareTo(b);
    }
    if (left instanceof Number a && right instanceof Number b) {
      // Adding zero drops the sign of a zero, which must not decide the order.
      return Double.compare(a.doubleValue() + 0.0, b.doubleValue() + 0.0);
    }
    if (left instanceof List<?> a && right instanceof List<?> b) {
      int order = Integer.compare(a.size(), b.size());
      for (int i = 0; order == 0 && i < a.size(); i++) {
        order = compare(a.get(i), b.get(i));
      }
      return order;
    }
    return left.toString().compareTo(right.toString());
  }
}
