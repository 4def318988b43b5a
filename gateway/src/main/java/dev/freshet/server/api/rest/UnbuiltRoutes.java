package dev.freshet.server.api.rest;

import static java.util.Objects.requireNonNullElse;

import dev.freshet.storage.error.FreshetException;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/// Refuses, by name, the methods of BigQuery's API that Freshet lacks.
final class UnbuiltRoutes {
  private static final Pattern API =
      Pattern.compile("(/upload)?(/bigquery/v2)?/projects(/.*)?|/(\\$|%24)?discovery/.*");

  /// Methods whose names do not follow from their collection and HTTP method.
  private static final Map<String, String> SPECIAL =
      Map.of(
          "data", "tabledata.list",
          "insertAll", "tabledata.insertAll",
          "delete", "jobs.delete",
          "serviceAccount", "projects.getServiceAccount");

  private UnbuiltRoutes() {}

  static void mount(Router router) {
    router
        .routeWithRegex(API.pattern())
        .handler(
            http -> {
              throw FreshetException.notImplemented(
                  describe(http.request(), http.normalizedPath()));
            });
  }

  private static String describe(HttpServerRequest request, String path) {
    int projects = path.indexOf("/projects");
    if (projects < 0) {
      return "the discovery document";
    }
    String verb =
        requireNonNullElse(request.getHeader("X-HTTP-Method-Override"), request.method().name());
    // A path alternates collections and ids: projects/P/datasets/D/tables.
    List<String> parts = List.of(path.substring(projects + 1).split("/", 0));
    boolean hasId = parts.size() % 2 == 0;
    String collection = parts.get(parts.size() - (hasId ? 2 : 1));
    String action =
        switch (verb) {
          case "GET" -> hasId ? "get" : "list";
          case "POST" -> hasId ? parts.getLast().replaceFirst(".*:", "") : "insert";
          case "PUT" -> "update";
          default -> verb.toLowerCase(Locale.ROOT);
        };
    return "the REST method " + SPECIAL.getOrDefault(collection, collection + "." + action);
  }
}
