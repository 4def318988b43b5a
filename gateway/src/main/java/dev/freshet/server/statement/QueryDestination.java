package dev.freshet.server.statement;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.engine.plan.Step;
import dev.freshet.server.destination.Destination;
import dev.freshet.server.mixer.Reporting;
import dev.freshet.sql.analysis.BoundStatement;
import dev.freshet.sql.analysis.ColumnDefaults;
import dev.freshet.sql.planning.PlannedQuery;
import dev.freshet.sql.relation.Query;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relations;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.segment.TableWriter;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.HiddenColumns;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.table.TableName;
import dev.freshet.storage.type.ScalarType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/// Writes a query's rows to the table that its job names.
record QueryDestination(Workspace workspace, Queries queries, Destination destination) {
  private static final long MAX_BUFFER_BYTES = 4 << 20;

  Execution run(BoundStatement statement) {
    if (!(statement instanceof BoundStatement.Select(Query query))) {
      throw FreshetException.invalid(
          "A destination table needs a SELECT, and this is " + statement.statementType());
    }
    Layout layout = destination.layout(query.fields());
    TableName name = destination.options().table();
    Optional<Instant> time = destination.ingestionTime(layout);
    List<TableColumn> hidden = time.isEmpty() ? List.of() : List.of(HiddenColumns.INGESTION_TIME);
    var step = new Step.Write(name.dataset(), layout, hidden, Step.Removes.NOTHING);
    Query rows = arranged(query, layout, time);
    boolean keepsOrder =
        isOrdered(query.root()) && layout.partitioning() == null && layout.clustering().isEmpty();
    try (StagedFiles staged = workspace.stage()) {
      PlannedQuery plan =
          keepsOrder ? writeInOrder(rows, step, staged) : queries.write(rows, step, staged);
      staged.commit(
          () ->
              workspace.commit(
                  name.dataset(),
                  dataset -> {
                    destination.commit(dataset, layout, staged.files());
                    return true;
                  }));
      return Execution.committed(statement, null, plan, staged.stages()).declaring(query.fields());
    }
  }

  /// The query with the layout's columns, matched by name, and then the ingestion time, if any.
  private Query arranged(Query query, Layout layout, Optional<Instant> time) {
    Map<String, Column> given = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (int i = 0; i < query.fields().size(); i++) {
      given.put(query.fields().get(i).name(), query.outputs().get(i));
    }
    List<Field> fields = new ArrayList<>(Destination.fieldsOf(layout));
    List<Expr> values = new ArrayList<>();
    for (Field field : fields) {
      Column column = given.get(field.name());
      values.add(column != null ? column : ColumnDefaults.of(field, queries.environment()));
    }
    if (time.isPresent()) {
      fields.add(HiddenColumns.INGESTION_TIME.field());
      values.add(new Literal(time.get(), ScalarType.TIMESTAMP));
    }
    List<Relation.Assignment> assignments = new ArrayList<>();
    for (Field field : fields) {
      Column column = query.ids().create(field.name(), field.type());
      assignments.add(new Relation.Assignment(column, values.get(assignments.size())));
    }
    var root = new Relation.Project(query.root(), assignments);
    return new Query(root, Relations.ownColumns(root), fields, query.ids());
  }

  private static boolean isOrdered(Relation relation) {
    return switch (relation) {
      case Relation.Sort _ -> true;
      case Relation.Project project -> isOrdered(project.input());
      case Relation.Limit limit -> isOrdered(limit.input());
      default -> false;
    };
  }

  /// Clients read the job's result from the table, so ORDER BY must hold there. Shards write side
  /// by side, so these rows come through the gateway.
  private PlannedQuery writeInOrder(Query rows, Step.Write step, StagedFiles staged) {
    Execution select = queries.select(rows, Reporting.NONE);
    Cancellation cancellation = queries.context().cancellation();
    var writer = TableWriter.inOrder(destination.segments().store(), step.dataset(), step.layout());
    try {
      staged.collect(cancellation.guard(select.events()), writer, MAX_BUFFER_BYTES);
    } finally {
      writer.abort();
    }
    cancellation.check();
    return requireNonNull(select.plan());
  }
}
