package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.sql.analysis.BoundQuery.Output;
import dev.freshet.sql.analysis.Scope.Named;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.syntax.FromItem.PathItem;
import dev.freshet.sql.syntax.Path;
import dev.freshet.sql.syntax.SqlExpression;
import dev.freshet.sql.syntax.SqlParser;
import dev.freshet.sql.syntax.SqlQuery;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.HiddenColumns;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.table.TableName;
import dev.freshet.storage.type.ScalarType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Binds what the catalog has under a name in a FROM clause.
record TableBinder(Analysis analysis) {
  /// The rows of a table or view.
  ///
  /// @param pseudo the columns that can be named, but that `*` leaves out
  /// @param extra the hidden columns that were asked for, which have no name
  record Scanned(BoundQuery query, List<Named> pseudo, List<Column> extra) {
    static Scanned of(BoundQuery query) {
      return new Scanned(query, List.of(), List.of());
    }
  }

  Scanned bind(PathItem item) {
    Optional<SystemTable.Name> system = analysis.names().system(item.path());
    if (system.isPresent()) {
      refuseModifiers(item, "a view");
      return Scanned.of(rowsOf(analysis.context().catalog().describe(system.get())));
    }
    if (item.path().parts().getLast().endsWith("*")) {
      refuseModifiers(item, "a wildcard table");
      return new WildcardBinder(this).bind(item.path());
    }
    SqlExpression asOf = item.asOf();
    return switch (asOf == null
        ? analysis.names().find(item.path())
        : findAsOf(item.path(), time(asOf))) {
      case Entity.Table table -> scan(table, List.of(), share(item.samplePercent()));
      case Entity.View view -> {
        refuseModifiers(item, "a view");
        yield Scanned.of(view(view));
      }
    };
  }

  /// The table's rows, with some of its [HiddenColumns].
  Scanned scan(Entity.Table table, List<TableColumn> extra) {
    return scan(table, extra, 1);
  }

  static void refuseModifiers(PathItem item, String kind) {
    if (item.asOf() != null) {
      throw invalidQuery("FOR SYSTEM_TIME AS OF cannot be used with " + kind);
    }
    if (item.samplePercent() != null) {
      throw invalidQuery("TABLESAMPLE cannot be used with " + kind);
    }
  }

  /// The names that a table so partitioned gives to the ingestion time of its rows.
  static List<Named> ingestionNames(@Nullable Partitioning partitioning, Column time) {
    List<Named> names = new ArrayList<>(List.of(Named.pseudo("_PARTITIONTIME", time)));
    if (partitioning instanceof Partitioning.ByTime by && by.unit() == Partitioning.Unit.DAY) {
      Expr date = Expr.call("date", ScalarType.DATE, time, Exprs.string("UTC"));
      names.add(Named.pseudo("_PARTITIONDATE", date));
    }
    return names;
  }

  private Scanned scan(Entity.Table table, List<TableColumn> extra, double share) {
    List<TableColumn> shown = table.layout().columns();
    if (shown.isEmpty()) {
      throw invalidQuery("Table " + table.name() + " does not have a schema");
    }
    List<TableColumn> stored = new ArrayList<>(Lists.concat(shown, extra));
    Partitioning partitioning = table.layout().partitioning();
    boolean byIngestion = partitioning != null && partitioning.byIngestionTime();
    if (byIngestion && !extra.contains(HiddenColumns.INGESTION_TIME)) {
      stored.add(HiddenColumns.INGESTION_TIME);
    }
    List<Column> columns = Lists.map(stored, it -> analysis.newColumn(it.name(), it.type()));
    List<Output> outputs = new ArrayList<>();
    shown.forEach(column -> outputs.add(Output.of(column.name(), columns.get(outputs.size()))));
    return new Scanned(
        new BoundQuery(new Relation.Scan(table, columns, stored, share), outputs, false, List.of()),
        byIngestion
            ? ingestionNames(
                partitioning, columns.get(stored.indexOf(HiddenColumns.INGESTION_TIME)))
            : List.of(),
        columns.subList(shown.size(), shown.size() + extra.size()));
  }

  private BoundQuery rowsOf(SystemTable table) {
    List<Output> outputs =
        Lists.map(
            table.fields(), it -> Output.of(it.name(), analysis.newColumn(it.name(), it.type())));
    Relation rows = new Relation.Values(Lists.map(outputs, Output::column), table.rows());
    return new BoundQuery(rows, outputs, false, List.of());
  }

  Instant time(SqlExpression asOf) {
    String clause = "FOR SYSTEM_TIME AS OF";
    if (ExpressionBinder.constant(analysis, asOf, ScalarType.TIMESTAMP, clause)
        instanceof Instant time) {
      return time;
    }
    throw invalidQuery(clause + " cannot be NULL").at(asOf.position());
  }

  Entity findAsOf(Path path, Instant time) {
    TableName name = analysis.names().table(path);
    return analysis
        .context()
        .catalog()
        .findAsOf(name, time)
        .orElseThrow(
            () ->
                new FreshetException(
                    Reason.NOT_FOUND, "Not found: Table " + name + " as of " + time));
  }

  double share(@Nullable SqlExpression percent) {
    if (percent == null) {
      return 1;
    }
    if (ExpressionBinder.constant(analysis, percent, ScalarType.FLOAT64, "TABLESAMPLE")
            instanceof Double value
        && value >= 0
        && value <= 100) {
      return value / 100;
    }
    throw invalidQuery("PERCENT value must be in the range [0, 100]").at(percent.position());
  }

  /// A view follows its tables as they are now, whatever columns they had when it was made.
  private BoundQuery view(Entity.View view) {
    try {
      SqlQuery query = SqlParser.parseQuery(view.sql());
      BoundQuery bound =
          Results.asColumns(
              analysis,
              analysis.expandView(
                  analysis.context().catalog().within(view.name()),
                  view.name(),
                  view.defaultDataset(),
                  query));
      return view.namesColumns()
          ? Results.rename(bound, view.fields().stream().map(Field::name).toList())
          : bound;
    } catch (FreshetException failure) {
      // The failure's own place is in the view's text, not in this statement's.
      throw new FreshetException(
          failure.reason(), failure.getMessage() + " in view " + view.name() + ", used");
    }
  }
}
