package dev.freshet.sql.planning.condition;

import dev.freshet.engine.function.Operators;
import dev.freshet.engine.function.ScalarFunction.Trait;
import dev.freshet.engine.function.scalar.ScalarFunctions;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.relation.Lists;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/// What an expression gives when some of its inputs are NULL.
public final class NullLogic {
  /// These see NULLs within a STRUCT or a list, yet give NULL for a NULL operand.
  private static final Set<String> STRICT =
      Set.of(Operators.EQUAL, Operators.NOT_EQUAL, Operators.NOT);

  private static final Set<String> LAZY =
      Set.of(Operators.AND, Operators.OR, Operators.CASE, Operators.SWITCH, Operators.COALESCE);

  private NullLogic() {}

  /// Whether a condition cannot be TRUE for a row in which all these columns are NULL.
  public static boolean rejects(Expr condition, BitSet nullIds) {
    if (!(condition instanceof Call(String function, List<Expr> arguments, _, _))) {
      return isNull(condition, nullIds);
    }
    return switch (function) {
      case Operators.AND -> arguments.stream().anyMatch(it -> rejects(it, nullIds));
      case Operators.OR -> arguments.stream().allMatch(it -> rejects(it, nullIds));
      case Operators.IN, Operators.IN_ARRAY -> isNull(arguments.getFirst(), nullIds);
      case Operators.NOT ->
          (arguments.getFirst() instanceof Call inner && inner.function().equals(Operators.IS_NULL))
              ? isNull(inner.arguments().getFirst(), nullIds)
              : isNull(condition, nullIds);
      default -> isNull(condition, nullIds);
    };
  }

  /// Whether a call gives NULL whenever the argument at `position` is NULL.
  public static boolean isStrict(Call call, int position) {
    if (call.function().equals(Operators.IN)) {
      return position == 0;
    }
    return STRICT.contains(call.function())
        || (!LAZY.contains(call.function())
            && !ScalarFunctions.resolve(
                    call.function(), Lists.map(call.arguments(), Expr::type), call.type())
                .is(Trait.SEES_NULLS));
  }

  private static boolean isNull(Expr expression, BitSet nullIds) {
    return switch (expression) {
      case Column column -> nullIds.get(column.id());
      case Literal literal -> literal.value() == null;
      case Call call ->
          IntStream.range(0, call.arguments().size())
              .anyMatch(i -> isNull(call.arguments().get(i), nullIds) && isStrict(call, i));
    };
  }
}
