package dev.freshet.server.history;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.freshet.server.json.Json;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Position;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.table.TableName;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// A job at one moment. The names of its components are stored.
///
/// @param gateway the id of the node that runs or ran it
/// @param ending absent while it runs
public record JobRecord(JobSpec spec, String gateway, long createdMillis, @Nullable Ending ending) {
  /// How a job ended.
  ///
  /// @param statistics BigQuery's `statistics.query`, `.load`, `.copy` or `.extract`, by the job's
  ///   kind. Nobody changes it.
  /// @param streamed whether it had rows that went to its client alone
  public record Ending(
      long millis,
      JsonNode statistics,
      @Nullable Result result,
      boolean streamed,
      @Nullable Failure failure) {
    public static Ending failed(long millis, FreshetException failure) {
      return new Ending(millis, Json.object(), null, false, Failure.of(failure));
    }
  }

  /// The table that holds a query's rows.
  ///
  /// @param version for a user's table, which may change, its dataset's just after the query
  public record Result(TableName table, @Nullable Long version) {}

  /// BigQuery's `errorResult`.
  ///
  /// @param message without the position
  public record Failure(String reason, String message, @Nullable Position position) {
    static Failure of(FreshetException failure) {
      Position position = failure.position();
      String message = failure.getMessage();
      int length = message.length() - (position == null ? 0 : (" at " + position).length());
      return new Failure(failure.reason().wireName(), message.substring(0, length), position);
    }

    public FreshetException toException() {
      Reason known =
          Arrays.stream(Reason.values())
              .filter(candidate -> candidate.wireName().equals(reason))
              .findFirst()
              .orElse(Reason.INTERNAL_ERROR);
      var failure = new FreshetException(known, message);
      return position == null ? failure : failure.at(position);
    }
  }

  public JobRecord ended(Ending how) {
    return new JobRecord(spec, gateway, createdMillis, how);
  }

  /// RUNNING or DONE. A job that failed is DONE.
  public String state() {
    return ending == null ? "RUNNING" : "DONE";
  }

  public @Nullable FreshetException failure() {
    Failure failure = ending == null ? null : ending.failure();
    return failure == null ? null : failure.toException();
  }

  /// The statistics of its kind, or a missing node while it runs.
  public JsonNode statistics() {
    return ending == null ? MissingNode.getInstance() : ending.statistics();
  }
}
