package dev.freshet.server.api.stream;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.freshet.server.estimate.Estimate;
import dev.freshet.server.job.JobEvent;
import dev.freshet.server.job.JobStats;
import dev.freshet.server.json.Json;
import dev.freshet.server.json.JsonValues;
import dev.freshet.server.mixer.PartialResult;
import dev.freshet.sql.planning.stage.StageOutline;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Position;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Batch;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A server's message, encoded.
///
/// @param status the HTTP status of a reply that begins with it
record Frame(Kind kind, byte[] json, int status) {
  /// How a frame counts in flow control.
  enum Kind {
    /// It costs one credit.
    ROWS,
    /// It ends its query.
    LAST,
    /// It says that the rows before it are whole, and the query goes on.
    END_OF_ROUND,
    OTHER
  }

  /// A frame but for its id.
  private record Body(Kind kind, String type, Json.Content fields) {}

  static Frame of(@Nullable String id, String jobId, JobEvent event) {
    Body body = body(jobId, event);
    return new Frame(body.kind(), encode(body.type(), id, body.fields()), 200);
  }

  private static Body body(String jobId, JobEvent event) {
    return switch (event) {
      case JobEvent.Schema(List<Field> fields, _) ->
          new Body(
              Kind.OTHER,
              "schema",
              out -> {
                out.writeStringField("jobId", jobId);
                writeFields(
                    out,
                    fields.stream().map(f -> new StructType.Field(f.name(), f.type())).toList());
              });
      case JobEvent.Progress(double progress) ->
          new Body(Kind.OTHER, "progress", out -> out.writeNumberField("progress", progress));
      case JobEvent.Partial(double progress, PartialResult result) ->
          new Body(
              Kind.OTHER,
              "partial",
              out -> {
                out.writeNumberField("progress", progress);
                writeRows(out, result.rows());
                out.writeBooleanField("truncated", result.truncated());
                writeEstimates(out, result.estimates());
              });
      case JobEvent.Rows(Batch rows) -> new Body(Kind.ROWS, "rows", out -> writeRows(out, rows));
      case JobEvent.Done(JobStats stats) ->
          new Body(Kind.LAST, "done", out -> writeStats(out, stats));
      case JobEvent.OfRound(int round, JobEvent inner) -> inRound(round, body(jobId, inner));
    };
  }

  private static Body inRound(int round, Body body) {
    return new Body(
        body.kind() == Kind.LAST ? Kind.END_OF_ROUND : body.kind(),
        body.type(),
        out -> {
          out.writeNumberField("round", round);
          body.fields().writeTo(out);
        });
  }

  static Frame error(@Nullable String id, FreshetException failure) {
    Json.Content body =
        out -> {
          out.writeStringField("reason", failure.reason().wireName());
          out.writeStringField("message", failure.getMessage());
          if (failure.position() instanceof Position(int line, int column)) {
            out.writeNumberField("line", line);
            out.writeNumberField("column", column);
          }
        };
    return new Frame(Kind.LAST, encode("error", id, body), failure.reason().httpStatus());
  }

  private static byte[] encode(String type, @Nullable String id, Json.Content body) {
    return Json.bytes(
        out -> {
          out.writeStartObject();
          out.writeStringField("type", type);
          if (id != null) {
            out.writeStringField("id", id);
          }
          body.writeTo(out);
          out.writeEndObject();
        });
  }

  private static void writeFields(JsonGenerator out, List<StructType.Field> fields)
      throws IOException {
    out.writeArrayFieldStart("fields");
    for (StructType.Field field : fields) {
      out.writeStartObject();
      out.writeStringField("name", field.name());
      out.writeStringField("type", field.type().toString());
      Type value = field.type() instanceof ArrayType(Type element) ? element : field.type();
      if (value instanceof StructType struct) {
        writeFields(out, struct.fields());
      }
      out.writeEndObject();
    }
    out.writeEndArray();
  }

  private static void writeRows(JsonGenerator out, Batch rows) throws IOException {
    out.writeArrayFieldStart("rows");
    JsonValues.STREAM.writeRows(out, rows);
    out.writeEndArray();
  }

  private static void writeEstimates(JsonGenerator out, List<List<@Nullable Estimate>> rows)
      throws IOException {
    if (rows.isEmpty()) {
      return;
    }
    out.writeArrayFieldStart("estimates");
    for (List<@Nullable Estimate> row : rows) {
      out.writeStartArray();
      for (Estimate estimate : row) {
        writeEstimate(out, estimate);
      }
      out.writeEndArray();
    }
    out.writeEndArray();
  }

  private static void writeEstimate(JsonGenerator out, @Nullable Estimate estimate)
      throws IOException {
    if (estimate == null) {
      out.writeNull();
      return;
    }
    out.writeStartObject();
    out.writeNumberField("value", estimate.value());
    if (estimate.hasBounds()) {
      out.writeNumberField("low", estimate.low());
      out.writeNumberField("high", estimate.high());
    }
    out.writeEndObject();
  }

  private static void writeStats(JsonGenerator out, JobStats stats) throws IOException {
    JobStats.Cost cost = stats.cost();
    out.writeObjectFieldStart("stats");
    out.writeStringField("statementType", stats.statementType());
    out.writeNumberField("totalRows", stats.totalRows());
    Long affectedRows = stats.affectedRows();
    if (affectedRows != null) {
      out.writeNumberField("affectedRows", affectedRows);
    }
    out.writeNumberField("elapsedMs", stats.elapsed().toMillis());
    out.writeNumberField("bytesProcessed", cost.bytesProcessed());
    out.writeNumberField("bytesRead", cost.bytesRead());
    out.writeNumberField("rowsScanned", cost.rowsScanned());
    out.writeNumberField("partitionsScanned", cost.partitionsScanned());
    out.writeNumberField("partitionsTotal", cost.partitionsTotal());
    out.writeNumberField("shuffleBytes", cost.shuffleBytes());
    out.writeNumberField("spillBytes", cost.spillBytes());
    out.writeObjectField("stages", stats.stages());
    writePlan(out, stats);
    out.writeEndObject();
  }

  private static void writePlan(JsonGenerator out, JobStats stats) throws IOException {
    out.writeArrayFieldStart("plan");
    for (int stage = 0; stage < stats.outlines().size(); stage++) {
      StageOutline outline = stats.outlines().get(stage);
      out.writeStartObject();
      out.writeNumberField("stage", stage);
      out.writeObjectField("inputs", stats.stageInputs().get(stage));
      out.writeStringField("placement", outline.placement().name());
      out.writeObjectField("steps", outline.steps());
      if (outline.scan() != null) {
        out.writeObjectField("scan", outline.scan());
      }
      out.writeEndObject();
    }
    out.writeEndArray();
  }
}
