package dev.freshet.engine.function.aggregate;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.function.Aggregation;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.Type;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The state of a COUNT, COUNTIF, SUM or AVG, roughly: enough to project it over unread rows.
///
/// @param sum of the values, where a count's are all 1. NaN if it is out of the ordinary range
/// @param count of the values
public record Totals(double sum, double count) {
  private static final Set<Type> SUMMED =
      Set.of(ScalarType.INT64, ScalarType.NUMERIC, ScalarType.FLOAT64);

  /// Whether a call's state has totals.
  public static boolean areKeptBy(Aggregation call) {
    return !call.distinct()
        && switch (call.function()) {
          case "count", "countif" -> true;
          case "sum", "avg" -> SUMMED.contains(call.type()) && call.inputTypes().size() == 1;
          default -> false;
        };
  }

  /// Reads a boxed state of [Count], [ExactSum] or [FloatSum].
  public static Totals of(@Nullable Object state) {
    if (state instanceof Long count) {
      return new Totals(count.doubleValue(), count.doubleValue());
    }
    double[] parts =
        ((List<?>) requireNonNull(state))
            .stream().mapToDouble(part -> ((Number) requireNonNull(part)).doubleValue()).toArray();
    return ((List<?>) state).getFirst() instanceof BigDecimal
        ? new Totals(parts[1] == 0 ? parts[0] : Double.NaN, parts[2])
        : new Totals(parts[2] == 0 ? parts[1] : Double.NaN, parts[0]);
  }
}
