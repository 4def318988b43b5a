package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static java.util.Objects.requireNonNull;

import dev.freshet.engine.plan.Expr;
import dev.freshet.sql.analysis.BoundQuery.Output;
import dev.freshet.sql.analysis.Scope.Named;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.syntax.Pipe;
import dev.freshet.sql.syntax.SqlExpression;
import dev.freshet.sql.syntax.SqlQuery.Aliased;
import dev.freshet.sql.syntax.SqlQuery.OrderKey;
import dev.freshet.sql.syntax.SqlQuery.SelectItem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Binds `|> AGGREGATE`, which gives its keys and then its aggregates.
record PipeAggregateBinder(Analysis analysis, Deferred deferred, FromBinder.Source input) {
  BoundQuery bind(Pipe.Aggregate pipe) {
    RelationBuilder rows = input.rows();
    Map<SqlExpression, Expr> values = new HashMap<>();
    List<Named> keys = new ArrayList<>();
    List<Named> outputs = new ArrayList<>();
    for (Aliased written : pipe.keyNames()) {
      Named key = key(written);
      Types.checkGroupable(key.value().type(), "GROUP BY");
      keys.add(key);
      values.put(written.expression(), key.value());
      // Grouping sets repeat their keys.
      if (pipe.groupBy().sets().size() == 1 || !outputs.contains(key)) {
        outputs.add(key);
      }
    }
    Measures measures = new Measures(analysis, deferred);
    SelectList list =
        new SelectList(
            new ExpressionBinder(analysis, input.scope(), deferred, "pipe AGGREGATE", measures));
    for (SelectItem written : pipe.aggregates()) {
      for (SelectList.Item item : list.bind(List.of(written))) {
        if (!measures.occurIn(item.column())) {
          throw invalidQuery("Pipe AGGREGATE cannot include non-aggregate expressions");
        }
        outputs.add(new Named(item.name(), item.column()));
        if (written instanceof Aliased aliased) {
          values.put(aliased.expression(), item.column());
        }
      }
    }
    measures.aggregate(rows, keys, pipe.groupBy().sets());
    List<Output> columns =
        Lists.map(outputs, it -> Output.of(it.name(), rows.column(it.name(), it.value())));
    List<OrderKey> order = Lists.concat(pipe.keyOrder(), pipe.aggregateOrder());
    QueryBinder.sort(
        rows,
        order,
        Lists.map(
            order,
            key -> QueryBinder.orderable(requireNonNull(values.get(key.expression())), key)));
    return rows.finish(columns, false);
  }

  /// A number stands for a column of the input.
  private Named key(Aliased written) {
    Named key =
        written.expression() instanceof SqlExpression.IntegerLiteral number
            ? QueryBinder.ordinal(Named.shown(input.scope().columns()), number, "GROUP BY")
            : new Named(
                ExpressionBinder.nameOf(written),
                new ExpressionBinder(analysis, input.scope(), deferred, "GROUP BY", null)
                    .bind(written.expression())
                    .expr());
    String name = written.alias() == null ? key.name() : written.alias().text();
    return new Named(
        name,
        key.value() instanceof Expr.Literal
            ? deferred.alias(name, key.value())
            : deferred.stable(key.value()));
  }
}
