package dev.freshet.sql.planning.subquery;

import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.JoinKind;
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
import dev.freshet.sql.relation.Relation.Filter;
import dev.freshet.sql.relation.Relation.Join;
import dev.freshet.sql.relation.Relation.Limit;
import dev.freshet.sql.relation.Relation.Project;
import dev.freshet.sql.relation.Relation.Reference;
import dev.freshet.sql.relation.Relation.Sort;
import dev.freshet.sql.relation.Relation.UnionAll;
import dev.freshet.sql.relation.Relation.Unnest;
import dev.freshet.sql.relation.Relations;
import dev.freshet.sql.relation.Renaming;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.vector.SortKey;
import java.util.ArrayList;
import java.util.List;

/// The distinct values of the outer columns that a subquery names. Pushing it down through the
/// subquery gives the subquery's rows for all those values at once, as in Neumann and Kemper's
/// "Unnesting Arbitrary Queries".
final class Domain {
  private final int shareId;
  private final Correlation outer;
  private final Expr demand;
  private final ColumnIds ids;

  /// A relation that names no outer column. Each row has in `values` the outer values it is for.
  record Dependent(Relation relation, List<Column> values) {}

  /// The values in those rows of a shared relation that meet `demand`.
  Domain(int shareId, Correlation outer, Expr demand, ColumnIds ids) {
    this.demand = demand;
    this.shareId = shareId;
    this.outer = outer;
    this.ids = ids;
  }

  /// The condition that pairs an outer row with its rows of a subquery.
  Expr matches(Dependent dependent) {
    return same(outer.columns(), dependent.values());
  }

  /// Each outer row with the one row of an aggregate that has no keys.
  Relation joinAggregate(Relation rows, Aggregate aggregate) {
    return joinAggregate(new Dependent(rows, outer.columns()), aggregate).relation();
  }

  Dependent pushInto(Relation relation) {
    if (!outer.isIn(relation)) {
      Dependent domain = read();
      return new Dependent(
          new Join(JoinKind.INNER, relation, domain.relation(), Expr.TRUE), domain.values());
    }
    return switch (relation) {
      case Filter _, Unnest _, ApplyScalar _, ApplyExists _, ApplyIn _ -> {
        Dependent input = pushInto(Relations.inputs(relation).getFirst());
        yield new Dependent(
            Relations.withInput(bind(relation, input), input.relation()), input.values());
      }
      case Project project -> {
        Dependent input = pushInto(project.input());
        List<Assignment> assignments = ((Project) bind(project, input)).assignments();
        yield new Dependent(
            new Project(
                input.relation(), Lists.union(assignments, Relations.passThrough(input.values()))),
            input.values());
      }
      case Aggregate it when it.keys().isEmpty() -> joinAggregate(read(), it);
      case Aggregate aggregate -> group(aggregate);
      case Relation.Window window -> window(window);
      case Join join -> join(join);
      case UnionAll union -> union(union);
      case Sort sort -> pushInto(sort.input());
      case Limit limit -> limit(limit);
      default ->
          throw FreshetException.notImplemented(
              "a correlated " + relation.getClass().getSimpleName());
    };
  }

  /// The domain itself, under new ids.
  private Dependent read() {
    List<Column> sources = Lists.union(outer.columns(), Expressions.columns(demand));
    List<Column> copies = Lists.map(sources, ids::copy);
    Expr wanted = Expressions.substitute(demand, Lists.zip(sources, copies));
    Relation rows = Relations.filter(new Reference(shareId, sources, copies), List.of(wanted));
    List<Column> values = copies.subList(0, outer.columns().size());
    return new Dependent(new Aggregate(rows, values, List.of()), values);
  }

  private Dependent group(Aggregate aggregate) {
    Dependent input = pushInto(aggregate.input());
    Aggregate bound = (Aggregate) bind(aggregate, input);
    return new Dependent(
        new Aggregate(
            input.relation(), Lists.union(bound.keys(), input.values()), bound.measures()),
        input.values());
  }

