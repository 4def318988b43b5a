package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.BOOL;

import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.analysis.Scope.Named;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.syntax.SqlExpression.QuantifiedLike;
import dev.freshet.sql.syntax.SqlExpression.WithExpression;
import dev.freshet.sql.syntax.SqlParser;
import dev.freshet.sql.syntax.SqlQuery;
import dev.freshet.sql.syntax.SqlQuery.Replacement;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/// Binds the expressions that use one value many times: WITH, LIKE ANY and LIKE ALL.
record ShorthandBinder(ExpressionBinder binder) {
  /// A larger value gets a column, so that a chain of variables cannot grow exponentially.
  private static final int MAX_REPEATED_SIZE = 1000;

  private static final SqlQuery MATCHES =
      SqlParser.parseQuery("SELECT text LIKE pattern FROM UNNEST(patterns) AS pattern");

  Typed with(WithExpression with) {
    ExpressionBinder inner = binder;
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Replacement variable : with.variables()) {
      String name = variable.name().text();
      if (!names.add(name)) {
        throw invalidQuery("Duplicate variable " + name + " in WITH expression")
            .at(variable.name().position());
      }
      Expr value = repeatable(inner.bind(variable.expression()).expr());
      inner = inner.in(inner.scope().inner(List.of(new Named(name, value)), List.of()));
    }
    return new Typed.Fixed(inner.bind(with.result()).expr());
  }

  Expr like(QuantifiedLike like) {
    Typed bound = binder.bind(like.value());
    Typed text = bound instanceof Typed.Fixed ? new Typed.Fixed(repeatable(bound.expr())) : bound;
    List<Typed> patterns = binder.bindAll(like.patterns());
    if (like.fromArray()) {
      return likeArray(like, text, patterns.getFirst());
    }
    List<Expr> tests = new ArrayList<>();
    for (Typed pattern : patterns) {
      Expr test = match(text, pattern);
      tests.add(like.negated() ? Expressions.not(test) : test);
    }
    return like.all() ? Expressions.and(tests) : Expressions.or(tests);
  }

  /// Whether the answer that decides is IN the answers for all the patterns, which also gives NULL
  /// where it is due.
  private Expr likeArray(QuantifiedLike like, Typed text, Typed patterns) {
    if (!patterns.isUntyped() && !(patterns.type() instanceof ArrayType)) {
      throw invalidQuery("Values referenced in UNNEST must be arrays. Found " + patterns.type());
    }
    List<Typed> elements = patterns.isUntyped() ? List.of() : Supertypes.elements(patterns);
    Expr.Call typical =
        (Expr.Call)
            match(
                text,
                elements.stream()
                    .filter(it -> !it.isUntyped())
                    .findFirst()
                    .orElse(new Typed.UntypedNull()));
    Type type = typical.arguments().getFirst().type();
    List<Named> names =
        List.of(operand("text", text, type), operand("patterns", patterns, new ArrayType(type)));
    Typed deciding = new Typed.Constant(new Literal(like.all() == like.negated(), BOOL));
    Expr found =
        new SubqueryBinder(binder.in(binder.scope().inner(names, List.of()))).in(deciding, MATCHES);
    return like.all() ? Expressions.not(found) : found;
  }

  private Named operand(String name, Typed value, Type type) {
    Expr converted = binder.coercions().coerce(value, type);
    return new Named(
        name, converted instanceof Literal ? converted : binder.deferred().alias(name, converted));
  }

  private Expr match(Typed text, Typed pattern) {
    return new CallBinder(binder)
        .resolve(Operators.LIKE, "operator LIKE", List.of(text, pattern), false);
  }

  private Expr repeatable(Expr value) {
    return Expressions.size(value) > MAX_REPEATED_SIZE
        ? binder.deferred().alias("", value)
        : binder.deferred().stable(value);
  }
}
