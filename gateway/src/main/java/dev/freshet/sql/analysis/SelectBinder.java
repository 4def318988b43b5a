package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.sql.analysis.BoundQuery.Output;
import dev.freshet.sql.analysis.Scope.Named;
import dev.freshet.sql.analysis.SelectList.Item;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.syntax.SqlExpression;
import dev.freshet.sql.syntax.SqlExpression.IntegerLiteral;
import dev.freshet.sql.syntax.SqlExpression.Name;
import dev.freshet.sql.syntax.SqlQuery.GroupBy;
import dev.freshet.sql.syntax.SqlQuery.OrderKey;
import dev.freshet.sql.syntax.SqlQuery.Select;
import dev.freshet.sql.syntax.SqlQuery.SelectAs;
import dev.freshet.storage.error.FreshetException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Binds one SELECT: first every clause, so that all its aggregates are known, and then the
/// operators in the order that they run.
final class SelectBinder {
  private final Analysis analysis;
  private final Select select;
  private final Deferred deferred;
  private final Measures measures;
  private final WindowCalls windows;
  private final RelationBuilder rows;
  private final Scope from;
  private final boolean piped;

  SelectBinder(Analysis analysis, Select select, Scope outer) {
    this(analysis, select, outer, new Deferred(analysis));
  }

  private SelectBinder(Analysis analysis, Select select, Scope outer, Deferred deferred) {
    this(
        analysis,
        select,
        deferred,
        new FromBinder(analysis, deferred, outer).bind(select.from()),
        false);
  }

  /// For a pipe's SELECT, which takes no aggregate.
  SelectBinder(Analysis analysis, Select select, Deferred deferred, FromBinder.Source source) {
    this(analysis, select, deferred, source, true);
  }

  private SelectBinder(
      Analysis analysis,
      Select select,
      Deferred deferred,
      FromBinder.Source source,
      boolean piped) {
    this.analysis = analysis;
    this.select = select;
    this.deferred = deferred;
    this.piped = piped;
    this.measures = new Measures(analysis, deferred);
    this.windows = new WindowCalls(analysis, deferred, source.scope(), select.windows());
    this.rows = source.rows();
    this.from = source.scope();
  }

  BoundQuery bind(List<OrderKey> orderBy) {
    where();
    ExpressionBinder list =
        piped ? binder(from, "pipe SELECT", null) : binder(from, "SELECT list", measures);
    List<Item> items = new SelectList(list.with(windows)).bind(select.items());
    GroupBy groupBy = select.groupBy();
    boolean grouped = groupBy != null || !measures.isEmpty();
    List<Named> keys = groupKeys(items);
    for (Named key : keys) {
      Types.checkGroupable(key.value().type(), "GROUP BY");
      windows.refuseIn(key.value(), "GROUP BY");
    }
    Scope aliases = from.inner(aliases(items), List.of());
    Expr having = having(aliases, grouped);
    windows.refuseIn(having, "HAVING clause");
    Expr qualify = qualify(aliases, grouped);
    List<Expr> sortValues =
        QueryBinder.sortValues(
            orderBy,
            items.stream().map(Item::column).toList(),
            binder(aliases, "ORDER BY clause", grouped ? measures : null).with(windows));

    Set<Column> masked =
        grouped
            ? measures.aggregate(rows, keys, groupBy == null ? List.of(List.of()) : groupBy.sets())
            : Set.of();
    rows.filter(having);
    windows.compute(rows);
    rows.filter(qualify);
    List<Output> outputs = items.stream().map(item -> output(item, masked)).toList();
    if (select.distinct()) {
      distinct(items, outputs);
    }
    QueryBinder.sort(rows, orderBy, sortValues);
    return finish(outputs);
  }

  private void where() {
    SqlExpression where = select.where();
    if (where != null) {
      if (select.from() == null) {
        throw invalidQuery("Query without FROM clause cannot have a WHERE clause")
            .at(where.position());
      }
      rows.filter(binder(from, "WHERE clause", null).condition(where));
    }
  }

  private List<Named> groupKeys(List<Item> items) {
    GroupBy groupBy = select.groupBy();
    if (groupBy == null) {
      return List.of();
    }
    if (groupBy.all()) {
      return items.stream()
          .map(Item::named)
          .filter(
              item ->
                  !measures.occurIn(item.value())
                      && !windows.occurIn(item.value())
                      && rows.feeds(item.value()))
          .toList();
    }
    // A literal that a grouping set lacks is NULL too, so it needs a column.
    boolean masks = groupBy.sets().size() > 1;
    List<Named> selected =
        Lists.map(
            items,
            it ->
                masks && it.value().expr() instanceof Expr.Literal
                    ? new Named(it.name(), it.column())
                    : it.named());
    List<Named> keys = new ArrayList<>();
    for (SqlExpression key : groupBy.keys()) {
      try {
        keys.add(groupKey(key, selected));
      } catch (FreshetException failure) {
        throw failure.at(key.position());
      }
    }
    return masks ? hidingDerived(keys, groupBy.keys()) : keys;
  }

