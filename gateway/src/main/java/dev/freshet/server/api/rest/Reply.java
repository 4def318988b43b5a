package dev.freshet.server.api.rest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.server.api.http.Replies;
import dev.freshet.server.json.Json;
import dev.freshet.storage.error.FreshetException;
import io.vertx.core.http.HttpServerResponse;
import java.util.Map;

/// An answer, encoded and ready for the event loop to send.
@FunctionalInterface
interface Reply {
  Reply NO_CONTENT = response -> response.setStatusCode(204).end();

  void send(HttpServerResponse response);

  static Reply json(JsonNode body) {
    return json(out -> out.writeTree(body));
  }

  static Reply json(Json.Content body) {
    byte[] bytes = Json.bytes(body);
    return response -> Replies.json(response, bytes);
  }

  static Reply empty(int status, Map<String, String> headers) {
    return response -> {
      response.headers().addAll(headers);
      response.setStatusCode(status).end();
    };
  }

  static Reply error(FreshetException failure) {
    return response -> Replies.error(response, failure);
  }
}
