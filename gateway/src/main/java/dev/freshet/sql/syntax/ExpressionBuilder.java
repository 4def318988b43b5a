package dev.freshet.sql.syntax;

import dev.freshet.sql.syntax.GoogleSqlParser.ArithmeticContext;
import dev.freshet.sql.syntax.GoogleSqlParser.BetweenContext;
import dev.freshet.sql.syntax.GoogleSqlParser.BinaryOperatorContext;
import dev.freshet.sql.syntax.GoogleSqlParser.ComparisonContext;
import dev.freshet.sql.syntax.GoogleSqlParser.ConjunctionContext;
import dev.freshet.sql.syntax.GoogleSqlParser.ExpressionContext;
import dev.freshet.sql.syntax.GoogleSqlParser.ExpressionsContext;
import dev.freshet.sql.syntax.GoogleSqlParser.InContext;
import dev.freshet.sql.syntax.GoogleSqlParser.IsContext;
import dev.freshet.sql.syntax.GoogleSqlParser.LikeContext;
import dev.freshet.sql.syntax.GoogleSqlParser.OperandContext;
import dev.freshet.sql.syntax.GoogleSqlParser.PredicateContext;
import dev.freshet.sql.syntax.GoogleSqlParser.QuantifiedLikeContext;
import dev.freshet.sql.syntax.GoogleSqlParser.SuffixContext;
import dev.freshet.sql.syntax.GoogleSqlParser.TestContext;
import dev.freshet.sql.syntax.SqlExpression.InSubquery;
import dev.freshet.sql.syntax.SqlExpression.Operation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/// Builds operators from the parse tree, applying their precedence.
final class ExpressionBuilder {
  private ExpressionBuilder() {}

  static SqlExpression expression(ExpressionContext or) {
    return flat(Operator.OR, Trees.map(or.conjunction(), ExpressionBuilder::conjunction));
  }

  static @Nullable SqlExpression optional(@Nullable ExpressionContext expression) {
    return expression == null ? null : expression(expression);
  }

  static List<SqlExpression> expressions(@Nullable ExpressionsContext list) {
    return list == null ? List.of() : Trees.map(list.expression(), ExpressionBuilder::expression);
  }

  private static SqlExpression conjunction(ConjunctionContext and) {
    return flat(Operator.AND, Trees.map(and.predicate(), ExpressionBuilder::predicate));
  }

  private static SqlExpression flat(Operator operator, List<SqlExpression> operands) {
    SqlExpression first = operands.getFirst();
    return operands.size() == 1 ? first : new Operation(first.position(), operator, operands);
  }

  private static SqlExpression predicate(PredicateContext predicate) {
    List<TerminalNode> nots = predicate.NOT();
    Nesting.checkChain(predicate, nots.size());
    SqlExpression result = arithmetic(predicate.arithmetic());
    TestContext test = predicate.test();
    if (test != null) {
      result = test(result, test);
      if (test.getToken(GoogleSqlLexer.NOT, 0) != null
          && !(test instanceof QuantifiedLikeContext)) {
        result = apply(Operator.NOT, result);
      }
    }
    for (TerminalNode not : nots.reversed()) {
      result = new Operation(Trees.position(not.getSymbol()), Operator.NOT, List.of(result));
    }
    return result;
  }

  private static SqlExpression test(SqlExpression left, TestContext test) {
    return switch (test) {
      case ComparisonContext comparison ->
          apply(comparator(comparison.operator), left, arithmetic(comparison.arithmetic()));
      case BetweenContext range ->
          apply(
              Operator.BETWEEN,
              left,
              arithmetic(range.arithmetic(0)),
              arithmetic(range.arithmetic(1)));
      case LikeContext like -> apply(Operator.LIKE, left, arithmetic(like.arithmetic()));
      case QuantifiedLikeContext like -> like(left, like);
      case InContext in -> in(left, in);
      case IsContext is when is.DISTINCT() != null ->
          apply(Operator.IS_DISTINCT_FROM, left, arithmetic(is.arithmetic()));
      case IsContext is ->
          apply(Operator.valueOf("IS_" + is.getStop().getText().toUpperCase(Locale.ROOT)), left);
      default -> throw new AssertionError(test.getClass());
    };
  }

  private static SqlExpression like(SqlExpression value, QuantifiedLikeContext like) {
    List<SqlExpression> patterns = expressions(like.expressions());
    boolean fromArray = patterns.isEmpty();
    if (fromArray) {
      patterns =
          List.of(
              like.query() == null
                  ? expression(like.expression())
                  : new SqlExpression.ArraySubquery(
                      Trees.position(like.query()), QueryBuilder.query(like.query())));
    }
    return new SqlExpression.QuantifiedLike(
        value.position(), value, like.NOT() != null, like.ALL() != null, patterns, fromArray);
  }

