package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.FLOAT64;

import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.analysis.BoundQuery.Output;
import dev.freshet.sql.analysis.FromBinder.Source;
import dev.freshet.sql.analysis.Scope.Named;
import dev.freshet.sql.analysis.Scope.Range;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.syntax.FromItem;
import dev.freshet.sql.syntax.Identifier;
import dev.freshet.sql.syntax.Pipe;
import dev.freshet.sql.syntax.SqlQuery;
import dev.freshet.sql.syntax.SqlQuery.Piped;
import dev.freshet.sql.syntax.SqlQuery.Replacement;
import dev.freshet.sql.syntax.SqlQuery.SelectItem;
import dev.freshet.sql.syntax.SqlQuery.Star;
import dev.freshet.sql.syntax.WindowSpec;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Position;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Binds a query in pipe syntax. Each operator takes the rows and the names that the last one left.
final class PipeBinder {
  private final Analysis analysis;
  private final Deferred deferred;
  private final List<Scope.WithQuery> definitions = new ArrayList<>();
  private Scope outer;
  private Source table;

  /// The query whose columns the table still has. They may be literals, or one value.
  private @Nullable BoundQuery unchanged;

  private PipeBinder(Analysis analysis, Scope outer, @Nullable FromItem first) {
    this.analysis = analysis;
    this.deferred = new Deferred(analysis);
    this.outer = outer;
    this.table = from().bind(first);
  }

  static BoundQuery bind(Analysis analysis, Piped query, Scope outer) {
    PipeBinder binder = new PipeBinder(analysis, outer, query.from());
    if (query.start() != null) {
      binder.restart(analysis.query(query.start(), outer));
    }
    for (Pipe.Placed pipe : query.pipes()) {
      try {
        analysis.descend(2);
        binder.apply(pipe.operator(), pipe.position());
      } catch (FreshetException failure) {
        throw failure.at(pipe.position());
      }
    }
    analysis.ascend(2 * query.pipes().size());
    binder.definitions.reversed().forEach(definition -> definition.check(analysis));
    return binder.result();
  }

  private void apply(Pipe pipe, Position position) {
    RelationBuilder rows = table.rows();
    switch (pipe) {
      case Pipe.Select it ->
          restart(new SelectBinder(analysis, it.select(), deferred, table).bind(List.of()));
      case Pipe.Aggregate it ->
          restart(new PipeAggregateBinder(analysis, deferred, table).bind(it));
      case Pipe.Extend it -> extend(it);
      case Pipe.Assign it -> assign(it.values());
      case Pipe.Drop it -> drop(it.columns());
      case Pipe.Rename it -> rename(it);
      case Pipe.As it -> {
        BoundQuery query = result();
        restart(query);
        table = new Source(table.rows(), query.scope(outer, it.alias()));
      }
      case Pipe.Where it -> {
        WindowCalls windows = windows(List.of());
        Expr condition = binder("pipe WHERE clause").with(windows).condition(it.condition());
        windows.compute(rows);
        rows.filter(condition);
      }
      case Pipe.OrderBy it -> {
        WindowCalls windows = windows(List.of());
        List<Expr> values =
            QueryBinder.sortValues(
                it.keys(), result().columns(), binder("ORDER BY clause").with(windows));
        windows.compute(rows);
        QueryBinder.sort(rows, it.keys(), values);
      }
      case Pipe.Limit it ->
          rows.replace(new QueryBinder(analysis).limit(rows.relation(), it.count(), it.offset()));
      case Pipe.Sample it -> {
        Literal share = new Literal(new TableBinder(analysis).share(it.percent()), FLOAT64);
        rows.filter(Expressions.test(Operators.LESS, Expr.call("rand", FLOAT64), share));
      }
      case Pipe.Distinct _ -> distinct();
      case Pipe.Combine it -> {
        List<BoundQuery> others = Lists.map(it.others(), query -> analysis.query(query, outer));
        List<Position> places =
            Lists.concat(List.of(position), Lists.map(it.others(), SqlQuery::position));
        restart(
            new SetOperationBinder(analysis, it.combination(), places)
                .combine(Lists.concat(List.of(result()), others)));
      }
      case Pipe.Join it -> {
        table = new JoinBinder(from(), it.join(), table).bind();
        unchanged = null;
      }
      case Pipe.With it -> {
        outer = QueryBinder.define(it.queries(), it.recursive(), outer, definitions);
        table = new Source(rows, outer.inner(table.scope().columns(), table.scope().ranges()));
      }
      case Pipe.Reshaping it -> {
        table = from().reshape(table, it.reshape(), it.alias());
        unchanged = null;
      }
    }
  }

  private void extend(Pipe.Extend pipe) {
    for (SelectItem item : pipe.items()) {
      if (item instanceof Star star && star.source() == null) {
        throw invalidQuery("EXTEND cannot take *").at(star.position());
      }
    }
    WindowCalls windows = windows(pipe.windows());
    List<SelectList.Item> items =
        new SelectList(binder("pipe EXTEND").with(windows)).bind(pipe.items());
    windows.compute(table.rows());
    List<Named> added =
        Lists.map(items, it -> new Named(it.name(), table.rows().column(it.name(), it.column())));
    change(Lists.concat(table.scope().columns(), added), Lists.map(added, Named::name));
  }

