package dev.freshet.sql.syntax;

import static dev.freshet.sql.syntax.ExpressionBuilder.expression;

import dev.freshet.sql.syntax.GoogleSqlParser.ArgumentContext;
import dev.freshet.sql.syntax.GoogleSqlParser.ArgumentsContext;
import dev.freshet.sql.syntax.GoogleSqlParser.ExtremeContext;
import dev.freshet.sql.syntax.GoogleSqlParser.LimitContext;
import dev.freshet.sql.syntax.GoogleSqlParser.OperandContext;
import dev.freshet.sql.syntax.GoogleSqlParser.ParenthesizedContext;
import dev.freshet.sql.syntax.GoogleSqlParser.SuffixContext;
import dev.freshet.sql.syntax.SqlExpression.Dot;
import dev.freshet.sql.syntax.SqlExpression.Extreme;
import dev.freshet.sql.syntax.SqlExpression.FunctionCall;
import dev.freshet.sql.syntax.SqlExpression.Modifiers;
import dev.freshet.sql.syntax.SqlExpression.Name;
import dev.freshet.sql.syntax.SqlExpression.NamedArgument;
import dev.freshet.sql.syntax.SqlExpression.NullHandling;
import dev.freshet.storage.error.Position;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// Builds function calls. A chained one, `(x).f(y)`, becomes `f(x, y)`.
final class CallBuilder {
  private CallBuilder() {}

  /// The call whose arguments, and perhaps its name in parentheses, follow `before`.
  static FunctionCall call(SqlExpression before, SuffixContext suffix) {
    if (!suffix.chained.isEmpty()) {
      List<String> name = Trees.map(suffix.chained, word -> Trees.identifier(word).text());
      return call(Trees.position(suffix.chained.getFirst()), name, before, suffix.arguments());
    }
    Deque<String> parts = new ArrayDeque<>();
    SqlExpression rest = before;
    while (rest instanceof Dot dot) {
      parts.push(dot.field().text());
      rest = dot.base();
    }
    if (rest instanceof Name name && !startsWithParenthesis(suffix)) {
      parts.push(name.text());
      return call(before.position(), List.copyOf(parts), null, suffix.arguments());
    }
    if (before instanceof Dot dot && followsName(suffix)) {
      Identifier name = dot.field();
      return call(name.position(), List.of(name.text()), dot.base(), suffix.arguments());
    }
    throw Trees.syntaxError(
        "Function call cannot be applied to this expression", suffix.getStart());
  }

  private static boolean startsWithParenthesis(SuffixContext suffix) {
    return ((OperandContext) suffix.getParent()).primary() instanceof ParenthesizedContext;
  }

  /// Tells `(a).f()` from `(a.f)()`.
  private static boolean followsName(SuffixContext suffix) {
    return ((OperandContext) suffix.getParent()).suffix().indexOf(suffix) > 0;
  }

  static FunctionCall call(
      Position position,
      List<String> name,
      @Nullable SqlExpression receiver,
      ArgumentsContext list) {
    NullHandling nulls = list.IGNORE() != null ? NullHandling.IGNORE : NullHandling.RESPECT;
    LimitContext limit = list.limit();
    if (limit != null && limit.skip != null) {
      throw Trees.syntaxError("Unexpected keyword OFFSET", limit.OFFSET().getSymbol());
    }
    Modifiers modifiers =
        new Modifiers(
            list.all != null,
            list.DISTINCT() != null,
            list.NULLS() == null ? NullHandling.DEFAULT : nulls,
            list.extreme() == null ? null : extreme(list.extreme()),
            QueryBuilder.orderBy(list.orderBy()),
            limit == null ? null : expression(limit.count));
    return new FunctionCall(position, name, arguments(receiver, list), modifiers);
  }

  private static Extreme extreme(ExtremeContext having) {
    String word = having.identifier().getText().toUpperCase(Locale.ROOT);
    if (!word.equals("MAX") && !word.equals("MIN")) {
      throw Trees.syntaxError(
          "Expected keyword MAX or keyword MIN", having.identifier().getStart());
    }
    return new Extreme(word.equals("MAX"), expression(having.expression()));
  }

  private static List<SqlExpression> arguments(
      @Nullable SqlExpression receiver, ArgumentsContext list) {
    List<SqlExpression> arguments = new ArrayList<>();
    if (receiver != null) {
      arguments.add(receiver);
    }
    for (ArgumentContext argument : list.argument()) {
      SqlExpression value = expression(argument.expression());
      if (argument.identifier() != null) {
        String name = Trees.identifier(argument.identifier()).text();
        arguments.add(new NamedArgument(Trees.position(argument), name, value));
      } else if (!arguments.isEmpty() && arguments.getLast() instanceof NamedArgument) {
        throw Trees.syntaxError(
            "Positional arguments must come before named ones", argument.getStart());
      } else {
        arguments.add(value);
      }
    }
    return List.copyOf(arguments);
  }
}
