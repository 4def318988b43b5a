package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.engine.function.OptionalParameter;
import dev.freshet.engine.function.scalar.ScalarFunctions;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.syntax.SqlExpression;
import dev.freshet.sql.syntax.SqlExpression.NamedArgument;
import dev.freshet.storage.error.Position;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/// A call's arguments, sorted into those that its signature must take and those of its
/// [OptionalParameter]s.
record CallArguments(List<SqlExpression> positional, List<Expr> optional) {
  static CallArguments of(ExpressionBinder binder, String function, List<SqlExpression> written) {
    List<OptionalParameter> parameters = ScalarFunctions.optionalParameters(function);
    String shown = function.toUpperCase(Locale.ROOT);
    List<SqlExpression> positional = new ArrayList<>();
    Map<OptionalParameter, SqlExpression> given = new HashMap<>();
    for (int i = 0; i < written.size(); i++) {
      SqlExpression argument = written.get(i);
      int position = i;
      if (argument instanceof NamedArgument(Position at, String name, SqlExpression value)) {
        OptionalParameter parameter =
            parameters.stream()
                .filter(candidate -> candidate.name().equalsIgnoreCase(name))
                .findAny()
                .orElseThrow(
                    () ->
                        invalidQuery(
                                "Named argument "
                                    + name
                                    + " not found in signature for call to function "
                                    + shown)
                            .at(at));
        if (given.put(parameter, value) != null) {
          throw invalidQuery("Duplicate argument " + name + " found in call to function " + shown)
              .at(at);
        }
      } else {
        parameters.stream()
            .filter(candidate -> candidate.position() == position)
            .findAny()
            .ifPresentOrElse(
                parameter -> given.put(parameter, argument), () -> positional.add(argument));
      }
    }
    List<Expr> optional = new ArrayList<>();
    for (OptionalParameter parameter : parameters) {
      SqlExpression value = given.get(parameter);
      optional.add(
          value == null
              ? new Literal(parameter.fallback(), parameter.type())
              : binder.bindAs(
                  value, parameter.type(), "Argument " + parameter.name() + " of " + shown));
    }
    return new CallArguments(positional, optional);
  }
}