  private void assign(List<Replacement> values) {
    WindowCalls windows = windows(List.of());
    List<Identifier> names = Lists.map(values, Replacement::name);
    List<Integer> places = places(names, "SET");
    List<Expr> bound =
        Lists.map(values, it -> binder("pipe SET").with(windows).bind(it.expression()).expr());
    windows.compute(table.rows());
    List<Named> columns = new ArrayList<>(table.scope().columns());
    for (int i = 0; i < places.size(); i++) {
      String name = names.get(i).text();
      columns.set(places.get(i), new Named(name, table.rows().column(name, bound.get(i))));
    }
    change(columns, Lists.map(names, Identifier::text));
  }

  private void drop(List<Identifier> names) {
    List<Named> columns = new ArrayList<>(table.scope().columns());
    for (Identifier name : names) {
      if (!columns.removeIf(column -> name.is(column.name()))) {
        throw invalidQuery("Column name in pipe DROP not found in input table: " + name)
            .at(name.position());
      }
    }
    if (Named.shown(columns).isEmpty()) {
      throw invalidQuery("Pipe DROP dropped all columns in the input table");
    }
    change(columns, Lists.map(names, Identifier::text));
  }

  private void rename(Pipe.Rename pipe) {
    List<Named> columns = new ArrayList<>(table.scope().columns());
    Lists.zip(places(pipe.columns(), "RENAME"), pipe.names())
        .forEach(
            (place, name) ->
                columns.set(place, new Named(name.text(), columns.get(place).value())));
    change(columns, Lists.map(Lists.concat(pipe.columns(), pipe.names()), Identifier::text));
  }

  /// Where the one column of each name is.
  private List<Integer> places(List<Identifier> names, String operator) {
    List<Named> columns = table.scope().columns();
    List<Integer> places = new ArrayList<>();
    for (Identifier name : names) {
      int[] found =
          IntStream.range(0, columns.size()).filter(i -> name.is(columns.get(i).name())).toArray();
      if (found.length != 1 || places.contains(found[0])) {
        String problem =
            found.length == 0 ? " not found in input table: " : " is ambiguous or repeated: ";
        throw invalidQuery("Column name in pipe " + operator + problem + name).at(name.position());
      }
      places.add(found[0]);
    }
    return places;
  }

  /// Table aliases stay, and reach those of their columns that the table still has.
  private void distinct() {
    RelationBuilder rows = table.rows();
    Map<Expr, Column> keys = new LinkedHashMap<>();
    List<Named> columns = Named.shown(table.scope().columns());
    List<Expr> values = Lists.map(columns, Named::value);
    if (unchanged != null) {
      values.addAll(unchanged.columns());
    }
    for (Expr value : values) {
      Types.checkGroupable(value.type(), "DISTINCT");
      keys.computeIfAbsent(value, _ -> rows.column("", value));
    }
    rows.distinct(keys);
    UnaryOperator<List<Named>> kept =
        names ->
            names.stream()
                .filter(it -> keys.containsKey(it.value()))
                .map(it -> new Named(it.name(), rows.prepare(it.value())))
                .toList();
    List<Range> ranges = new ArrayList<>();
    for (Range range : table.scope().ranges()) {
      Expr value = range.value();
      ranges.add(
          new Range(
              range.alias(),
              kept.apply(range.columns()),
              value != null && keys.containsKey(value) ? rows.prepare(value) : null));
    }
    table = new Source(rows, outer.inner(kept.apply(columns), ranges));
  }

  /// A table alias gives way to a column that takes its name.
  private void change(List<Named> columns, List<String> touched) {
    List<Range> ranges =
        Lists.filter(
            table.scope().ranges(), range -> touched.stream().noneMatch(range.alias()::is));
    table = new Source(table.rows(), outer.inner(columns, ranges));
    unchanged = null;
  }

  private void restart(BoundQuery query) {
    table = new Source(RelationBuilder.over(analysis, deferred, query), query.scope(outer, null));
    unchanged = query;
  }

  private BoundQuery result() {
    RelationBuilder rows = table.rows();
    if (unchanged != null) {
      return rows.finish(unchanged.outputs(), unchanged.valueTable());
    }
    return rows.finish(
        Lists.map(
            Named.shown(table.scope().columns()),
            it -> Output.of(it.name(), rows.column(it.name(), it.value()))),
        false);
  }

  private FromBinder from() {
    return new FromBinder(analysis, deferred, outer);
  }

  private WindowCalls windows(List<WindowSpec.Definition> named) {
    return new WindowCalls(analysis, deferred, table.scope(), named);
  }

  private ExpressionBinder binder(String clause) {
    return new ExpressionBinder(analysis, table.scope(), deferred, clause, null);
  }
}
