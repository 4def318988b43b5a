package dev.freshet.server.api.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.server.TestNode;
import java.util.List;
import java.util.Locale;

/// Runs jobs through the REST API. JSON is written with backticks for its quotes.
record JobClient(TestNode node) {
  static final String API = "/bigquery/v2/projects/local/";

  static String json(String text) {
    return text.replace('`', '"');
  }

  /// A `TableReference` to `dataset.table`.
  static String table(String name) {
    String[] parts = name.split("\\.", 2);
    return "{`datasetId`:`%s`,`tableId`:`%s`}".formatted(parts[0], parts[1]);
  }

  /// The job, once it has ended. `options` are more fields, each after a comma.
  JsonNode query(String sql, String options) {
    return run("`query`:{`query`:`%s`%s}".formatted(sql, options));
  }

  JsonNode run(String configuration) {
    TestNode.Response inserted = insert(configuration);
    assertThat(inserted.status()).as(inserted.body()).isEqualTo(200);
    String id = id(inserted.json());
    node.get(API + "queries/" + id + "?timeoutMs=60000&maxResults=0");
    return node.get(API + "jobs/" + id).json();
  }

  TestNode.Response insert(String configuration) {
    return node.post(API + "jobs", json("{`configuration`:{" + configuration + "}}"));
  }

  JsonNode results(JsonNode job) {
    return node.get(API + "queries/" + id(job)).json();
  }

  static String id(JsonNode job) {
    return job.requiredAt("/jobReference/jobId").asText();
  }

  /// `done`, or the reason and message of the job's failure.
  static String outcome(JsonNode job) {
    JsonNode error = job.at("/status/errorResult");
    return error.isMissingNode()
        ? job.at("/status/state").asText().toLowerCase(Locale.ROOT)
        : error.path("reason").asText() + ": " + error.path("message").asText();
  }

  static List<String> cells(JsonNode page) {
    return page.path("rows").findValuesAsText("v");
  }
}
