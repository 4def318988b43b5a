package dev.freshet.sql.planning.subquery;

import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.planning.condition.Descent;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Filter;
import dev.freshet.sql.relation.Relation.Join;
import dev.freshet.sql.relation.Relation.Project;
import dev.freshet.sql.relation.Relations;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/// Finds the rows for which a query looks at a subquery's result. In `IF(x = 0, 0, (SELECT ...))`
/// those are the rows where `x = 0` is not TRUE, and the subquery must not fail for any other.
final class Demand {
  private final BitSet results;
  private final BitSet available;

  /// For each place that uses a result, the conditions under which it is reached.
  private final Set<Expr> uses = new LinkedHashSet<>();

  private Demand(BitSet results, BitSet available) {
    this.results = results;
    this.available = available;
  }

  /// A condition on the input of `apply` that never fails, and holds wherever `root` uses its
  /// result.
  static Expr of(Relation apply, Relation root, List<Column> outputs) {
    BitSet available = Relations.columnIds(Relations.inputs(apply).getFirst());
    BitSet results = Relations.columnIds(apply);
    results.andNot(available);
    Demand demand = new Demand(results, available);
    outputs.forEach(output -> demand.visit(output, List.of()));
    demand.visit(root);
    return demand.uses.isEmpty() || demand.uses.contains(Expr.TRUE)
        ? Expr.TRUE
        : Expressions.or(List.copyOf(demand.uses));
  }

  private void visit(Relation node) {
    if (node instanceof Project project) {
      project.assignments().stream()
          .filter(it -> !it.value().equals(it.column()))
          .forEach(it -> visit(it.value(), List.of()));
    } else if (node instanceof Filter || node instanceof Join) {
      Relations.expressions(node).forEach(it -> visit(it, List.of()));
    } else if (Relations.namedIds(node).intersects(results)) {
      uses.add(Expr.TRUE);
    }
    Relations.inputs(node).forEach(this::visit);
  }

  private void visit(Expr expression, List<Expr> path) {
    if (!Expressions.names(expression, results)) {
      return;
    }
    if (expression instanceof Call call) {
      for (int i = 0; i < call.arguments().size(); i++) {
        if (Expressions.names(call.arguments().get(i), results)) {
          visit(call.arguments().get(i), Lists.concat(path, conditionsToReach(call, i)));
        }
      }
    } else {
      uses.add(Expressions.and(Lists.filter(path, this::canBeTestedFirst)));
    }
  }

  private boolean canBeTestedFirst(Expr condition) {
    BitSet missing = Expressions.columnIds(condition);
    missing.andNot(available);
    return missing.isEmpty() && Descent.movesFreely(condition);
  }

  private static List<Expr> conditionsToReach(Call call, int position) {
    List<Expr> arguments = call.arguments();
    List<Expr> earlier = arguments.subList(0, position);
    return switch (call.function()) {
      case Operators.AND -> Lists.map(earlier, it -> isNot(it, Expr.FALSE));
      case Operators.OR -> Lists.map(earlier, it -> isNot(it, Expr.TRUE));
      case Operators.COALESCE -> Lists.map(earlier, it -> Expressions.test(Operators.IS_NULL, it));
      case Operators.CASE -> branchConditions(earlier, when -> when);
      case Operators.SWITCH ->
          branchConditions(
              earlier.stream().skip(1).toList(),
              when -> Expressions.test(Operators.EQUAL, arguments.getFirst(), when));
      default -> List.of();
    };
  }

  /// `earlier` is the WHENs and THENs before an argument. If it ends in a WHEN, that is its THEN.
  private static List<Expr> branchConditions(List<Expr> earlier, UnaryOperator<Expr> test) {
    List<Expr> conditions = new ArrayList<>();
    for (int when = 0; when < earlier.size(); when += 2) {
      Expr condition = test.apply(earlier.get(when));
      conditions.add(when == earlier.size() - 1 ? condition : isNot(condition, Expr.TRUE));
    }
    return conditions;
  }

  private static Expr isNot(Expr condition, Literal truth) {
    return Expressions.not(Expressions.test(Operators.NOT_DISTINCT, condition, truth));
  }
}
