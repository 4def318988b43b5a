package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.WindowCall;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.syntax.Identifier;
import dev.freshet.sql.syntax.WindowSpec;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.vector.SortKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/// The window functions of one SELECT, each of which gets a column once its rows are grouped.
final class WindowCalls {
  /// Each is a sort and a level of the plan.
  private static final int MAX_LAYOUTS = 100;

  /// How rows are divided and sorted. Calls that agree on it are computed together.
  record Layout(List<Expr> partition, List<Key> order) {}

  record Key(Expr value, boolean descending, boolean nullsFirst) {}

  private record Use(WindowCall call, List<Expr> inputs) {}

  private final Analysis analysis;
  private final Deferred deferred;
  private final Scope from;
  private final Map<String, WindowSpec> named = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<Layout, Map<Use, Column>> calls = new LinkedHashMap<>();
  private final Set<Column> columns = new HashSet<>();

  /// The names in `definitions` are those of `from`, whichever clause uses them.
  WindowCalls(
      Analysis analysis, Deferred deferred, Scope from, List<WindowSpec.Definition> definitions) {
    this.analysis = analysis;
    this.deferred = deferred;
    this.from = from;
    for (WindowSpec.Definition definition : definitions) {
      if (named.put(definition.name().text(), whole(definition.window())) != null) {
        throw invalidQuery("Duplicate window alias " + definition.name())
            .at(definition.name().position());
      }
    }
  }

  Scope namedScope() {
    return from;
  }

  /// A window with the parts that it takes from a named one.
  WindowSpec whole(WindowSpec window) {
    Identifier name = window.base();
    if (name == null) {
      return window;
    }
    WindowSpec base = named.get(name.text());
    if (base == null) {
      throw invalidQuery("Unrecognized window alias " + name).at(name.position());
    }
    if (!window.partitionBy().isEmpty()) {
      throw invalidQuery("PARTITION BY is not allowed in a window that refers to " + name)
          .at(name.position());
    }
    boolean orders = !window.orderBy().isEmpty();
    if ((orders && !base.orderBy().isEmpty())
        || (base.frame() != null && (orders || window.frame() != null))) {
      throw invalidQuery("A window cannot replace the ORDER BY or the frame of " + name)
          .at(name.position());
    }
    return new WindowSpec(
        window.position(),
        null,
        base.partitionBy(),
        orders ? window.orderBy() : base.orderBy(),
        window.frame() == null ? base.frame() : window.frame());
  }

  Column add(WindowCall call, List<Expr> inputs, Layout layout) {
    Layout settled =
        new Layout(
            layout.partition().stream().map(this::operand).distinct().toList(),
            Lists.map(
                layout.order(),
                key -> new Key(operand(key.value()), key.descending(), key.nullsFirst())));
    Column column =
        calls
            .computeIfAbsent(settled, _ -> new LinkedHashMap<>())
            .computeIfAbsent(
                new Use(call, Lists.map(inputs, this::operand)),
                _ -> analysis.newColumn(call.function(), call.type()));
    if (calls.size() > MAX_LAYOUTS) {
      throw FreshetException.resourcesExceeded(
          "a SELECT has at most " + MAX_LAYOUTS + " ways to partition and order its windows");
    }
    columns.add(column);
    return column;
  }

  private Expr operand(Expr value) {
    if (occurIn(value)) {
      throw invalidQuery("Analytic function cannot be an argument of another analytic function");
    }
    return deferred.stable(value);
  }

  boolean isEmpty() {
    return columns.isEmpty();
  }

  boolean occurIn(Expr value) {
    return deferred.reaches(value, columns::contains);
  }

  /// For what is computed before windows, and may yet name one by an alias.
  void refuseIn(Expr value, String clause) {
    if (occurIn(value)) {
      throw invalidQuery("Analytic function not allowed in " + clause);
    }
  }

  /// Computes every operand first, so that nothing comes between windows that share a shuffle.
  void compute(RelationBuilder rows) {
    Map<Expr, Column> computed = new HashMap<>();
    Function<Expr, Column> column =
        value -> computed.computeIfAbsent(value, _ -> rows.column("", value));
    List<Runnable> steps = new ArrayList<>();
    calls.forEach(
        (layout, uses) -> {
          List<Column> partition = layout.partition().stream().map(column).distinct().toList();
          List<SortKey> order =
              Lists.map(
                  layout.order(),
                  key ->
                      new SortKey(
                          column.apply(key.value()).id(), key.descending(), key.nullsFirst()));
          List<Relation.Analytic> functions = new ArrayList<>();
          uses.forEach(
              (use, result) ->
                  functions.add(
                      new Relation.Analytic(result, use.call(), Lists.map(use.inputs(), column))));
          steps.add(() -> rows.window(partition, order, functions));
        });
    steps.forEach(Runnable::run);
  }
}