  private static SqlExpression in(SqlExpression value, InContext in) {
    if (in.UNNEST() != null) {
      return apply(Operator.IN_UNNEST, value, expression(in.expression()));
    }
    if (in.query() != null) {
      return new InSubquery(value.position(), value, QueryBuilder.query(in.query()));
    }
    List<SqlExpression> operands = new ArrayList<>(List.of(value));
    operands.addAll(expressions(in.expressions()));
    return new Operation(value.position(), Operator.IN, List.copyOf(operands));
  }

  /// Shunting-yard: an operator waits until one that binds no tighter follows it.
  static SqlExpression arithmetic(ArithmeticContext chain) {
    if (chain.getChildCount() == 1) {
      return operand(chain.operand(0));
    }
    Nesting.checkChain(chain, chain.getChildCount() / 2);
    Deque<SqlExpression> values = new ArrayDeque<>();
    Deque<Operator> waiting = new ArrayDeque<>();
    for (ParseTree child : chain.children) {
      if (child instanceof BinaryOperatorContext symbol) {
        Operator operator = binaryOperator(symbol);
        reduce(values, waiting, precedence(operator));
        waiting.push(operator);
      } else {
        values.push(operand((OperandContext) child));
      }
    }
    reduce(values, waiting, 0);
    return values.pop();
  }

  private static void reduce(Deque<SqlExpression> values, Deque<Operator> waiting, int precedence) {
    while (!waiting.isEmpty() && precedence(waiting.element()) >= precedence) {
      SqlExpression right = values.pop();
      values.push(apply(waiting.pop(), values.pop(), right));
    }
  }

  private static SqlExpression operand(OperandContext operand) {
    Nesting.checkChain(operand, operand.getChildCount() - 1);
    List<Token> signs = operand.signs;
    SqlExpression result;
    if (endsInNegativeNumber(operand)) {
      result = PrimaryBuilder.negative(signs.getLast(), operand.getStop());
      signs = signs.subList(0, signs.size() - 1);
    } else {
      result = PrimaryBuilder.primary(operand.primary());
    }
    for (SuffixContext suffix : operand.suffix()) {
      result = PrimaryBuilder.suffix(result, suffix);
    }
    for (Token sign : signs.reversed()) {
      result = new Operation(Trees.position(sign), unaryOperator(sign), List.of(result));
    }
    return result;
  }

  private static boolean endsInNegativeNumber(OperandContext operand) {
    int last = operand.getStop().getType();
    return !operand.signs.isEmpty()
        && operand.signs.getLast().getText().equals("-")
        && (last == GoogleSqlLexer.INTEGER || last == GoogleSqlLexer.FLOAT);
  }

  private static SqlExpression apply(Operator operator, SqlExpression... operands) {
    return new Operation(operands[0].position(), operator, List.of(operands));
  }

  private static Operator comparator(Token symbol) {
    return switch (symbol.getText()) {
      case "=" -> Operator.EQUAL;
      case "<" -> Operator.LESS;
      case "<=" -> Operator.LESS_OR_EQUAL;
      case ">" -> Operator.GREATER;
      case ">=" -> Operator.GREATER_OR_EQUAL;
      default -> Operator.NOT_EQUAL;
    };
  }

  private static Operator unaryOperator(Token sign) {
    return switch (sign.getText()) {
      case "+" -> Operator.PLUS;
      case "-" -> Operator.NEGATE;
      default -> Operator.BIT_NOT;
    };
  }

  private static Operator binaryOperator(BinaryOperatorContext symbol) {
    if (symbol.getStop().getStartIndex() > symbol.getStart().getStopIndex() + 1) {
      throw Trees.syntaxError("Unexpected \">\"", symbol.getStop());
    }
    return switch (symbol.getText()) {
      case "*" -> Operator.MULTIPLY;
      case "/" -> Operator.DIVIDE;
      case "||" -> Operator.CONCAT;
      case "+" -> Operator.ADD;
      case "-" -> Operator.SUBTRACT;
      case "<<" -> Operator.SHIFT_LEFT;
      case ">>" -> Operator.SHIFT_RIGHT;
      case "&" -> Operator.BIT_AND;
      case "^" -> Operator.BIT_XOR;
      default -> Operator.BIT_OR;
    };
  }

  private static int precedence(Operator operator) {
    return switch (operator) {
      case MULTIPLY, DIVIDE, CONCAT -> 6;
      case ADD, SUBTRACT -> 5;
      case SHIFT_LEFT, SHIFT_RIGHT -> 4;
      case BIT_AND -> 3;
      case BIT_XOR -> 2;
      default -> 1;
    };
  }
}
