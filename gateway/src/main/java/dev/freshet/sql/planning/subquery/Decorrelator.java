package dev.freshet.sql.planning.subquery;

import dev.freshet.engine.expression.Traits;
import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.JoinKind;
import dev.freshet.sql.planning.condition.Descent;
import dev.freshet.sql.planning.condition.Equality;
import dev.freshet.sql.relation.ColumnIds;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Aggregate;
import dev.freshet.sql.relation.Relation.ApplyExists;
import dev.freshet.sql.relation.Relation.ApplyIn;
import dev.freshet.sql.relation.Relation.ApplyScalar;
import dev.freshet.sql.relation.Relation.Assignment;
import dev.freshet.sql.relation.Relation.Join;
import dev.freshet.sql.relation.Relation.Limit;
import dev.freshet.sql.relation.Relation.MarkJoin;
import dev.freshet.sql.relation.Relation.Project;
import dev.freshet.sql.relation.Relation.Reference;
import dev.freshet.sql.relation.Relation.Share;
import dev.freshet.sql.relation.Relation.Sort;
import dev.freshet.sql.relation.Relations;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/// Replaces each subquery with a join, the outermost first.
///
/// Where the subquery names outer columns only in filters that can be lifted out, those become the
/// join's condition. Otherwise it is computed for every distinct value of those columns, a
/// [Domain], and joined back by them. One that may fail sees only the outer rows in [Demand].
public final class Decorrelator {
  private final Relation root;
  private final List<Column> outputs;
  private final ColumnIds ids;

  /// The rows that a subquery is applied to, and a condition that those which need it meet.
  private record Outer(Relation rows, Expr demand) {
    Correlation correlation() {
      return new Correlation(rows);
    }
  }

  private Decorrelator(Relation root, List<Column> outputs, ColumnIds ids) {
    this.root = root;
    this.outputs = outputs;
    this.ids = ids;
  }

  /// A plan with no subqueries that gives the same `outputs`.
  public static Relation flatten(Relation root, List<Column> outputs, ColumnIds ids) {
    return new Decorrelator(root, outputs, ids).decorrelate(root);
  }

  private Relation decorrelate(Relation relation) {
    return switch (relation) {
      case ApplyScalar it -> decorrelate(scalar(outer(it, it.subquery()), it.subquery()));
      case ApplyExists it ->
          decorrelate(exists(outer(it, it.subquery()), it.subquery(), it.mark()));
      case ApplyIn it -> decorrelate(in(outer(it, it.subquery()), it));
      default -> Relations.rewriteInputs(relation, this::decorrelate);
    };
  }

  private Outer outer(Relation apply, Relation subquery) {
    boolean mayFail =
        Relations.contains(
            subquery, it -> Relations.expressions(it).stream().anyMatch(Traits::mayFail));
    return new Outer(
        Relations.inputs(apply).getFirst(), mayFail ? Demand.of(apply, root, outputs) : Expr.TRUE);
  }

  private Relation scalar(Outer outer, Relation subquery) {
    if (!outer.correlation().isIn(subquery)) {
      return new Join(JoinKind.INNER, outer.rows(), subquery, Expr.TRUE);
    }
    if (subquery instanceof Project(Relation below, List<Assignment> assignments)) {
      List<Assignment> kept = Relations.passThrough(Relations.columns(outer.rows()));
      List<Assignment> own =
          Lists.map(
              assignments,
              it ->
                  Traits.mayFail(it.value())
                      ? new Assignment(it.column(), Expressions.onlyIf(outer.demand(), it.value()))
                      : it);
      return new Project(scalar(outer, below), Lists.union(kept, own));
    }
    if (subquery instanceof Aggregate aggregate && aggregate.keys().isEmpty()) {
      return groupedByEqualities(outer, aggregate)
          .orElseGet(
              () -> overDomain(outer, subquery, (rows, it) -> it.joinAggregate(rows, aggregate)));
    }
    // A row that is not in demand may have no value in the domain.
    JoinKind kind = outer.demand().equals(Expr.TRUE) ? JoinKind.INNER : JoinKind.LEFT;
    return overDomain(
        outer,
        subquery,
        (rows, domain) -> {
          Domain.Dependent dependent = domain.pushInto(subquery);
          return new Join(kind, rows, dependent.relation(), domain.matches(dependent));
        });
  }

