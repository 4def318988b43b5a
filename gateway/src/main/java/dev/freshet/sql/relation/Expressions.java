package dev.freshet.sql.relation;

import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/// Builds, takes apart and rewrites expressions.
public final class Expressions {
  private Expressions() {}

  /// The operands of a condition's ANDs, in the order of their evaluation. TRUE has none.
  public static List<Expr> conjuncts(Expr condition) {
    return operands(Operators.AND, Expr.TRUE, condition);
  }

  /// The operands of a condition's ORs, in the order of their evaluation. FALSE has none.
  public static List<Expr> disjuncts(Expr condition) {
    return operands(Operators.OR, Expr.FALSE, condition);
  }

  public static Expr and(Expr... conditions) {
    return and(List.of(conditions));
  }

  public static Expr and(List<Expr> conditions) {
    return connect(Operators.AND, Expr.TRUE, conditions);
  }

  public static Expr or(List<Expr> conditions) {
    return connect(Operators.OR, Expr.FALSE, conditions);
  }

  public static Expr not(Expr condition) {
    return test(Operators.NOT, condition);
  }

  /// A value that is evaluated only where a condition holds, and is NULL elsewhere.
  public static Expr onlyIf(Expr condition, Expr value) {
    Type type = value.type();
    return condition.equals(Expr.TRUE)
        ? value
        : Expr.call(Operators.CASE, type, condition, value, new Literal(null, type));
  }

  /// A call that gives BOOL.
  public static Expr test(String function, Expr... arguments) {
    return Expr.call(function, ScalarType.BOOL, arguments);
  }

  public static boolean isCall(Expr expression, String function) {
    return expression instanceof Call call && call.function().equals(function);
  }

  /// The ids of the columns that an expression names.
  public static BitSet columnIds(Expr expression) {
    return columnIds(List.of(expression));
  }

  public static BitSet columnIds(Collection<? extends Expr> expressions) {
    BitSet ids = new BitSet();
    for (Expr expression : expressions) {
      forEachColumn(expression, column -> ids.set(column.id()));
    }
    return ids;
  }

  /// The columns that an expression names, each once.
  public static List<Column> columns(Expr expression) {
    Set<Column> columns = new LinkedHashSet<>();
    forEachColumn(expression, columns::add);
    return List.copyOf(columns);
  }

  public static void forEachColumn(Expr expression, Consumer<Column> action) {
    switch (expression) {
      case Column column -> action.accept(column);
      case Literal _ -> {}
      case Call call -> {
        for (Expr argument : call.arguments()) {
          forEachColumn(argument, action);
        }
      }
    }
  }

  /// Whether an expression names any of these columns.
  public static boolean names(Expr expression, BitSet ids) {
    return switch (expression) {
      case Column column -> ids.get(column.id());
      case Literal _ -> false;
      case Call call -> {
        for (Expr argument : call.arguments()) {
          if (names(argument, ids)) {
            yield true;
          }
        }
        yield false;
      }
    };
  }

  /// The number of nodes in an expression.
  public static int size(Expr expression) {
    int size = 1;
    if (expression instanceof Call call) {
      for (Expr argument : call.arguments()) {
        size += size(argument);
      }
    }
    return size;
  }

  /// Rewrites each node after its arguments. What does not change is not copied.
  public static Expr rewrite(Expr expression, UnaryOperator<Expr> rewriter) {
    if (expression instanceof Call call) {
      List<Expr> arguments = Lists.rewrite(call.arguments(), it -> rewrite(it, rewriter));
      return rewriter.apply(
          Lists.same(arguments, call.arguments()) ? call : call.withArguments(arguments));
    }
    return rewriter.apply(expression);
  }

  /// Replaces the columns that `values` has.
  public static Expr substitute(Expr expression, Map<Column, ? extends Expr> values) {
    return rewrite(
        expression,
        node -> {
          Expr value = node instanceof Column column ? values.get(column) : null;
          return value == null ? node : value;
        });
  }

  private static List<Expr> operands(String connective, Expr identity, Expr condition) {
    if (condition instanceof Call call && call.function().equals(connective)) {
      List<Expr> operands = new ArrayList<>();
      for (Expr argument : call.arguments()) {
        operands.addAll(operands(connective, identity, argument));
      }
      return operands;
    }
    return condition.equals(identity) ? List.of() : List.of(condition);
  }

  private static Expr connect(String connective, Expr identity, List<Expr> conditions) {
    List<Expr> operands = new ArrayList<>();
    for (Expr condition : conditions) {
      operands.addAll(operands(connective, identity, condition));
    }
    return switch (operands.size()) {
      case 0 -> identity;
      case 1 -> operands.getFirst();
      default -> new Call(connective, operands, ScalarType.BOOL, false);
    };
  }
}
