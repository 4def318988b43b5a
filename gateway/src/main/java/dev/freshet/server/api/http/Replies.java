package dev.freshet.server.api.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.json.Json;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;

/// Ends HTTP responses with JSON.
public final class Replies {
  private Replies() {}

  public static void json(HttpServerResponse response, JsonNode body) {
    json(response, Json.bytes(body));
  }

  public static void json(HttpServerResponse response, byte[] body) {
    response
        .putHeader(HttpHeaders.CONTENT_TYPE, "application/json; charset=UTF-8")
        .end(Buffer.buffer(body));
  }

  /// Answers with the failure's status and BigQuery's error body.
  public static void error(HttpServerResponse response, FreshetException failure) {
    json(response.setStatusCode(failure.reason().httpStatus()), errorBody(failure));
  }

  public static ObjectNode errorBody(FreshetException failure) {
    ObjectNode body = Json.object();
    ObjectNode error = errorProto(failure).put("domain", "global");
    if (error.has("location")) {
      error.put("locationType", "parameter");
    }
    body.putObject("error")
        .put("code", failure.reason().httpStatus())
        .put("message", failure.getMessage())
        .put("status", status(failure.reason()))
        .putArray("errors")
        .add(error);
    return body;
  }

  /// BigQuery's `ErrorProto`.
  public static ObjectNode errorProto(FreshetException failure) {
    ObjectNode error =
        Json.object()
            .put("reason", failure.reason().wireName())
            .put("message", failure.getMessage());
    return failure.position() == null ? error : error.put("location", "query");
  }

  private static String status(Reason reason) {
    return switch (reason) {
      case INVALID_QUERY, INVALID, RESOURCES_EXCEEDED, BYTES_BILLED_LIMIT_EXCEEDED ->
          "INVALID_ARGUMENT";
      case NOT_FOUND -> "NOT_FOUND";
      case DUPLICATE -> "ALREADY_EXISTS";
      case ACCESS_DENIED, RATE_LIMIT_EXCEEDED -> "PERMISSION_DENIED";
      case RESOURCE_IN_USE, CONDITION_NOT_MET -> "FAILED_PRECONDITION";
      case UNAUTHENTICATED -> "UNAUTHENTICATED";
      case STOPPED -> "CANCELLED";
      case NOT_IMPLEMENTED -> "UNIMPLEMENTED";
      case BACKEND_ERROR, NODE_LOST, JOIN_SPILLED -> "UNAVAILABLE";
      case INTERNAL_ERROR -> "INTERNAL";
    };
  }
}
