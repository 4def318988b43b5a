package dev.freshet.sql.planning.subquery;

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
/// [Domain], and joined back by them.
public final class Decorrelator {
  private final ColumnIds ids;
  private int shares;

  public Decorrelator(ColumnIds ids) {
    this.ids = ids;
  }

  public Relation decorrelate(Relation relation) {
    return switch (relation) {
      case ApplyScalar(Relation input, Relation subquery) -> decorrelate(scalar(input, subquery));
      case ApplyExists(Relation input, Relation subquery, Column mark) ->
          decorrelate(exists(input, subquery, mark));
      case ApplyIn apply -> decorrelate(in(apply));
      default -> Relations.rewriteInputs(relation, this::decorrelate);
    };
  }

  private Relation scalar(Relation input, Relation subquery) {
    Correlation outer = new Correlation(input);
    if (!outer.isIn(subquery)) {
      return new Join(JoinKind.INNER, input, subquery, Expr.TRUE);
    }
    if (subquery instanceof Project(Relation below, List<Assignment> assignments)) {
      List<Assignment> kept = Relations.passThrough(Relations.columns(input));
      return new Project(new ApplyScalar(input, below), Lists.union(kept, assignments));
    }
    if (subquery instanceof Aggregate aggregate && aggregate.keys().isEmpty()) {
      return groupedByEqualities(input, aggregate, outer)
          .orElseGet(
              () -> overDomain(input, subquery, (rows, it) -> it.joinAggregate(rows, aggregate)));
    }
    return overDomain(
        input,
        subquery,
        (rows, domain) -> {
          Domain.Dependent dependent = domain.pushInto(subquery);
          return new Join(JoinKind.INNER, rows, dependent.relation(), domain.matches(dependent));
        });
  }

  /// Groups by the inner side of each equality, so that an outer row meets at most one group.
  private Optional<Relation> groupedByEqualities(
      Relation input, Aggregate aggregate, Correlation outer) {
    Optional<Lifted> found = Lifted.from(aggregate.input(), outer);
    if (found.isEmpty() || outer.isAt(aggregate)) {
      return Optional.empty();
    }
    Relation rows = found.get().relation();
    BitSet innerIds = Relations.columnIds(rows);
    Map<Expr, Column> keys = new LinkedHashMap<>();
    List<Expr> conditions = new ArrayList<>();
    for (Expr conjunct : found.get().conjuncts()) {
      Optional<Equality> equality = Equality.between(conjunct, outer.ids(), innerIds);
      if (!Descent.movesFreely(conjunct)
          || (equality.isEmpty() && Expressions.names(conjunct, innerIds))) {
        return Optional.empty();
      }
      conditions.add(
          equality
              .map(
                  it ->
                      new Equality(
                          it.left(),
                          keys.computeIfAbsent(it.right(), this::columnFor),
                          it.nullSafe()))
              .map(Equality::toExpr)
              .orElse(conjunct));
    }
    List<Assignment> computed = new ArrayList<>();
    keys.forEach((value, key) -> computed.add(new Assignment(key, value)));
    computed.removeIf(it -> it.value() instanceof Column);
    Aggregate grouped =
        new Aggregate(
            Relations.extend(rows, computed), List.copyOf(keys.values()), aggregate.measures());
    return Optional.of(MissingGroups.join(input, grouped, Expressions.and(conditions), ids));
  }

  private Relation exists(Relation input, Relation subquery, Column mark) {
    return switch (subquery) {
      case Project _, Sort _ -> exists(input, Relations.inputs(subquery).getFirst(), mark);
      case Aggregate it when !it.keys().isEmpty() -> exists(input, it.input(), mark);
      case Limit it when it.offset() == 0 && it.count() > 0 -> exists(input, it.input(), mark);
      default ->
          new Correlation(input).isIn(subquery)
              ? mark(input, subquery, Expr.TRUE, mark)
              : new MarkJoin(input, new Limit(subquery, 0, 1), Expr.TRUE, Expr.TRUE, mark);
    };
  }

  private Relation in(ApplyIn apply) {
    // The value is evaluated once a row, not once a pair.
    Column value = columnFor(apply.value());
    Relation input =
        value.equals(apply.value())
            ? apply.input()
            : Relations.extend(apply.input(), List.of(new Assignment(value, apply.value())));
    Expr test = Expressions.test(Operators.EQUAL, value, apply.candidate());
    return mark(input, apply.subquery(), test, apply.mark());
  }

  private Relation mark(Relation input, Relation subquery, Expr test, Column mark) {
    Optional<Lifted> lifted = Lifted.from(subquery, new Correlation(input));
    if (lifted.isPresent()) {
      Expr condition = Expressions.and(lifted.get().conjuncts());
      return new MarkJoin(input, lifted.get().relation(), condition, test, mark);
    }
    return overDomain(
        input,
        subquery,
        (rows, domain) -> {
          Domain.Dependent dependent = domain.pushInto(subquery);
          return new MarkJoin(rows, dependent.relation(), domain.matches(dependent), test, mark);
        });
  }

  /// Computes `input` once, for its rows and for their domain: a second run might give other rows.
  private Relation overDomain(
      Relation input, Relation subquery, BiFunction<Relation, Domain, Relation> join) {
    int id = shares++;
    List<Column> columns = Relations.columns(input);
    Domain domain = new Domain(id, new Correlation(input).namedIn(subquery), ids);
    return new Share(id, input, columns, join.apply(new Reference(id, columns, columns), domain));
  }

  private Column columnFor(Expr value) {
    return value instanceof Column column ? column : ids.create("key", value.type());
  }
}
