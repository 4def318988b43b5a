package dev.freshet.sql.planning.estimate;

import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.planning.condition.Comparison;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/// Guesses the share of rows that meet a condition, and the values of an expression, taking columns
/// to be independent and evenly spread.
final class Selectivity {
  private static final double UNKNOWN = 0.25;
  private static final double PATTERN = 0.1;
  private static final double INEQUALITY = 0.4;

  /// Statistics can be wrong about a value's absence, and a zero would hide every other factor.
  private static final double LEAST = 1e-9;

  /// What most functions are for, in a GROUP BY, is to make a few values of many.
  private static final double COARSE_VALUES = 300;

  private static final Set<String> KEEPING_VALUES_APART =
      Set.of(
          Operators.ADD,
          Operators.SUBTRACT,
          Operators.MULTIPLY,
          Operators.NEGATE,
          Operators.CONCAT,
          Operators.COALESCE,
          Operators.STRUCT,
          Operators.FIELD,
          "concat",
          "lower",
          "upper",
          "trim");

  private final Function<Column, Spread> input;
  private final Map<Column, Spread> narrowed = new HashMap<>();

  Selectivity(Function<Column, Spread> input) {
    this.input = input;
  }

  /// The share of rows that meet a condition. Later questions are about those rows.
  double apply(Expr condition) {
    double share = 1;
    for (Expr conjunct : Expressions.conjuncts(condition)) {
      double own = Math.clamp(shareOf(conjunct), LEAST, 1);
      share *= own;
      List<Column> columns = Expressions.columns(conjunct);
      if (columns.size() == 1) {
        narrow(columns.getFirst(), conjunct, own);
      }
    }
    return share;
  }

  Spread spreadOf(Expr expression) {
    return switch (expression) {
      case Column column ->
          narrowed.containsKey(column) ? narrowed.get(column) : input.apply(column);
      case Literal _ -> Spread.of(1);
      case Call call when call.type() == ScalarType.BOOL -> Spread.of(2);
      case Call call
          when call.function().equals(Operators.CAST) && call.type() != ScalarType.DATE -> {
        Expr argument = call.arguments().getFirst();
        Spread spread = spreadOf(argument);
        yield isNumber(argument.type()) && isNumber(call.type())
            ? spread
            : Spread.of(spread.distinct());
      }
      case Call call -> {
        double values = 1;
        for (Expr argument : call.arguments()) {
          values = Math.min(values * spreadOf(argument).distinct(), Long.MAX_VALUE);
        }
        yield Spread.of(
            KEEPING_VALUES_APART.contains(call.function())
                ? values
                : Math.min(values, COARSE_VALUES));
      }
    };
  }

  private double shareOf(Expr conjunct) {
    if (!(conjunct instanceof Call(String function, List<Expr> arguments, _, _))) {
      return 0.5;
    }
    return switch (function) {
      case Operators.OR -> {
        double none = 1;
        for (Expr branch : arguments) {
          none *= 1 - aside(branch);
        }
        yield 1 - none;
      }
      case Operators.NOT -> Math.max(1 - aside(arguments.getFirst()), PATTERN);
      case Operators.COALESCE -> aside(arguments.getFirst());
      case Operators.IS_NULL -> spreadOf(arguments.getFirst()).nulls();
      case Operators.IN -> (arguments.size() - 1) / spreadOf(arguments.getFirst()).domain();
      case Operators.IN_ARRAY ->
          arguments.get(1) instanceof Literal(List<?> elements, _)
              ? elements.size() / spreadOf(arguments.getFirst()).domain()
              : UNKNOWN;
      case Operators.EQUAL, Operators.NOT_DISTINCT -> equalShare(arguments);
      case Operators.NOT_EQUAL -> Math.max(1 - equalShare(arguments), 0.5);
      case Operators.LESS, Operators.LESS_OR_EQUAL, Operators.GREATER, Operators.GREATER_OR_EQUAL ->
          Comparison.of(conjunct).map(this::rangeShare).orElse(INEQUALITY);
      case Operators.LIKE, "starts_with", "ends_with", "regexp_contains" -> PATTERN;
      default -> UNKNOWN;
    };
  }

  /// The share that meet a condition which the rows need not meet.
  private double aside(Expr condition) {
    return new Selectivity(this::spreadOf).apply(condition);
  }

  private double equalShare(List<Expr> sides) {
    return 1 / Math.max(spreadOf(sides.get(0)).domain(), spreadOf(sides.get(1)).domain());
  }

  private double rangeShare(Comparison comparison) {
    Spread spread = spreadOf(comparison.value());
    double bound = Spread.position(comparison.literal().value());
    if (!spread.hasRange() || Double.isNaN(bound) || spread.min() == spread.max()) {
      return UNKNOWN;
    }
    double below = Math.clamp((bound - spread.min()) / (spread.max() - spread.min()), 0, 1);
    return Math.max(isUpperBound(comparison) ? below : 1 - below, 1 / spread.domain());
  }

  private void narrow(Column column, Expr conjunct, double share) {
    Spread spread = spreadOf(column);
    double min = spread.min();
    double max = spread.max();
    Comparison comparison = Comparison.of(conjunct).orElse(null);
    if (comparison != null && comparison.value().equals(column)) {
      double bound = Spread.position(comparison.literal().value());
      max = isUpperBound(comparison) ? Math.min(max, bound) : max;
      min = isLowerBound(comparison) ? Math.max(min, bound) : min;
    }
    narrowed.put(column, spread.narrowed(share, min, max));
  }

  private static boolean isUpperBound(Comparison comparison) {
    return comparison.operator().equals(Operators.LESS)
        || comparison.operator().equals(Operators.LESS_OR_EQUAL);
  }

  private static boolean isLowerBound(Comparison comparison) {
    return comparison.operator().equals(Operators.GREATER)
        || comparison.operator().equals(Operators.GREATER_OR_EQUAL);
  }

  private static boolean isNumber(Type type) {
    return type == ScalarType.INT64 || Decimals.isDecimal(type) || type == ScalarType.FLOAT64;
  }
}
