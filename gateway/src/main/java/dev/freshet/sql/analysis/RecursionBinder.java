package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.error.FreshetException.notImplemented;

import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.JoinKind;
import dev.freshet.sql.analysis.BoundQuery.Output;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relations;
import dev.freshet.sql.syntax.SqlQuery;
import dev.freshet.sql.syntax.SqlQuery.NamedQuery;
import dev.freshet.sql.syntax.SqlQuery.Parenthesized;
import dev.freshet.sql.syntax.SqlQuery.QueryBody;
import dev.freshet.sql.syntax.SqlQuery.SetOperation;
import dev.freshet.sql.syntax.SqlQuery.SetOperator;
import dev.freshet.storage.error.FreshetException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Binds one use of a query of WITH RECURSIVE, which may or may not refer to itself.
///
/// It does if it is a union whose last input does. While that input is bound, the query's name
/// stands for the rows of the round before.
final class RecursionBinder {
  private final Analysis analysis;
  private final NamedQuery definition;
  private final int id;
  private @Nullable BoundQuery base;
  private List<Column> previous = List.of();
  private int references;

  RecursionBinder(Analysis analysis, NamedQuery definition) {
    this.analysis = analysis;
    this.definition = definition;
    this.id = analysis.ids().createShare();
  }

  BoundQuery bind(Scope scope) {
    SqlQuery query = definition.query();
    while (query.body() instanceof Parenthesized nested && isBare(query)) {
      query = nested.query();
    }
    if (!(query.body() instanceof SetOperation union)
        || union.combination().operator() != SetOperator.UNION
        || !isBare(query)) {
      return analysis.expand(query, scope);
    }
    List<QueryBody> bodies = union.inputs();

    var all =
        new SetOperationBinder(
            analysis, union.combination(), Lists.map(bodies, QueryBody::position));
    List<BoundQuery> inputs =
        Lists.map(bodies.subList(0, bodies.size() - 1), it -> term(it, scope));
    BoundQuery first = inputs.size() == 1 ? inputs.getFirst() : all.combine(inputs);
    base = first;
    previous = Lists.map(first.columns(), analysis.ids()::copy);
    BoundQuery last = term(bodies.getLast(), scope);
    if (references == 0) {
      return all.combine(Lists.concat(inputs, List.of(last)));
    }
    try {
      return recursion(union.combination(), first, last);
    } catch (FreshetException failure) {
      throw failure.at(bodies.getLast().position());
    }
  }

  private BoundQuery term(QueryBody body, Scope scope) {
    return analysis.expand(
        new SqlQuery(body.position(), List.of(), false, body, List.of(), null, null), scope);
  }

  /// What the query's name stands for within it.
  BoundQuery reference() {
    if (base == null) {
      throw invalidQuery(
          "Recursive query "
              + definition.name()
              + " must have the form <base term> UNION ALL <recursive term>, and no other query may"
              + " lead back to it");
    }
    if (++references > 1) {
      throw invalidQuery(
          "Multiple recursive references to " + definition.name() + " are not allowed");
    }
    List<Column> columns = Lists.map(previous, analysis.ids()::copy);
    return like(base, new Relation.Reference(id, previous, columns), columns);
  }

  private BoundQuery recursion(SqlQuery.Combination union, BoundQuery first, BoundQuery written) {
    if (union.distinct()) {
      throw invalidQuery("A recursive query must use UNION ALL");
    }
    BoundQuery last = written;
    if (union.byName() != null) {
      List<BoundQuery> aligned =
          new NameMatching(analysis, union.byName()).align(List.of(first, written));
      if (!aligned.getFirst().columns().equals(first.columns())) {
        throw notImplemented("a recursive union by name that changes the base term's columns");
      }
      last = aligned.getLast();
    }
    Results.checkWidth(last, previous.size());
    for (int i = 0; i < previous.size(); i++) {
      Typed value = last.outputs().get(i).value();
      if (!Coercions.allows(value, previous.get(i).type())) {
        throw invalidQuery(
            "Cannot coerce column %d of recursive term (%s) to column type in non-recursive term (%s)"
                .formatted(i + 1, value.type(), previous.get(i).type()));
      }
    }
    BoundQuery step = Results.convert(analysis, last, Exprs.types(previous));
    checkPath(step.relation());
    List<Column> columns = Lists.map(previous, analysis.ids()::copy);
    Relation relation =
        new Relation.Recursion(
            id,
            first.relation(),
            step.relation(),
            List.of(first.columns(), step.columns()),
            previous,
            columns);
    if (!Relations.isSelfContained(relation)) {
      throw notImplemented("a recursive query that refers to an enclosing query");
    }
    return like(first, relation, columns);
  }

  /// Each round sees only the rows of the last, so what needs them all cannot lie over them.
  private void checkPath(Relation node) {
    List<Relation> inputs = Relations.inputs(node);
    for (int i = 0; i < inputs.size(); i++) {
      if (Relations.contains(
          inputs.get(i), it -> it instanceof Relation.Reference rows && rows.id() == id)) {
        boolean isFirst = i == 0;
        String obstacle =
            switch (node) {
              case Relation.Aggregate _ -> "under DISTINCT, GROUP BY or an aggregate function";
              case Relation.Window _ -> "under an analytic function";
              case Relation.Sort _, Relation.Limit _ -> "under ORDER BY or LIMIT";
              case Relation.Recursion _ -> "in another recursive query";
              case Relation.Join join ->
                  join.kind() == JoinKind.INNER
                          || (join.kind() != JoinKind.FULL
                              && isFirst != (join.kind() == JoinKind.RIGHT))
                      ? null
                      : "on this side of a " + join.kind() + " join";
              case Relation.UnionAll _ -> null;
              default -> isFirst ? null : "in an expression subquery";
            };
        if (obstacle != null) {
          throw invalidQuery(
              "A recursive reference to " + definition.name() + " is not allowed " + obstacle);
        }
        checkPath(inputs.get(i));
      }
    }
  }

  private static BoundQuery like(BoundQuery named, Relation relation, List<Column> columns) {
    List<Output> outputs = new ArrayList<>();
    named.outputs().forEach(it -> outputs.add(Output.of(it.name(), columns.get(outputs.size()))));
    return new BoundQuery(relation, outputs, named.valueTable(), List.of());
  }

  private static boolean isBare(SqlQuery query) {
    return query.with().isEmpty() && query.orderBy().isEmpty() && query.limit() == null;
  }
}
