package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.engine.expression.Traits;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.sql.analysis.Scope.Named;
import dev.freshet.sql.syntax.Identifier;
import dev.freshet.sql.syntax.SqlExpression;
import dev.freshet.sql.syntax.SqlQuery.Aliased;
import dev.freshet.sql.syntax.SqlQuery.Replacement;
import dev.freshet.sql.syntax.SqlQuery.SelectItem;
import dev.freshet.sql.syntax.SqlQuery.Star;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.TypeLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/// Binds a SELECT list, expanding its stars.
record SelectList(ExpressionBinder binder) {
  /// A selected value, and the deferred column by which later clauses refer to it.
  record Item(String name, Typed value, Column column) {
    /// As a key to group by. Two calls of `RAND()` are two keys, though they look alike.
    Named named() {
      return new Named(name, Traits.isVolatile(value.expr()) ? column : value.expr());
    }
  }

  List<Item> bind(List<SelectItem> written) {
    List<Item> items = new ArrayList<>();
    for (SelectItem item : written) {
      switch (item) {
        case Aliased aliased ->
            items.add(item(ExpressionBinder.nameOf(aliased), binder.bind(aliased.expression())));
        case Star star
            when star.source() == null
                && binder.scope().columns().isEmpty()
                && binder.scope().ranges().isEmpty() ->
            throw invalidQuery("SELECT * must have a FROM clause").at(star.position());
        case Star star -> items.addAll(star(star));
      }
      if (items.size() > TypeLimits.MAX_FIELDS) {
        throw FreshetException.resourcesExceeded(
            "a SELECT list has more than " + TypeLimits.MAX_FIELDS + " columns");
      }
    }
    return items;
  }

  private Item item(String name, Typed value) {
    return new Item(name, value, binder.deferred().alias(name, value.expr()));
  }

  private List<Item> star(Star star) {
    List<Named> columns = new ArrayList<>(Named.shown(expand(star)));
    for (Identifier name : star.except()) {
      if (!columns.removeIf(column -> name.is(column.name()))) {
        throw missing(name, "EXCEPT");
      }
    }
    if (columns.isEmpty()) {
      throw invalidQuery("SELECT * expands to zero columns").at(star.position());
    }
    Map<String, Typed> replaced = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Replacement replacement : star.replace()) {
      Identifier name = replacement.name();
      long matches = columns.stream().filter(column -> name.is(column.name())).count();
      if (matches == 0) {
        throw missing(name, "REPLACE");
      }
      if (replaced.put(name.text(), binder.bind(replacement.expression())) != null || matches > 1) {
        throw invalidQuery("Column " + name + " in SELECT * REPLACE list is ambiguous")
            .at(name.position());
      }
    }
    List<Item> items = new ArrayList<>();
    for (Named column : columns) {
      Typed value = replaced.get(column.name());
      items.add(
          item(
              column.name(),
              value != null
                  ? value
                  : new Typed.Fixed(binder.mention(column.value(), star.position()))));
    }
    return items;
  }

  private List<Named> expand(Star star) {
    SqlExpression source = star.source();
    if (source == null) {
      return binder.scope().columns();
    }
    Optional<Scope.Range> table = binder.range(source).filter(range -> range.value() == null);
    if (table.isPresent()) {
      return table.get().columns();
    }
    Expr struct = binder.bind(source).expr();
    if (!(struct.type() instanceof StructType)) {
      throw invalidQuery("Dot-star is not supported for type " + struct.type()).at(star.position());
    }
    // Every field must come from the same evaluation.
    return Named.fieldsOf(binder.deferred().stable(struct));
  }

  private static FreshetException missing(Identifier name, String list) {
    return invalidQuery("Column " + name + " in SELECT * " + list + " list does not exist")
        .at(name.position());
  }
}
