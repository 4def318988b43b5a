package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.INT64;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.sql.analysis.BoundQuery.Ordering;
import dev.freshet.sql.analysis.Scope.WithQuery;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.syntax.SqlExpression;
import dev.freshet.sql.syntax.SqlExpression.IntegerLiteral;
import dev.freshet.sql.syntax.SqlQuery;
import dev.freshet.sql.syntax.SqlQuery.NamedQuery;
import dev.freshet.sql.syntax.SqlQuery.OrderKey;
import dev.freshet.sql.syntax.SqlQuery.Parenthesized;
import dev.freshet.sql.syntax.SqlQuery.QueryBody;
import dev.freshet.sql.syntax.SqlQuery.Select;
import dev.freshet.sql.syntax.SqlQuery.SetOperation;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/// Binds what surrounds a query's body: WITH, ORDER BY and LIMIT.
record QueryBinder(Analysis analysis) {
  BoundQuery bind(SqlQuery query, Scope outer) {
    List<WithQuery> definitions = new ArrayList<>();
    Scope scope = define(query.with(), query.recursive(), outer, definitions);
    // Only a SELECT's own ORDER BY can see its FROM clause.
    BoundQuery bound =
        query.body() instanceof Select select
            ? new SelectBinder(analysis, select, scope).bind(query.orderBy())
            : sorted(body(query.body(), scope), query.orderBy(), scope);
    // Last first, since checking one may use those before it.
    definitions.reversed().forEach(definition -> definition.check(analysis));
    return limited(bound, query);
  }

  /// The scope after a WITH clause, whose queries are added to `definitions`.
  static Scope define(
      List<NamedQuery> queries, boolean recursive, Scope outer, List<WithQuery> definitions) {
    Scope scope = outer;
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (NamedQuery named : queries) {
      if (!names.add(named.name().text())) {
        throw invalidQuery("Duplicate alias " + named.name() + " for WITH subquery")
            .at(named.name().position());
      }
      definitions.add(new WithQuery(named, scope));
      scope = scope.defining(definitions.getLast());
    }
    if (recursive) {
      for (WithQuery query :
          definitions.subList(definitions.size() - queries.size(), definitions.size())) {
        query.makeRecursive(scope);
      }
    }
    return scope;
  }

  BoundQuery body(QueryBody body, Scope scope) {
    return switch (body) {
      case Select select -> new SelectBinder(analysis, select, scope).bind(List.of());
      case Parenthesized nested -> analysis.query(nested.query(), scope);
      case SqlQuery.Piped piped -> PipeBinder.bind(analysis, piped, scope);
      case SetOperation operation ->
          new SetOperationBinder(
                  analysis,
                  operation.combination(),
                  Lists.map(operation.inputs(), QueryBody::position))
              .combine(Lists.map(operation.inputs(), input -> body(input, scope)));
    };
  }

  /// The values of ORDER BY's keys, where a number stands for one of `selected`.
  static List<Expr> sortValues(
      List<OrderKey> keys, List<Column> selected, ExpressionBinder binder) {
    List<Expr> values = new ArrayList<>();
    for (OrderKey key : keys) {
      Expr value =
          key.expression() instanceof IntegerLiteral number
              ? ordinal(selected, number, "ORDER BY")
              : binder.bind(key.expression()).expr();
      values.add(orderable(value, key));
    }
    return values;
  }

  static void sort(RelationBuilder rows, List<OrderKey> keys, List<Expr> values) {
    List<Ordering> order = new ArrayList<>();
    for (OrderKey key : keys) {
      Column column = rows.column("", values.get(order.size()));
      order.add(new Ordering(column, key.descending(), key.nullsFirst()));
    }
    if (!order.isEmpty()) {
      rows.sort(order);
    }
  }

  static <T> T ordinal(List<T> selected, IntegerLiteral number, String clause) {
    if (number.value() < 1 || number.value() > selected.size()) {
      throw invalidQuery(
              "%s is out of range: column number %d, but the SELECT list has %d"
                  .formatted(clause, number.value(), selected.size()))
          .at(number.position());
    }
    return selected.get((int) number.value() - 1);
  }

  static Expr orderable(Expr value, OrderKey key) {
    if (!Types.isOrderable(value.type())) {
      throw invalidQuery("ORDER BY does not support expressions of type " + value.type())
          .at(key.expression().position());
    }
    return value;
  }

  static long count(Analysis analysis, SqlExpression count, String clause) {
    if (ExpressionBinder.constant(analysis, count, INT64, clause) instanceof Long rows
        && rows >= 0) {
      return rows;
    }
    throw invalidQuery(clause + " expects a non-negative integer literal or parameter")
        .at(count.position());
  }

  private BoundQuery sorted(BoundQuery query, List<OrderKey> keys, Scope outer) {
    if (keys.isEmpty()) {
      return query;
    }
    Deferred deferred = new Deferred(analysis);
    RelationBuilder rows = RelationBuilder.over(analysis, deferred, query);
    var binder =
        new ExpressionBinder(analysis, query.scope(outer, null), deferred, "ORDER BY clause", null);
    sort(rows, keys, sortValues(keys, query.columns(), binder));
    return rows.finish(query.outputs(), query.valueTable());
  }

  private BoundQuery limited(BoundQuery bound, SqlQuery query) {
    SqlExpression limit = query.limit();
    if (limit == null) {
      return bound;
    }
    Relation relation = limit(bound.relation(), limit, query.offset());
    return new BoundQuery(relation, bound.outputs(), bound.valueTable(), bound.order());
  }

  Relation limit(Relation rows, SqlExpression limit, @Nullable SqlExpression offset) {
    return new Relation.Limit(
        rows,
        offset == null ? 0 : count(analysis, offset, "OFFSET"),
        count(analysis, limit, "LIMIT"));
  }
}
