package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.syntax.Identifier;
import dev.freshet.sql.syntax.Manipulation;
import dev.freshet.sql.syntax.Manipulation.Assignment;
import dev.freshet.sql.syntax.SqlExpression;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.type.StructType;
import java.util.ArrayList;
import java.util.List;

/// Binds the SET list of an UPDATE to the row that replaces the old one.
record Assignments(EditedTable table, Scope scope) {
  /// An assignment, with the steps from the row down to what it sets.
  private record Item(List<Identifier> path, Manipulation.Cell value) {}

  /// A value for each of the table's [columns][EditedTable#columns].
  List<Expr> bind(List<Assignment> assignments) {
    List<Item> items = assignments.stream().map(this::item).toList();
    List<Expr> row = new ArrayList<>();
    for (TableColumn column : table.columns()) {
      Column old = table.old().get(row.size());
      row.add(assign(column.field(), old, startingAt(items, 0, column.name()), 1));
    }
    return row;
  }

  private Item item(Assignment assignment) {
    List<Identifier> path = assignment.target();
    if (path.size() > 1 && table.alias().is(path.getFirst().text())) {
      path = path.subList(1, path.size());
    }
    Layouts.find(WrittenRow.nameable(table.layout()), path.getFirst());
    return new Item(path, assignment.value());
  }

  /// The new value of what the first `depth` steps of all the `items` lead to.
  private Expr assign(Field field, Expr old, List<Item> items, int depth) {
    if (items.isEmpty()) {
      return old;
    }
    if (items.stream().noneMatch(item -> item.path().size() == depth)) {
      return assignWithin(old, items, depth);
    }
    if (items.size() > 1) {
      throw invalidQuery(
              "Update item " + nameOf(items.get(1)) + " overlaps with " + nameOf(items.getFirst()))
          .at(items.get(1).path().getFirst().position());
    }
    Item item = items.getFirst();
    ExpressionBinder binder = table.binder(scope, "UPDATE clause");
    SqlExpression value = item.value().value();
    return value == null
        ? ColumnDefaults.of(field, binder.analysis().context().environment())
        : binder.bindAs(
            value,
            field.type(),
            found ->
                "Value of type %s cannot be assigned to %s, which has type %s"
                    .formatted(found, nameOf(item), field.type()));
  }

  private Expr assignWithin(Expr old, List<Item> items, int depth) {
    if (!(old.type() instanceof StructType struct)) {
      Identifier field = items.getFirst().path().get(depth);
      throw invalidQuery("Cannot access field " + field + " on a value with type " + old.type())
          .at(field.position());
    }
    for (Item item : items) {
      Identifier field = item.path().get(depth);
      if (struct.fields().stream().noneMatch(part -> field.is(part.name()))) {
        throw invalidQuery("Field name " + field + " does not exist in " + struct)
            .at(field.position());
      }
    }
    List<Expr> parts = new ArrayList<>();
    for (StructType.Field part : struct.fields()) {
      parts.add(
          assign(
              Field.of(part.name(), part.type()),
              Exprs.field(old, parts.size()),
              startingAt(items, depth, part.name()),
              depth + 1));
    }
    return Expr.call(
        Operators.CASE,
        struct,
        Expressions.test(Operators.IS_NULL, old),
        Expr.call("error", struct, Exprs.string("Cannot set field of NULL " + struct)),
        Exprs.construct(struct, parts));
  }

  private static List<Item> startingAt(List<Item> items, int step, String name) {
    return items.stream().filter(item -> item.path().get(step).is(name)).toList();
  }

  private static String nameOf(Item item) {
    return String.join(".", item.path().stream().map(Identifier::text).toList());
  }
}
