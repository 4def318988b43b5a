package dev.freshet.server.api.rest;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.json.JsonFields;
import dev.freshet.server.json.JsonValues;
import dev.freshet.server.json.RestSchema;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;

/// The page of a query's result that a client asks for, and how long it will wait for it. A page
/// token is the number of the page's first row.
record ResultPage(long start, long maxRows, JsonValues encoding, Duration patience) {
  private static final long DEFAULT_WAIT_MS = 10_000;
  private static final long MAX_WAIT_MS = 200_000;

  /// Of stored batches. Their JSON is a few times larger.
  private static final long MAX_BYTES = 2 << 20;

  /// Reads the options that `jobs.query` and `jobs.getQueryResults` share.
  static ResultPage of(JsonFields options) {
    boolean hasToken = !options.text("pageToken", "").isEmpty();
    return new ResultPage(
        options.count(hasToken ? "pageToken" : "startIndex", 0),
        options.count("maxResults", Long.MAX_VALUE),
        encoding(options.object("formatOptions")),
        Duration.ofMillis(Math.min(options.count("timeoutMs", DEFAULT_WAIT_MS), MAX_WAIT_MS)));
  }

  private static JsonValues encoding(JsonFields format) {
    String unspecified = "TIMESTAMP_OUTPUT_FORMAT_UNSPECIFIED";
    boolean micros = format.flag("useInt64Timestamp", false);
    String name = format.text("timestampOutputFormat", unspecified);
    format.refuseUnbuilt();
    if (name.equals(unspecified)) {
      return micros ? JsonValues.REST_MICROS : JsonValues.REST_SECONDS;
    }
    return switch (name) {
      case "FLOAT64" -> JsonValues.REST_SECONDS;
      case "INT64" -> JsonValues.REST_MICROS;
      case "ISO8601_STRING" -> JsonValues.REST_ISO;
      default -> throw format.invalid("timestampOutputFormat", "FLOAT64, INT64 or ISO8601_STRING");
    };
  }

  /// Waits for `job`, then completes `json`, a reply's first fields, with the page.
  Reply await(JobRecord job, ObjectNode json) throws InterruptedException {
    JobRecord.Ending ending = job.await(patience);
    json.put("jobComplete", ending != null).set("jobReference", job.spec().reference());
    return switch (ending == null ? null : ending.outcome()) {
      case null -> Reply.json(json);
      case Outcome.Failed(FreshetException failure) -> Reply.error(failure);
      case Outcome.Loaded _ ->
          throw FreshetException.invalid("Job " + job.spec().fullId() + " is not a query");
      case Outcome.Answered result -> {
        JobResource.putTimes(json, job, ending);
        yield page(result, json);
      }
    };
  }

  private Reply page(Outcome.Answered result, ObjectNode json) {
    long totalRows = result.stats().totalRows();
    List<Batch> rows = rows(result.rows(), totalRows);
    long end = start + rows.stream().mapToLong(Batch::size).sum();
    JobResource.putQueryStatistics(json, result.stats());
    json.put("totalRows", Long.toString(totalRows));
    if (!result.fields().isEmpty()) {
      json.set("schema", RestSchema.toJson(result.fields()));
    }
    if (end < totalRows) {
      json.put("pageToken", Long.toString(end));
    }
    return Reply.json(
        out -> {
          out.writeStartObject();
          for (Map.Entry<String, JsonNode> field : json.properties()) {
            out.writeObjectField(field.getKey(), field.getValue());
          }
          if (!rows.isEmpty()) {
            out.writeArrayFieldStart("rows");
            for (Batch batch : rows) {
              encoding.writeRows(out, batch);
            }
            out.writeEndArray();
          }
          out.writeEndObject();
        });
  }

  private List<Batch> rows(NavigableMap<Long, Batch> stored, long totalRows) {
    long end = start + Math.min(maxRows, totalRows - start);
    List<Batch> page = new ArrayList<>();
    long bytes = 0;
    long row = start;
    while (row < end && bytes < MAX_BYTES) {
      Map.Entry<Long, Batch> holder = requireNonNull(stored.floorEntry(row));
      Batch batch = holder.getValue();
      int from = (int) (row - holder.getKey());
      int to = (int) Math.min(batch.size(), end - holder.getKey());
      page.add(batch.slice(from, to, Allocator.HEAP));
      bytes += batch.retainedBytes();
      row += to - from;
    }
    return page;
  }
}
