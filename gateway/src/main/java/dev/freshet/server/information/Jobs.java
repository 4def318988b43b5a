package dev.freshet.server.information;

import static dev.freshet.storage.type.ScalarType.BOOL;
import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.STRING;
import static dev.freshet.storage.type.ScalarType.TIMESTAMP;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.server.history.JobRecord;
import dev.freshet.server.history.JobSpec;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.TableName;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// JOBS, JOBS_BY_PROJECT and JOBS_BY_USER.
final class Jobs {
  private static final Type TABLE = struct(STRING, "project_id", "dataset_id", "table_id");
  private static final Type ERROR = struct(STRING, "reason", "location", "debug_info", "message");
  private static final Type LABEL = struct(STRING, "key", "value");
  private static final Type DML_COUNTS =
      struct(INT64, "inserted_row_count", "deleted_row_count", "updated_row_count");

  static final View<JobRecord> OF_PROJECT = view(subject -> subject.jobs().list(subject.project()));

  static final View<JobRecord> OF_USER =
      view(
          subject ->
              subject
                  .jobs()
                  .list(subject.project())
                  .filter(job -> job.spec().user().equals(subject.user())));

  private Jobs() {}

  private static View<JobRecord> view(Function<Subject, Stream<JobRecord>> source) {
    return View.of(View.Level.REGION, source)
        .column("creation_time", TIMESTAMP, it -> Instant.ofEpochMilli(it.createdMillis()))
        .column("project_id", STRING, it -> it.spec().project())
        .absent(INT64, "project_number")
        .column("user_email", STRING, it -> it.spec().user())
        .column("job_id", STRING, it -> it.spec().id())
        .column("job_type", STRING, it -> it.spec().kind().name())
        .column("statement_type", STRING, it -> it.statistics().path("statementType").textValue())
        .column("priority", STRING, Jobs::priority)
        .column("start_time", TIMESTAMP, it -> Instant.ofEpochMilli(it.createdMillis()))
        .column("end_time", TIMESTAMP, Jobs::endTime)
        .column("query", STRING, it -> it.spec().details().path("query").textValue())
        .column("state", STRING, JobRecord::state)
        .absent(STRING, "reservation_id")
        .column(
            "total_bytes_processed", INT64, it -> number(it.statistics(), "totalBytesProcessed"))
        .column("total_slot_ms", INT64, it -> number(it.statistics(), "totalSlotMs"))
        .column("error_result", ERROR, Jobs::error)
        .column("cache_hit", BOOL, Jobs::cacheHit)
        .column("destination_table", TABLE, Jobs::destination)
        .column("referenced_tables", new ArrayType(TABLE), Jobs::referencedTables)
        .column("labels", new ArrayType(LABEL), Jobs::labels)
        .column("total_bytes_billed", INT64, it -> number(it.statistics(), "totalBytesBilled"))
        .column(
            "transaction_id",
            STRING,
            it -> it.statistics().at("/transactionInfo/transactionId").textValue())
        .column("parent_job_id", STRING, it -> it.spec().parentJobId())
        .column("session_info", struct(STRING, "session_id"), Jobs::session)
        .column("dml_statistics", DML_COUNTS, Jobs::dmlCounts)
        .absent(INT64, "total_modified_partitions")
        .absent(STRING, "edition");
  }

  private static Type struct(Type each, String... names) {
    return new StructType(Stream.of(names).map(it -> new StructType.Field(it, each)).toList());
  }

  private static @Nullable Long number(JsonNode object, String field) {
    return object.hasNonNull(field) ? object.get(field).asLong() : null;
  }

  private static @Nullable String priority(JobRecord job) {
    return job.spec().kind() == JobSpec.Kind.QUERY
        ? job.spec().details().path("priority").asText("INTERACTIVE")
        : null;
  }

  private static @Nullable Instant endTime(JobRecord job) {
    JobRecord.Ending ending = job.ending();
    return ending == null ? null : Instant.ofEpochMilli(ending.millis());
  }

  private static @Nullable Boolean cacheHit(JobRecord job) {
    JsonNode hit = job.statistics().path("cacheHit");
    return hit.isBoolean() ? hit.booleanValue() : null;
  }

  private static @Nullable Object error(JobRecord job) {
    FreshetException failure = job.failure();
    return failure == null
        ? null
        : Arrays.<@Nullable Object>asList(
            failure.reason().wireName(), null, null, failure.getMessage());
  }

  private static @Nullable Object destination(JobRecord job) {
    JobRecord.Ending ending = job.ending();
    JobRecord.Result stored = ending == null ? null : ending.result();
    TableName result = stored == null ? null : stored.table();
    if (result != null) {
      return List.of(result.dataset().project(), result.dataset().dataset(), result.table());
    }
    JsonNode named = job.spec().details().path("destinationTable");
    return named.isObject() ? table(job, named) : null;
  }

  private static Object referencedTables(JobRecord job) {
    return job.statistics()
        .path("referencedTables")
        .valueStream()
        .map(it -> table(job, it))
        .toList();
  }

  private static List<String> table(JobRecord job, JsonNode reference) {
    return List.of(
        reference.path("projectId").asText(job.spec().project()),
        reference.path("datasetId").asText(),
        reference.path("tableId").asText());
  }

  private static Object labels(JobRecord job) {
    return job.spec()
        .configuration()
        .path("labels")
        .propertyStream()
        .map(label -> List.of(label.getKey(), label.getValue().asText()))
        .toList();
  }

  private static @Nullable Object dmlCounts(JobRecord job) {
    JsonNode counts = job.statistics().path("dmlStats");
    return counts.isObject()
        ? Stream.of("insertedRowCount", "deletedRowCount", "updatedRowCount")
            .map(field -> counts.path(field).asLong())
            .toList()
        : null;
  }

  private static @Nullable List<String> session(JobRecord job) {
    String id =
        job.spec().parentJobId() == null
            ? job.spec().sessionId()
            : job.statistics().at("/sessionInfo/sessionId").textValue();
    return id == null ? null : List.of(id);
  }
}
