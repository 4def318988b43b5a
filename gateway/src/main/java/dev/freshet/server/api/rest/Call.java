package dev.freshet.server.api.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.access.Permissions;
import dev.freshet.server.access.User;
import dev.freshet.server.api.http.Gate;
import dev.freshet.server.api.http.RequestLimit;
import dev.freshet.server.destination.Decorated;
import dev.freshet.server.json.Json;
import dev.freshet.server.json.JsonFields;
import dev.freshet.server.resource.Edit;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.TableName;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.vertx.core.Context;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/// One request, made on its event loop and then read on another thread.
final class Call {
  private final Map<String, String> path;
  private final MultiMap parameters = MultiMap.caseInsensitiveMultiMap();
  private final MultiMap headers;
  private final String origin;
  private final String url;
  private final boolean queryIsInBody;
  private final RequestBody body;
  private final @Nullable User user;
  private final Catalog catalog;

  Call(RoutingContext http, Context eventLoop, Catalog catalog) {
    this.catalog = catalog;
    HttpServerRequest request = http.request();
    user = Gate.userIfAny(http);
    path = Map.copyOf(http.pathParams());
    parameters.addAll(http.queryParams());
    headers = request.headers();
    origin = request.scheme() + "://" + request.authority();
    url = origin + request.path();
    queryIsInBody = request.method().equals(HttpMethod.POST) && verb(request).equals("GET");
    body = new RequestBody(request, eventLoop);
  }

  /// The method that the client means. Java's cannot send PATCH, or a GET with a long URL.
  static String verb(HttpServerRequest request) {
    String override = request.getHeader("X-HTTP-Method-Override");
    return override != null && request.method().equals(HttpMethod.POST)
        ? override.toUpperCase(Locale.ROOT)
        : request.method().name();
  }

  /// A GET that is sent as a POST has its parameters in a form.
  void readDisplacedQuery() throws IOException {
    if (queryIsInBody) {
      try {
        new QueryStringDecoder(new String(bounded(content()), UTF_8), false)
            .parameters()
            .forEach(parameters::add);
      } catch (IllegalArgumentException malformed) {
        throw FreshetException.invalid("Malformed form: " + malformed.getMessage());
      }
    }
  }

  User user() {
    return requireNonNull(user, "A public route has no user");
  }

  Permissions permissions() {
    return new Permissions(user(), catalog::dataset);
  }

  String project() {
    return path("project");
  }

  DatasetName dataset() {
    return new DatasetName(project(), path("dataset"));
  }

  Decorated table() {
    String[] parts = path("table").split("\\$", 2);
    return new Decorated(dataset().table(parts[0]), parts.length == 2 ? parts[1] : null);
  }

  String path(String name) {
    return requireNonNull(path.get(name));
  }

  /// The parameters after the URL's `?`.
  JsonFields query() {
    ObjectNode query = Json.object();
    for (Map.Entry<String, String> parameter : parameters) {
      // `formatOptions.useInt64Timestamp=true` is the field of a nested object.
      String[] names = parameter.getKey().split("\\.", 2);
      if (names.length == 2 && !query.path(names[0]).isTextual()) {
        query.withObjectProperty(names[0]).put(names[1], parameter.getValue());
      } else {
        query.put(parameter.getKey(), parameter.getValue());
      }
    }
    return new JsonFields(query, "");
  }

  /// Each value of a parameter that may be repeated.
  List<String> queryValues(String name) {
    return parameters.getAll(name);
  }

  String header(String name) {
    return requireNonNullElse(headers.get(name), "");
  }

  /// The URL as the client wrote it, up to the `?`.
  String url() {
    return url;
  }

  /// The server's address as the client knows it.
  String origin() {
    return origin;
  }

  String link(DatasetName name) {
    return origin + "/bigquery/v2/projects/" + name.project() + "/datasets/" + name.dataset();
  }

  String link(TableName name) {
    return link(name.dataset())
        + "/tables/"
        + URLEncoder.encode(name.table(), UTF_8).replace("+", "%20");
  }

  Edit edit(ObjectNode resource, boolean isPatch) {
    return new Edit(resource, isPatch, header("If-Match"));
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
    return Json.parse(bounded(content));
  }

  private static byte[] bounded(InputStream content) throws IOException {
    byte[] bytes = content.readNBytes(RequestLimit.MAX_BYTES + 1);
    if (bytes.length > RequestLimit.MAX_BYTES) {
      throw RequestLimit.exceeded();
    }
    return bytes;
  }
}