  /// In `SELECT a + 1 ... GROUP BY ROLLUP(a, a + 1)` the value comes from the key `a`. So a key
  /// that others determine hides behind a column, unless the query named it by an alias or a
  /// number.
  private List<Named> hidingDerived(List<Named> keys, List<SqlExpression> written) {
    List<Expr> values = Lists.map(keys, Named::value);
    Map<Expr, Column> hidden = new HashMap<>();
    List<Named> result = new ArrayList<>();
    for (Named key : keys) {
      SqlExpression form = written.get(result.size());
      boolean derived =
          !(form instanceof Name || form instanceof IntegerLiteral)
              && values.containsAll(Expressions.columns(key.value()));
      result.add(
          derived
              ? new Named("", hidden.computeIfAbsent(key.value(), it -> deferred.alias("", it)))
              : key);
    }
    return result;
  }

  /// An alias counts only by itself: within an expression, names are the FROM clause's.
  private Named groupKey(SqlExpression key, List<Named> selected) {
    Optional<Named> item =
        switch (key) {
          case IntegerLiteral number ->
              Optional.of(QueryBinder.ordinal(selected, number, "GROUP BY"));
          case Name name -> Scope.column(selected, name.text());
          default -> Optional.empty();
        };
    if (item.isPresent() && measures.occurIn(item.get().value())) {
      String column =
          key instanceof IntegerLiteral number ? "" + number.value() : item.get().name();
      throw invalidQuery(
          "Column "
              + column
              + " contains an aggregation function, which is not allowed in GROUP BY");
    }
    return item.orElseGet(() -> new Named("", binder(from, "GROUP BY", null).bind(key).expr()));
  }

  /// Items with the same name and value are one alias, not an ambiguous pair.
  private static List<Named> aliases(List<Item> items) {
    Map<Named, Named> distinct = new LinkedHashMap<>();
    for (Item item : items) {
      Named key = new Named(item.name().toLowerCase(Locale.ROOT), item.value().expr());
      distinct.putIfAbsent(key, new Named(item.name(), item.column()));
    }
    return List.copyOf(distinct.values());
  }

  private Expr having(Scope aliases, boolean grouped) {
    SqlExpression having = select.having();
    if (having == null) {
      return Expr.TRUE;
    }
    if (!grouped) {
      throw invalidQuery("The HAVING clause requires GROUP BY or aggregation to be present")
          .at(having.position());
    }
    return binder(aliases, "HAVING clause", measures).condition(having);
  }

  private Expr qualify(Scope aliases, boolean grouped) {
    SqlExpression qualify = select.qualify();
    if (qualify == null) {
      return Expr.TRUE;
    }
    Expr condition =
        binder(aliases, "QUALIFY clause", grouped ? measures : null)
            .with(windows)
            .condition(qualify);
    if (windows.isEmpty()) {
      throw invalidQuery("The QUALIFY clause requires an analytic function to be present")
          .at(qualify.position());
    }
    return condition;
  }

  private Output output(Item item, Set<Column> masked) {
    Column column = rows.column(item.name(), item.column());
    return masked.contains(column) && !item.value().isUntyped()
        ? Output.of(item.name(), column)
        : new Output(item.name(), column, item.value().readFrom(column));
  }

  private void distinct(List<Item> items, List<Output> outputs) {
    Map<Expr, Column> selected = new LinkedHashMap<>();
    for (int i = 0; i < items.size(); i++) {
      Column column = outputs.get(i).column();
      Types.checkGroupable(column.type(), "SELECT DISTINCT");
      selected.put(column, column);
      selected.putIfAbsent(items.get(i).value().expr(), column);
    }
    rows.distinct(selected);
  }

  private BoundQuery finish(List<Output> outputs) {
    if (select.as() == SelectAs.STRUCT) {
      Typed struct =
          ValueBinder.struct(
              outputs.stream().map(Output::name).toList(),
              outputs.stream().map(Output::value).toList());
      Column column = rows.column("struct", struct.expr());
      return rows.finish(List.of(new Output("", column, struct.readFrom(column))), true);
    }
    if (select.as() == SelectAs.VALUE && outputs.size() > 1) {
      throw invalidQuery("SELECT AS VALUE query must have exactly one column")
          .at(select.position());
    }
    return rows.finish(outputs, select.as() == SelectAs.VALUE);
  }

  private ExpressionBinder binder(Scope scope, String clause, @Nullable Measures allowed) {
    return new ExpressionBinder(analysis, scope, deferred, clause, allowed);
  }
}
