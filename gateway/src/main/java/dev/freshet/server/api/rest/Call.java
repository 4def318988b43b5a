package dev.freshet.server.api.rest;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.api.http.RequestLimit;
import dev.freshet.server.json.Json;
import dev.freshet.server.json.JsonFields;
import dev.freshet.storage.error.FreshetException;
import io.vertx.core.Context;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.Map;
import java.util.zip.GZIPInputStream;

/// One request, made on its event loop and then read on another thread.
final class Call {
  private final Map<String, String> path;
  private final ObjectNode query = Json.object();
  private final MultiMap headers;
  private final String url;
  private final RequestBody body;

  Call(RoutingContext http, Context eventLoop) {
    HttpServerRequest request = http.request();
    path = Map.copyOf(http.pathParams());
    for (Map.Entry<String, String> parameter : http.queryParams()) {
      // `formatOptions.useInt64Timestamp=true` is the field of a nested object.
      String[] names = parameter.getKey().split("\\.", 2);
      if (names.length == 2 && !query.path(names[0]).isTextual()) {
        query.withObjectProperty(names[0]).put(names[1], parameter.getValue());
      } else {
        query.put(parameter.getKey(), parameter.getValue());
      }
    }
    headers = request.headers();
    url = request.scheme() + "://" + request.authority() + request.path();
    body = new RequestBody(request, eventLoop);
  }

  String project() {
    return path("project");
  }

  String path(String name) {
    return requireNonNull(path.get(name));
  }

  /// The parameters after the URL's `?`.
  JsonFields query() {
    return new JsonFields(query, "");
  }

  String header(String name) {
    return requireNonNullElse(headers.get(name), "");
  }

  /// The URL as the client wrote it, up to the `?`.
  String url() {
    return url;
  }

  RequestBody body() {
    return body;
  }

  /// The body, without its `Content-Encoding`.
  InputStream content() throws IOException {
    String encoding = header("Content-Encoding").toLowerCase(Locale.ROOT);
    return switch (encoding) {
      case "", "identity" -> body;
      case "gzip" -> new GZIPInputStream(body);
      default -> throw FreshetException.notImplemented("Content-Encoding " + encoding);
    };
  }

  ObjectNode json() throws IOException {
    return json(content());
  }

  static ObjectNode json(InputStream content) throws IOException {
    byte[] json = content.readNBytes(RequestLimit.MAX_BYTES + 1);
    if (json.length > RequestLimit.MAX_BYTES) {
      throw RequestLimit.exceeded();
    }
    return Json.parse(json);
  }
}
