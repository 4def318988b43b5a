package dev.freshet.sql.planning.pruning;

import dev.freshet.engine.function.Environment;
import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.relation.Lists;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.type.ValueText;
import java.time.ZoneId;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/// Knows the calls that never decrease as one argument grows, so that bounds on that argument give
/// bounds on the result.
final class Monotonic {
  private static final Set<Type> NUMBERS =
      Set.of(ScalarType.INT64, ScalarType.NUMERIC, ScalarType.BIGNUMERIC, ScalarType.FLOAT64);
  private static final Set<Type> INSTANTS =
      Set.of(ScalarType.DATE, ScalarType.DATETIME, ScalarType.TIMESTAMP);
  private static final Set<String> PARTS_OF_A_DAY =
      Set.of("MICROSECOND", "MILLISECOND", "SECOND", "MINUTE", "HOUR");

  /// Later than this, a zone's rules only repeat.
  private static final int SAMPLE_YEAR = 2400;

  private final ZoneId defaultZone;

  Monotonic(Environment environment) {
    this.defaultZone = environment.zone();
  }

  /// The position of the argument that a call grows with, if all the others are literals.
  Optional<Integer> argumentOf(Call call) {
    List<Expr> arguments = call.arguments();
    List<Expr> varying = Lists.filter(arguments, it -> !(it instanceof Literal));
    if (varying.size() != 1) {
      return Optional.empty();
    }
    int position = arguments.indexOf(varying.getFirst());
    int expected = call.function().equals(Operators.EXTRACT) ? 1 : 0;
    return position == expected && grows(call, varying.getFirst().type())
        ? Optional.of(position)
        : Optional.empty();
  }

  private boolean grows(Call call, Type from) {
    return switch (call.function()) {
      case Operators.CAST ->
          (NUMBERS.contains(from) && NUMBERS.contains(call.type())) || converts(call, from);
      case "date", "datetime", "timestamp" -> converts(call, from);
      case "date_trunc", "datetime_trunc", "timestamp_trunc", "time_trunc" ->
          from != ScalarType.TIMESTAMP
              || (PARTS_OF_A_DAY.contains(text(call, 1))
                  ? isFixed(zone(call, 2))
                  : datesGrow(zone(call, 2)));
      case Operators.EXTRACT ->
          INSTANTS.contains(from)
              && Set.of("YEAR", "ISOYEAR").contains(text(call, 0))
              && (from != ScalarType.TIMESTAMP || datesGrow(zone(call, 2)));
      // Adding a month to a DATETIME cuts its day back and keeps its time, which can swap two.
      case Operators.ADD, Operators.SUBTRACT ->
          from == ScalarType.INT64 || from == ScalarType.DATE || from == ScalarType.TIMESTAMP;
      case "date_add", "date_sub", "timestamp_add", "timestamp_sub" ->
          from == ScalarType.DATE
              || (from == ScalarType.TIMESTAMP && PARTS_OF_A_DAY.contains(text(call, 2)));
      case "unix_date", "unix_seconds", "unix_millis", "unix_micros" -> true;
      case "timestamp_seconds", "timestamp_millis", "timestamp_micros", "date_from_unix_date" ->
          true;
      default -> false;
    };
  }

  private boolean converts(Call call, Type from) {
    Type to = call.type();
    if (!INSTANTS.contains(from) || !INSTANTS.contains(to)) {
      return false;
    }
    if (from == ScalarType.DATE || (from == ScalarType.TIMESTAMP) == (to == ScalarType.TIMESTAMP)) {
      return true;
    }
    return to == ScalarType.DATE ? datesGrow(zone(call, 1)) : isFixed(zone(call, 1));
  }

  private static boolean isFixed(ZoneId zone) {
    return zone.getRules().isFixedOffset();
  }

  /// Whether a zone's clocks never go back across midnight, as some have.
  private static boolean datesGrow(ZoneId zone) {
    ZoneRules rules = zone.getRules();
    return Stream.concat(
            rules.getTransitions().stream(),
            rules.getTransitionRules().stream().map(rule -> rule.createTransition(SAMPLE_YEAR)))
        .noneMatch(
            it ->
                it.getDateTimeAfter()
                    .toLocalDate()
                    .isBefore(it.getDateTimeBefore().minusNanos(1).toLocalDate()));
  }

  private ZoneId zone(Call call, int position) {
    return position < call.arguments().size() ? ValueText.zone(text(call, position)) : defaultZone;
  }

  private static String text(Call call, int position) {
    return position < call.arguments().size()
            && call.arguments().get(position) instanceof Literal(String text, _)
        ? text
        : "";
  }
}
