package dev.freshet.sql.planning.stage;

import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.relation.ColumnIds;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/// Writes expressions for people to read, much as SQL would.
public record ExpressionText(ColumnIds ids) {
  private static final int MAX_LITERAL_LENGTH = 60;

  private static final Map<String, String> INFIX =
      Map.ofEntries(
          Map.entry(Operators.AND, "AND"),
          Map.entry(Operators.OR, "OR"),
          Map.entry(Operators.EQUAL, "="),
          Map.entry(Operators.NOT_EQUAL, "!="),
          Map.entry(Operators.LESS, "<"),
          Map.entry(Operators.LESS_OR_EQUAL, "<="),
          Map.entry(Operators.GREATER, ">"),
          Map.entry(Operators.GREATER_OR_EQUAL, ">="),
          Map.entry(Operators.NOT_DISTINCT, "IS NOT DISTINCT FROM"),
          Map.entry(Operators.LIKE, "LIKE"),
          Map.entry(Operators.ADD, "+"),
          Map.entry(Operators.SUBTRACT, "-"),
          Map.entry(Operators.MULTIPLY, "*"),
          Map.entry(Operators.DIVIDE, "/"),
          Map.entry(Operators.CONCAT, "||"));

  public String of(Expr expression) {
    return switch (expression) {
      case Column column -> ids.nameOf(column);
      case Literal literal -> literal(literal);
      case Call call -> call(call, call.arguments());
    };
  }

  public String of(List<? extends Expr> expressions) {
    return String.join(", ", Lists.map(expressions, this::of));
  }

  private String call(Call call, List<Expr> arguments) {
    String safe = call.safe() ? "SAFE_" : "";
    if (isInfix(call)) {
      return String.join(
          " " + INFIX.get(call.function()) + " ", Lists.map(arguments, it -> operand(it, call)));
    }
    return switch (call.function()) {
      case Operators.NOT -> "NOT " + operand(arguments.getFirst(), call);
      case Operators.IS_NULL -> operand(arguments.getFirst(), call) + " IS NULL";
      case Operators.IN ->
          operand(arguments.getFirst(), call)
              + " IN ("
              + of(arguments.subList(1, arguments.size()))
              + ")";
      case Operators.CAST -> safe + "CAST(" + of(arguments) + " AS " + call.type() + ")";
      default ->
          safe
              + call.function().replace("$", "").toUpperCase(Locale.ROOT)
              + "("
              + of(arguments)
              + ")";
    };
  }

  private String operand(Expr operand, Call parent) {
    boolean bare = !isInfix(operand) || (isLogic(parent) && !isLogic(operand));
    return bare ? of(operand) : "(" + of(operand) + ")";
  }

  private static boolean isInfix(Expr expression) {
    return expression instanceof Call call && INFIX.containsKey(call.function()) && !call.safe();
  }

  private static boolean isLogic(Expr expression) {
    return Expressions.isCall(expression, Operators.AND)
        || Expressions.isCall(expression, Operators.OR);
  }

  private static String literal(Literal literal) {
    Object value = literal.value();
    String text =
        switch (value) {
          case null -> "NULL";
          case Boolean truth -> truth ? "TRUE" : "FALSE";
          case BigDecimal number -> number.stripTrailingZeros().toPlainString();
          case Number _, List<?> _ -> value.toString();
          default -> "'" + value + "'";
        };
    // EXPLAIN gives a row a line, so a string's line breaks must not end one.
    String line = text.replace("\n", "\\n").replace("\r", "\\r");
    return line.codePointCount(0, line.length()) <= MAX_LITERAL_LENGTH
        ? line
        : line.substring(0, line.offsetByCodePoints(0, MAX_LITERAL_LENGTH)) + "...";
  }
}
