package dev.freshet.engine.expression;

import dev.freshet.engine.function.Operators;
import dev.freshet.engine.function.ScalarFunction;
import dev.freshet.engine.function.ScalarFunction.Trait;
import dev.freshet.engine.function.scalar.ScalarFunctions;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import java.util.Set;

/// What may be assumed of a whole expression, from the traits of the functions in it.
public final class Traits {
  private static final Set<String> WITHOUT_KERNEL =
      Set.of(Operators.AND, Operators.OR, Operators.CASE, Operators.SWITCH, Operators.COALESCE);

  private Traits() {}

  /// Whether two evaluations for one row may differ.
  public static boolean isVolatile(Expr expression) {
    return expression instanceof Call call
        && ((!WITHOUT_KERNEL.contains(call.function()) && functionOf(call).is(Trait.VOLATILE))
            || call.arguments().stream().anyMatch(Traits::isVolatile));
  }

  /// Whether some row may make it fail.
  public static boolean mayFail(Expr expression) {
    if (!(expression instanceof Call call)) {
      return false;
    }
    boolean harmless =
        call.safe()
            || WITHOUT_KERNEL.contains(call.function())
            || functionOf(call).is(Trait.INFALLIBLE)
            || isSavedByALiteral(call);
    return !harmless || call.arguments().stream().anyMatch(Traits::mayFail);
  }

  private static boolean isSavedByALiteral(Call call) {
    int last = call.arguments().size() - 1;
    return last >= 0
        && call.arguments().get(last) instanceof Expr.Literal(Object value, var _)
        && value != null
        && ScalarFunctions.isInfallibleIfLast(call.function(), last, value);
  }

  private static ScalarFunction functionOf(Call call) {
    return ScalarFunctions.resolve(
        call.function(), call.arguments().stream().map(Expr::type).toList(), call.type());
  }
}
