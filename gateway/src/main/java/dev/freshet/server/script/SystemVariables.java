package dev.freshet.server.script;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.error.FreshetException.notImplemented;
import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.STRING;
import static dev.freshet.storage.type.ScalarType.TIMESTAMP;

import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.server.statement.Execution;
import dev.freshet.server.statement.Parameters;
import dev.freshet.server.statement.StatementContext;
import dev.freshet.sql.analysis.Locals;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.type.ValueText;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The `@@` variables of one run of a script. Those that can be set are kept in its session.
final class SystemVariables {
  private static final Set<String> SETTABLE =
      Set.of("dataset_id", "dataset_project_id", "query_label", "time_zone");
  private static final int MAX_LENGTH = 10_000;
  private static final StructType SCRIPT =
      new StructType(
          List.of(
              new StructType.Field("job_id", STRING),
                  new StructType.Field("creation_time", TIMESTAMP),
              new StructType.Field("num_child_jobs", INT64),
                  new StructType.Field("bytes_processed", INT64),
              new StructType.Field("bytes_billed", INT64), new StructType.Field("slot_ms", INT64)));

  private final StatementContext request;
  private final ScriptJob job;
  private @Nullable Long rowCount;

  SystemVariables(StatementContext request, ScriptJob job) {
    this.request = request;
    this.job = job;
  }

  /// `handled` is the error of the innermost handler, if the statement is in one.
  Literal get(String name, @Nullable Raised handled) {
    Literal set = request.session().settings().get(name);
    if (set != null) {
      return set;
    }
    DatasetName dataset = request.defaultDataset();
    ScriptJob.Facts facts = job.facts();
    return switch (name) {
      case "current_job_id" -> text(facts.currentChild());
      case "dataset_id" -> text(dataset == null ? null : dataset.dataset());
      case "dataset_project_id" -> text(dataset == null ? null : dataset.project());
      case "error" -> new Literal(handled == null ? null : handled.describe(), Raised.TYPE);
      case "last_job_id" -> text(facts.lastChild());
      case "location" -> text(facts.location());
      case "project_id" -> text(request.project());
      case "query_label" -> text(null);
      case "reservation" -> throw notImplemented("reservations");
      case "row_count" -> new Literal(rowCount, INT64);
      case "script" ->
          new Literal(
              List.of(
                  facts.id(),
                  facts.created(),
                  facts.children(),
                  facts.bytesProcessed(),
                  facts.bytesProcessed(),
                  facts.slotMs()),
              SCRIPT);
      case "session_id" -> text(request.session().id());
      case "time_zone" -> text(request.timeZone().getId());
      default -> throw invalidQuery("Unrecognized name: @@" + name);
    };
  }

  void set(String name, @Nullable String value) {
    if (!SETTABLE.contains(name)) {
      get(name, null); // It refuses an unknown name.
      throw name.equals("location")
          ? notImplemented("SET @@location")
          : invalidQuery("System variable @@" + name + " is read-only");
    }
    if (value != null && value.length() > MAX_LENGTH) {
      throw invalidQuery("@@" + name + " takes at most " + MAX_LENGTH + " characters");
    }
    if (name.equals("time_zone")) {
      if (value == null) {
        throw invalidQuery("@@time_zone cannot be NULL");
      }
      ValueText.zone(value); // For its error.
    }
    request.session().settings().put(name, text(value));
  }

  void ran(Execution statement) {
    rowCount = statement.affectedRows();
  }

  /// The request's context, under what has been set since.
  StatementContext context(Parameters parameters, Locals locals) {
    Map<String, Literal> settings = request.session().settings();
    String project =
        get("dataset_project_id", null).value() instanceof String id ? id : request.project();
    return new StatementContext(
        request.user(),
        project,
        get("dataset_id", null).value() instanceof String id ? new DatasetName(project, id) : null,
        parameters,
        settings.get("time_zone") instanceof Literal(String zone, Type _)
            ? ValueText.zone(zone)
            : request.timeZone(),
        request.settings(),
        request.cancellation(),
        request.controls(),
        request.usage(),
        request.session(),
        locals);
  }

  private static Literal text(@Nullable String value) {
    return new Literal(value, STRING);
  }
}