  private Dependent window(Relation.Window window) {
    Dependent input = pushInto(window.input());
    Relation.Window bound = (Relation.Window) bind(window, input);
    List<Column> partition = Lists.union(input.values(), bound.partition());
    return new Dependent(
        new Relation.Window(input.relation(), partition, bound.order(), bound.functions()),
        input.values());
  }

  private Dependent joinAggregate(Dependent rows, Aggregate aggregate) {
    Dependent groups = group(aggregate);
    Expr condition = same(rows.values(), groups.values());
    return new Dependent(
        MissingGroups.join(rows.relation(), (Aggregate) groups.relation(), condition, ids),
        rows.values());
  }

  private Dependent join(Join join) {
    JoinKind kind = join.kind();
    if (kind == JoinKind.RIGHT
        || (kind == JoinKind.INNER && !outer.isIn(join.left()) && outer.isIn(join.right()))) {
      JoinKind mirrored = kind == JoinKind.RIGHT ? JoinKind.LEFT : kind;
      return join(join.mirroredAs(mirrored));
    }
    Dependent left = pushInto(join.left());
    Expr condition =
        Expressions.substitute(join.condition(), Lists.zip(outer.columns(), left.values()));
    if (kind != JoinKind.FULL && !outer.isIn(join.right())) {
      return new Dependent(new Join(kind, left.relation(), join.right(), condition), left.values());
    }
    Dependent right = pushInto(join.right());
    condition = Expressions.and(same(left.values(), right.values()), condition);
    Relation joined = new Join(kind, left.relation(), right.relation(), condition);
    if (kind != JoinKind.FULL) {
      return new Dependent(joined, left.values());
    }
    List<Assignment> either = new ArrayList<>();
    Lists.zip(left.values(), right.values())
        .forEach(
            (first, second) ->
                either.add(
                    new Assignment(
                        ids.copy(first),
                        Expr.call(Operators.COALESCE, first.type(), first, second))));
    return new Dependent(Relations.extend(joined, either), Lists.map(either, Assignment::column));
  }

  private Dependent union(UnionAll union) {
    List<Relation> inputs = new ArrayList<>();
    List<List<Column>> sources = new ArrayList<>();
    for (int i = 0; i < union.inputs().size(); i++) {
      Dependent input = pushInto(union.inputs().get(i));
      inputs.add(input.relation());
      sources.add(Lists.concat(renaming(input).columns(union.sources().get(i)), input.values()));
    }
    List<Column> values = Lists.map(outer.columns(), ids::copy);
    return new Dependent(
        new UnionAll(inputs, sources, Lists.concat(union.columns(), values)), values);
  }

  private Dependent limit(Limit limit) {
    Relation rows = limit.input() instanceof Sort sort ? sort.input() : limit.input();
    Dependent input = pushInto(rows);
    // An outer column is the same for all the rows of one group, so it orders nothing.
    List<SortKey> order =
        limit.input() instanceof Sort sort
            ? Lists.filter(sort.keys(), key -> !outer.ids().get(key.column()))
            : List.of();
    return new Dependent(
        LimitPerGroup.of(
            new Limit(input.relation(), limit.offset(), limit.count()), order, input.values(), ids),
        input.values());
  }

  /// A relation that names the columns of `input` in place of the outer ones.
  private Relation bind(Relation relation, Dependent input) {
    return renaming(input).applyTo(relation);
  }

  private Renaming renaming(Dependent input) {
    return new Renaming(Lists.zip(outer.columns(), input.values()));
  }

  private static Expr same(List<Column> left, List<Column> right) {
    List<Expr> equalities = new ArrayList<>();
    Lists.zip(left, right).forEach((a, b) -> equalities.add(new Equality(a, b, true).toExpr()));
    return Expressions.and(equalities);
  }
}
