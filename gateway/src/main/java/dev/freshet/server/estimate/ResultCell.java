package dev.freshet.server.estimate;

import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.engine.plan.Step;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A column of the result that is `factor * x + offset`, rounding aside, where `x` is a measure.
record ResultCell(int measure, double factor, double offset) {
  /// What each column is after `steps`, given what each was before them.
  static List<@Nullable ResultCell> after(List<Step> steps, List<@Nullable ResultCell> before) {
    List<@Nullable ResultCell> cells = before;
    for (Step step : steps) {
      if (step instanceof Step.Project(List<Expr> expressions)) {
        List<@Nullable ResultCell> projected = new ArrayList<>();
        for (Expr expression : expressions) {
          projected.add(of(expression, cells));
        }
        cells = projected;
      }
    }
    return cells;
  }

  private static @Nullable ResultCell of(Expr expression, List<@Nullable ResultCell> inputs) {
    return switch (expression) {
      case Expr.Column column -> inputs.get(column.id());
      case Expr.Literal _ -> null;
      case Call call -> isNumber(call.type()) ? ofCall(call, inputs) : null;
    };
  }

  private static @Nullable ResultCell ofCall(Call call, List<@Nullable ResultCell> inputs) {
    List<Expr> arguments = call.arguments();
    if (arguments.isEmpty()) {
      return null;
    }
    boolean constantFirst = arguments.getFirst() instanceof Expr.Literal;
    ResultCell x = of(constantFirst ? arguments.getLast() : arguments.getFirst(), inputs);
    double constant =
        (constantFirst ? arguments.getFirst() : arguments.getLast()) instanceof Expr.Literal literal
            ? SplitStatistics.number(literal.value())
            : Double.NaN;
    if (x == null) {
      return null;
    }
    return switch (call.function()) {
      case Operators.CAST -> x;
      case "round" -> constantFirst ? null : x;
      case Operators.NEGATE -> x.then(-1, 0);
      case Operators.ADD -> x.then(1, constant);
      case Operators.SUBTRACT -> constantFirst ? x.then(-1, constant) : x.then(1, -constant);
      case Operators.MULTIPLY -> x.then(constant, 0);
      case Operators.DIVIDE -> constantFirst ? null : x.then(1 / constant, 0);
      default -> null;
    };
  }

  private static boolean isNumber(Type type) {
    return type == ScalarType.INT64 || type == ScalarType.NUMERIC || type == ScalarType.FLOAT64;
  }

  private @Nullable ResultCell then(double times, double plus) {
    return Double.isFinite(times + plus)
        ? new ResultCell(measure, factor * times, offset * times + plus)
        : null;
  }
}
