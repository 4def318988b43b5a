package dev.freshet.sql.planning.condition;

import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.engine.plan.Expr.Literal;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// A value compared with a literal, turned if need be so that the literal is on the right.
public record Comparison(String operator, Expr value, Literal literal) {
  private static final Map<String, String> MIRRORS =
      Map.of(
          Operators.EQUAL, Operators.EQUAL,
          Operators.NOT_EQUAL, Operators.NOT_EQUAL,
          Operators.NOT_DISTINCT, Operators.NOT_DISTINCT,
          Operators.LESS, Operators.GREATER,
          Operators.LESS_OR_EQUAL, Operators.GREATER_OR_EQUAL,
          Operators.GREATER, Operators.LESS,
          Operators.GREATER_OR_EQUAL, Operators.LESS_OR_EQUAL);

  public static Optional<Comparison> of(Expr condition) {
    if (condition instanceof Call(String function, List<Expr> arguments, _, _)) {
      String mirror = MIRRORS.get(function);
      if (mirror != null && arguments.get(1) instanceof Literal literal) {
        return Optional.of(new Comparison(function, arguments.get(0), literal));
      }
      if (mirror != null && arguments.get(0) instanceof Literal literal) {
        return Optional.of(new Comparison(mirror, arguments.get(1), literal));
      }
    }
    return Optional.empty();
  }
}
