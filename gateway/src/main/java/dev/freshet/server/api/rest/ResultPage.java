package dev.freshet.server.api.rest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.history.JobRecord;
import dev.freshet.server.history.JobSpec;
import dev.freshet.server.json.JsonFields;
import dev.freshet.server.json.RestSchema;
import dev.freshet.server.result.StoredResults;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.vector.Batch;
import java.time.Duration;

/// The page of a query's result that a client asks for, and how long it will wait for it. A page
/// token is the number of the page's first row.
record ResultPage(long start, long maxRows, RowEncoding encoding, Duration patience) {
  private static final long DEFAULT_WAIT_MS = 10_000;
  private static final long MAX_WAIT_MS = 200_000;

  /// Reads the options that `jobs.query` and `jobs.getQueryResults` share.
  static ResultPage of(JsonFields options) {
    boolean hasToken = !options.text("pageToken", "").isEmpty();
    return new ResultPage(
        options.count(hasToken ? "pageToken" : "startIndex", 0),
        options.count("maxResults", Long.MAX_VALUE),
        RowEncoding.of(options),
        Duration.ofMillis(Math.min(options.count("timeoutMs", DEFAULT_WAIT_MS), MAX_WAIT_MS)));
  }

  /// Completes `json`, a reply's first fields, with the page, or with the word that `job` runs on.
  Reply of(JobRecord job, StoredResults results, ObjectNode json) {
    JobSpec spec = job.spec();
    if (spec.kind() != JobSpec.Kind.QUERY) {
      throw FreshetException.invalid("Job " + spec.fullId() + " is not a query");
    }
    JobRecord.Ending ending = job.ending();
    json.put("jobComplete", ending != null).set("jobReference", JobResource.reference(spec));
    if (ending == null) {
      return Reply.json(json);
    }
    FreshetException failure = job.failure();
    if (failure != null) {
      return Reply.error(failure);
    }
    JobResource.putTimes(json, job);
    JobResource.putFrom(
        job.statistics(),
        json,
        "schema",
        "totalBytesProcessed",
        "totalBytesBilled",
        "totalSlotMs",
        "cacheHit",
        "numDmlAffectedRows",
        "dmlStats");
    JobRecord.Result result = ending.result();
    if (spec.isDryRun()) {
      return Reply.json(json);
    }
    if (ending.streamed()) {
      throw new FreshetException(
          Reason.NOT_FOUND,
          "Not found: the rows of job " + spec.fullId() + " were streamed, and not stored");
    }
    return result == null
        ? Reply.json(json.put("totalRows", "0"))
        : page(results.read(result.table(), result.version(), start, maxRows), json);
  }

  private Reply page(StoredResults.Page page, ObjectNode json) {
    long end = start + page.rows().stream().mapToLong(Batch::size).sum();
    json.put("totalRows", Long.toString(page.totalRows()));
    json.set("schema", RestSchema.toJson(page.fields()));
    if (end < page.totalRows()) {
      json.put("pageToken", Long.toString(end));
    }
    return encoding.reply(json, page.rows());
  }
}
