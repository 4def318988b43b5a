package dev.freshet.server.statement;

import dev.freshet.server.mixer.QueryEvent;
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
/// @param affectedRows for DML
/// @param declared the columns that a CREATE gave its table or view
public record Execution(
    String statementType,
    List<Field> fields,
    Flowable<QueryEvent> events,
    @Nullable PlannedQuery plan,
    @Nullable Long affectedRows,
    List<Field> declared) {

  Execution(
      String statementType,
      List<Field> fields,
      Flowable<QueryEvent> events,
      @Nullable PlannedQuery plan,
      @Nullable Long affectedRows) {
    this(statementType, fields, events, plan, affectedRows, List.of());
  }

  Execution declaring(List<Field> columns) {
    return new Execution(statementType, fields, events, plan, affectedRows, columns);
  }

  /// A committed change to definitions alone.
  static Execution ddl(String statementType) {
    return new Execution(
        statementType, List.of(), Flowable.just(new QueryEvent.Done(List.of())), null, null);
  }
}