  /// Groups by the inner side of each equality, so that an outer row meets at most one group.
  private Optional<Relation> groupedByEqualities(Outer outer, Aggregate aggregate) {
    Correlation correlation = outer.correlation();
    Optional<Lifted> found = Lifted.from(aggregate.input(), correlation);
    if (found.isEmpty() || correlation.isAt(aggregate)) {
      return Optional.empty();
    }
    Relation rows = found.get().relation();
    BitSet innerIds = Relations.columnIds(rows);
    Map<Expr, Column> keys = new LinkedHashMap<>();
    List<Expr> conditions = new ArrayList<>();
    for (Expr conjunct : found.get().conjuncts()) {
      Equality equality = Equality.between(conjunct, correlation.ids(), innerIds).orElse(null);
      if (!Descent.movesFreely(conjunct)
          || (equality == null && Expressions.names(conjunct, innerIds))) {
        return Optional.empty();
      }
      if (equality == null) {
        conditions.add(conjunct);
      } else {
        Column key = keys.computeIfAbsent(equality.right(), this::columnFor);
        conditions.add(new Equality(equality.left(), key, equality.nullSafe()).toExpr());
      }
    }
    List<Assignment> computed = new ArrayList<>();
    keys.forEach((value, key) -> computed.add(new Assignment(key, value)));
    computed.removeIf(it -> it.value() instanceof Column);
    Aggregate grouped =
        new Aggregate(
            Relations.extend(rows, computed), List.copyOf(keys.values()), aggregate.measures());
    return Optional.of(MissingGroups.join(outer.rows(), grouped, Expressions.and(conditions), ids));
  }

  private Relation exists(Outer outer, Relation subquery, Column mark) {
    return switch (subquery) {
      case Project _, Sort _ -> exists(outer, Relations.inputs(subquery).getFirst(), mark);
      case Aggregate it when !it.keys().isEmpty() -> exists(outer, it.input(), mark);
      case Limit it when it.offset() == 0 && it.count() > 0 -> exists(outer, it.input(), mark);
      default ->
          mark(
              outer,
              outer.correlation().isIn(subquery) ? subquery : new Limit(subquery, 0, 1),
              Expr.TRUE,
              mark);
    };
  }

  private Relation in(Outer outer, ApplyIn apply) {
    // The value is evaluated once a row, not once a pair.
    Column value = columnFor(apply.value());
    List<Assignment> computed =
        value.equals(apply.value()) ? List.of() : List.of(new Assignment(value, apply.value()));
    Outer extended = new Outer(Relations.extend(outer.rows(), computed), outer.demand());
    Expr test = Expressions.test(Operators.EQUAL, value, apply.candidate());
    return mark(extended, apply.subquery(), test, apply.mark());
  }

  private Relation mark(Outer outer, Relation subquery, Expr test, Column mark) {
    Optional<Lifted> lifted = Lifted.from(subquery, outer.correlation());
    if (lifted.isPresent()) {
      Expr condition = Expressions.and(lifted.get().conjuncts());
      Expr shielded =
          Traits.mayFail(condition) ? Expressions.and(outer.demand(), condition) : condition;
      return new MarkJoin(outer.rows(), lifted.get().relation(), shielded, test, mark);
    }
    return overDomain(
        outer,
        subquery,
        (rows, domain) -> {
          Domain.Dependent dependent = domain.pushInto(subquery);
          return new MarkJoin(rows, dependent.relation(), domain.matches(dependent), test, mark);
        });
  }

  /// Computes the outer rows once, for themselves and for their domain: a second run might give
  /// others.
  private Relation overDomain(
      Outer outer, Relation subquery, BiFunction<Relation, Domain, Relation> join) {
    int id = ids.createShare();
    List<Column> columns = Relations.columns(outer.rows());
    Domain domain = new Domain(id, outer.correlation().namedIn(subquery), outer.demand(), ids);
    return new Share(
        id, outer.rows(), columns, join.apply(new Reference(id, columns, columns), domain));
  }

  private Column columnFor(Expr value) {
    return value instanceof Column column ? column : ids.create("key", value.type());
  }
}
