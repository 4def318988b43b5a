package dev.freshet.sql.planning.pruning;

import dev.freshet.engine.function.Environment;
import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.planning.condition.Comparison;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Rewrites a condition on rows into one on row groups' statistics, which is FALSE only for a group
/// in which no row meets it. It never fails and is never NULL.
///
/// An unknown bound is NULL, and the least value may be NaN. So each test says that a bound does
/// not rule the group out, as in `(min >= 5) IS NOT TRUE` for `x < 5`.
final class MayMatch {
  /// A longer IN list is tested as this many ranges.
  private static final int MAX_RANGES = 64;

  private final Monotonic monotonic;
  private final List<Column> columns = new ArrayList<>();

  /// A value's least and greatest in a group, and whether its column has NULLs and other values.
  private record Bounds(Expr low, Expr high, Expr hasNulls, Expr hasValues) {}

  MayMatch(Environment environment) {
    this.monotonic = new Monotonic(environment);
  }

  /// The columns whose statistics the rewritten conditions read: four inputs for each, in the order
  /// of [Bounds].
  List<Column> columns() {
    return columns;
  }

  /// Whether `condition` may be `wanted`, rather than its opposite or NULL, for some row.
  Expr mayBe(boolean wanted, Expr condition) {
    return switch (condition) {
      case Literal literal -> Objects.equals(literal.value(), wanted) ? Expr.TRUE : Expr.FALSE;
      case Column column -> compare(wanted, new Comparison(Operators.EQUAL, column, Expr.TRUE));
      case Call call -> mayBe(wanted, call, call.arguments());
    };
  }

  private Expr mayBe(boolean wanted, Call call, List<Expr> arguments) {
    return switch (call.function()) {
      case Operators.AND, Operators.OR -> {
        List<Expr> parts = Lists.map(arguments, it -> mayBe(wanted, it));
        yield call.function().equals(Operators.AND) == wanted ? Expressions.and(parts) : any(parts);
      }
      case Operators.NOT -> mayBe(!wanted, arguments.getFirst());
      case Operators.IS_NULL -> isNull(wanted, arguments.getFirst());
      case Operators.IN, Operators.IN_ARRAY -> in(wanted, arguments.getFirst(), candidates(call));
      case Operators.COALESCE ->
          any(List.of(mayBe(wanted, arguments.getFirst()), mayBeNull(arguments.getFirst())));
      default -> Comparison.of(call).map(it -> compare(wanted, it)).orElse(Expr.TRUE);
    };
  }

  private Expr isNull(boolean wanted, Expr value) {
    if (!(value instanceof Column column)) {
      return Expr.TRUE;
    }
    return wanted ? boundsOf(column).hasNulls() : boundsOf(column).hasValues();
  }

  /// A monotonic call that has a value at both bounds has one everywhere between them.
  private Expr mayBeNull(Expr condition) {
    if (!(condition instanceof Call call)
        || !(Comparison.of(call).isPresent() || Expressions.isCall(call, Operators.IN))
        || !call.arguments().stream()
            .skip(1)
            .allMatch(it -> it instanceof Literal literal && literal.value() != null)) {
      return Expr.TRUE;
    }
    return bounds(call.arguments().getFirst())
        .map(
            it ->
                any(
                    List.of(
                        it.hasNulls(),
                        test(Operators.IS_NULL, it.low()),
                        test(Operators.IS_NULL, it.high()))))
        .orElse(Expr.TRUE);
  }

  private Expr compare(boolean wanted, Comparison comparison) {
    Expr value = comparison.value();
    Literal literal = comparison.literal();
    String operator = comparison.operator();
    if (operator.equals(Operators.NOT_DISTINCT)) {
      if (literal.value() == null) {
        return isNull(wanted, value);
      }
      return wanted ? within(value, literal, literal) : Expr.TRUE;
    }
    if (literal.value() == null) {
      return Expr.FALSE;
    }
    if (operator.equals(Operators.NOT_EQUAL)) {
      return compare(!wanted, new Comparison(Operators.EQUAL, value, literal));
    }
    if (wanted && operator.equals(Operators.EQUAL)) {
      return within(value, literal, literal);
    }
    return unless(
        value,
        bounds -> {
          if (!wanted) {
            return Expressions.and(
                test(operator, bounds.low(), literal), test(operator, bounds.high(), literal));
          }
          return switch (operator) {
            case Operators.LESS -> test(Operators.GREATER_OR_EQUAL, bounds.low(), literal);
            case Operators.LESS_OR_EQUAL -> test(Operators.GREATER, bounds.low(), literal);
            case Operators.GREATER -> test(Operators.LESS_OR_EQUAL, bounds.high(), literal);
            default -> test(Operators.LESS, bounds.high(), literal);
          };
        });
  }

