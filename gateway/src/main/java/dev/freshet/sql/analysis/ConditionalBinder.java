package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.BOOL;
import static java.util.Objects.requireNonNull;

import dev.freshet.engine.function.Operators;
import dev.freshet.engine.function.Signature;
import dev.freshet.engine.function.TypePattern;
import dev.freshet.engine.function.TypePattern.Generic;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.sql.syntax.SqlExpression;
import dev.freshet.sql.syntax.SqlExpression.CaseExpression;
import dev.freshet.sql.syntax.SqlExpression.WhenClause;
import dev.freshet.storage.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/// Binds the forms that evaluate only the branch taken: CASE, IF, IFNULL and COALESCE.
record ConditionalBinder(ExpressionBinder binder) {
  static final Map<String, Signature> FUNCTIONS =
      Map.of(
          "if", returnsAny(false, new TypePattern.Exactly(BOOL), Generic.ANY, Generic.ANY),
          "ifnull", returnsAny(false, Generic.ANY, Generic.ANY),
          "coalesce", returnsAny(true, Generic.ANY));

  /// `name` is one of [#FUNCTIONS].
  Expr function(String name, List<SqlExpression> arguments) {
    Overloads.Match match =
        Overloads.resolve(
            "function " + name.toUpperCase(Locale.ROOT),
            List.of(requireNonNull(FUNCTIONS.get(name))),
            binder.bindAll(arguments),
            binder.coercions());
    String function = name.equals("if") ? Operators.CASE : Operators.COALESCE;
    return new Call(function, match.arguments(), match.type(), false);
  }

  Expr caseExpression(CaseExpression choice) {
    List<SqlExpression> tests = choice.branches().stream().map(WhenClause::condition).toList();
    SqlExpression subject = choice.subject();
    List<Expr> arguments = new ArrayList<>();
    List<Expr> conditions = new ArrayList<>();
    if (subject == null) {
      tests.forEach(test -> conditions.add(binder.bindAs(test, BOOL, "WHEN")));
    } else {
      List<Typed> compared = new ArrayList<>(List.of(binder.bind(subject)));
      compared.addAll(binder.bindAll(tests));
      conditions.addAll(unify(compared, "value and WHEN"));
      arguments.add(conditions.removeFirst());
      if (!Types.isEquatable(arguments.getFirst().type())) {
        throw invalidQuery("CASE cannot compare values of type " + arguments.getFirst().type());
      }
    }
    List<Typed> branches =
        new ArrayList<>(
            binder.bindAll(choice.branches().stream().map(WhenClause::result).toList()));
    SqlExpression otherwise = choice.otherwise();
    branches.add(otherwise == null ? new Typed.UntypedNull() : binder.bind(otherwise));
    List<Expr> results = unify(branches, "THEN and ELSE");
    for (int i = 0; i < conditions.size(); i++) {
      arguments.addAll(List.of(conditions.get(i), results.get(i)));
    }
    arguments.add(results.getLast());
    String function = subject == null ? Operators.CASE : Operators.SWITCH;
    return new Call(function, arguments, results.getLast().type(), false);
  }

  private List<Expr> unify(List<Typed> values, String role) {
    Type type =
        Supertypes.of(values)
            .orElseThrow(
                () ->
                    invalidQuery(
                        "No matching signature for operator CASE; all %s arguments must be coercible to a common type but found: %s"
                            .formatted(role, Supertypes.describe(values))));
    Coercions coercions = binder.coercions();
    return values.stream().map(value -> coercions.coerce(value, type)).toList();
  }

  private static Signature returnsAny(boolean variadic, TypePattern... parameters) {
    return new Signature(List.of(parameters), variadic, Generic.ANY);
  }
}
