package dev.freshet.sql.analysis;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.analysis.BoundQuery.Output;
import dev.freshet.sql.analysis.Scope.Named;
import dev.freshet.sql.analysis.TableBinder.Scanned;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Assignment;
import dev.freshet.sql.syntax.Path;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.HiddenColumns;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.table.TableName;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/// Binds `` `dataset.prefix*` `` as the union of the tables that match, with the columns of the one
/// created last. Each gives its `_TABLE_SUFFIX` as a literal, so a filter on that folds away the
/// tables that fail it.
record WildcardBinder(TableBinder tables) {
  private static final String SUFFIX = "_TABLE_SUFFIX";

  Scanned bind(Path path) {
    Analysis analysis = tables.analysis();
    TableName pattern = analysis.names().table(path);
    String prefix = pattern.table().substring(0, pattern.table().length() - 1);
    List<Entity.Table> matches = matches(pattern, prefix);
    Layout newest =
        matches.reversed().stream()
            .max(Comparator.comparingLong(table -> table.times().createdMillis()))
            .orElseThrow()
            .layout();

    List<Output> outputs =
        Lists.map(
            newest.columns(), it -> Output.of(it.name(), analysis.newColumn(it.name(), it.type())));
    Column time = analysis.newColumn("_PARTITIONTIME", ScalarType.TIMESTAMP);
    Column suffix = analysis.newColumn(SUFFIX, ScalarType.STRING);
    List<Column> columns = Lists.concat(Lists.map(outputs, Output::column), List.of(time, suffix));

    List<Relation> inputs = new ArrayList<>();
    List<List<Column>> sources = new ArrayList<>();
    for (Entity.Table table : matches) {
      Scanned scanned =
          tables.scan(conformed(table, newest), List.of(HiddenColumns.INGESTION_TIME));
      List<Expr> values = new ArrayList<>();
      outputs.forEach(output -> values.add(valueOf(output, scanned.query(), table.name())));
      values.add(scanned.extra().getFirst());
      values.add(Exprs.string(table.name().table().substring(prefix.length())));
      List<Assignment> assignments =
          Lists.map(
              values,
              it ->
                  new Assignment(
                      it instanceof Column own ? own : analysis.newColumn("", it.type()), it));
      inputs.add(new Relation.Project(scanned.query().relation(), assignments));
      sources.add(Lists.map(assignments, Assignment::column));
    }

    List<Named> pseudo = new ArrayList<>(List.of(Named.pseudo(SUFFIX, suffix)));
    Partitioning partitioning = newest.partitioning();
    if (partitioning != null && partitioning.byIngestionTime()) {
      pseudo.addAll(TableBinder.ingestionNames(partitioning, time));
    }
    Relation union = new Relation.UnionAll(inputs, sources, columns);
    return new Scanned(new BoundQuery(union, outputs, false, List.of()), pseudo, List.of());
  }

  private List<Entity.Table> matches(TableName pattern, String prefix) {
    List<Entity.Table> matches = new ArrayList<>();
    for (Entity entity : tables.analysis().context().catalog().entities(pattern.dataset())) {
      if (entity.name().table().startsWith(prefix)) {
        if (!(entity instanceof Entity.Table table)) {
          throw FreshetException.invalid(
              "Views cannot be queried through prefix. First view " + entity.name());
        }
        matches.add(table);
      }
    }
    if (matches.isEmpty()) {
      throw FreshetException.invalid(pattern + " does not match any table");
    }
    return matches;
  }

  /// The table with its STRUCTs declared as the newest has them. A segment gives fields by name,
  /// and NULL for one that it lacks.
  private static Entity.Table conformed(Entity.Table table, Layout newest) {
    List<TableColumn> columns = new ArrayList<>(table.layout().columns());
    columns.replaceAll(
        own ->
            newest.columns().stream()
                .filter(it -> it.name().equalsIgnoreCase(own.name()))
                .filter(it -> !it.type().equals(own.type()) && fits(own.type(), it.type()))
                .map(it -> new TableColumn(own.id(), Field.of(own.name(), it.type())))
                .findFirst()
                .orElse(own));
    return columns.equals(table.layout().columns())
        ? table
        : table.withLayout(table.layout().withColumns(columns));
  }

  /// Whether the two differ only in which fields their STRUCTs have.
  private static boolean fits(Type own, Type wanted) {
    if (own instanceof ArrayType(Type from) && wanted instanceof ArrayType(Type to)) {
      return fits(from, to);
    }
    if (own instanceof StructType from && wanted instanceof StructType to) {
      return from.fields().stream()
          .allMatch(
              field ->
                  to.fields().stream()
                      .filter(it -> it.name().equalsIgnoreCase(field.name()))
                      .allMatch(it -> fits(field.type(), it.type())));
    }
    return own.equals(wanted);
  }

  /// A column of another type is an error only for a query that reads it.
  private static Expr valueOf(Output wanted, BoundQuery rows, TableName table) {
    Type type = wanted.column().type();
    Optional<Column> own =
        rows.outputs().stream()
            .filter(it -> it.name().equalsIgnoreCase(wanted.name()))
            .map(Output::column)
            .findFirst();
    if (own.isEmpty() || own.get().type().equals(type)) {
      return own.isEmpty() ? new Literal(null, type) : own.get();
    }
    String message =
        "Cannot read field '%s' of type %s as %s in table %s"
            .formatted(wanted.name(), own.get().type(), type, table);
    return Expr.call("error", type, Exprs.string(message));
  }
}