  /// The values that an IN tests for, if all are literals.
  private static Optional<List<@Nullable Object>> candidates(Call in) {
    List<Expr> list = in.arguments().subList(1, in.arguments().size());
    List<@Nullable Object> values = new ArrayList<>();
    for (Expr item : list) {
      if (!(item instanceof Literal literal)) {
        return Optional.empty();
      }
      if (in.function().equals(Operators.IN)) {
        values.add(literal.value());
      } else if (literal.value() instanceof List<?> elements) {
        values.addAll(elements);
      }
    }
    return Optional.of(values);
  }

  private Expr in(boolean wanted, Expr value, Optional<List<@Nullable Object>> candidates) {
    if (candidates.isEmpty() || !(value.type() instanceof ScalarType type)) {
      return Expr.TRUE;
    }
    FlatVector list = Vector.of(type, candidates.get());
    List<Literal> sorted =
        IntStream.range(0, list.size())
            .filter(row -> !list.isNull(row))
            .boxed()
            .sorted((a, b) -> list.compare(a, list, b))
            .map(row -> new Literal(list.get(row), type))
            .toList();
    if (!wanted) {
      return Expressions.and(
          sorted.stream()
              .limit(MAX_RANGES)
              .map(it -> compare(false, new Comparison(Operators.EQUAL, value, it)))
              .toList());
    }
    List<Expr> ranges = new ArrayList<>();
    int step = Math.ceilDiv(sorted.size(), MAX_RANGES);
    for (int from = 0; from < sorted.size(); from += step) {
      ranges.add(
          within(value, sorted.get(from), sorted.get(Math.min(from + step, sorted.size()) - 1)));
    }
    return any(ranges);
  }

  private Expr within(Expr value, Literal low, Literal high) {
    return unless(
        value,
        it ->
            any(
                List.of(
                    test(Operators.GREATER, it.low(), high),
                    test(Operators.LESS, it.high(), low))));
  }

  /// Whether a group has a value other than NULL, and is not ruled out by its bounds.
  private Expr unless(Expr value, Function<Bounds, Expr> ruledOut) {
    return bounds(value)
        .map(
            it ->
                Expressions.and(
                    it.hasValues(),
                    Expressions.not(test(Operators.NOT_DISTINCT, ruledOut.apply(it), Expr.TRUE))))
        .orElse(Expr.TRUE);
  }

  private Optional<Bounds> bounds(Expr value) {
    return switch (value) {
      case Column column when column.type() instanceof ScalarType -> Optional.of(boundsOf(column));
      case Call call ->
          monotonic
              .argumentOf(call)
              .flatMap(
                  at ->
                      bounds(call.arguments().get(at))
                          .map(
                              it ->
                                  new Bounds(
                                      safely(call, at, it.low()),
                                      safely(call, at, it.high()),
                                      it.hasNulls(),
                                      it.hasValues())));
      default -> Optional.empty();
    };
  }

  private Bounds boundsOf(Column column) {
    if (!columns.contains(column)) {
      columns.add(column);
    }
    int first = 4 * columns.indexOf(column);
    return new Bounds(
        new Column(first, column.type()),
        new Column(first + 1, column.type()),
        new Column(first + 2, ScalarType.BOOL),
        new Column(first + 3, ScalarType.BOOL));
  }

  /// A call with one argument replaced. If it fails, the bound is unknown.
  private static Expr safely(Call call, int position, Expr bound) {
    List<Expr> arguments = new ArrayList<>(call.arguments());
    arguments.set(position, bound);
    return new Call(call.function(), arguments, call.type(), true);
  }

  private static Expr any(List<Expr> parts) {
    return parts.contains(Expr.TRUE) ? Expr.TRUE : Expressions.or(parts);
  }

  private static Expr test(String function, Expr... arguments) {
    return Expressions.test(function, arguments);
  }
}
