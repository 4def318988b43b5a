package dev.freshet.server.statement;

import dev.freshet.server.mixer.QueryEvent;
import dev.freshet.server.mixer.StageStats;
import dev.freshet.sql.analysis.BoundStatement;
import dev.freshet.sql.planning.PlannedQuery;
import dev.freshet.storage.table.Field;
import io.reactivex.rxjava3.core.Flowable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A statement that has made its changes, or is ready to give its result.
///
/// @param statementType BigQuery's name for the kind of statement
/// @param fields the result's columns; none if the statement has no result
/// @param events the result, computed on subscription. With no result, only `Done`.
/// @param plan the query that it runs or ran, if any
/// @param effect what it changed, if it is DML or DDL
/// @param declared the columns that a CREATE gave its table or view
public record Execution(
    String statementType,
    List<Field> fields,
    Flowable<QueryEvent> events,
    @Nullable PlannedQuery plan,
    @Nullable Effect effect,
    List<Field> declared) {

  Execution(
      String statementType,
      List<Field> fields,
      Flowable<QueryEvent> events,
      @Nullable PlannedQuery plan) {
    this(statementType, fields, events, plan, null, List.of());
  }

  /// For DML.
  public @Nullable Long affectedRows() {
    return effect instanceof Effect.Dml dml ? dml.affectedRows() : null;
  }

  Execution declaring(List<Field> columns) {
    return new Execution(statementType, fields, events, plan, effect, columns);
  }

  /// The same statement, with its result from elsewhere.
  public Execution with(Flowable<QueryEvent> source, @Nullable PlannedQuery billed) {
    return new Execution(statementType, fields, source, billed, effect, declared);
  }

  /// A statement that has ended, and has nothing to report.
  public static Execution of(String statementType) {
    return new Execution(
        statementType, List.of(), Flowable.just(new QueryEvent.Done(List.of())), null);
  }

  /// A committed change that ran no plan.
  static Execution committed(BoundStatement statement, @Nullable Effect effect) {
    return committed(statement, effect, null, List.of());
  }

  static Execution committed(
      BoundStatement statement,
      @Nullable Effect effect,
      @Nullable PlannedQuery plan,
      List<StageStats> stages) {
    Flowable<QueryEvent> done = Flowable.just(new QueryEvent.Done(stages));
    return new Execution(statement.statementType(), List.of(), done, plan, effect, List.of());
  }
}
