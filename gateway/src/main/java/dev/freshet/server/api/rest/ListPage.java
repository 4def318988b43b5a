package dev.freshet.server.api.rest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.json.Json;
import dev.freshet.server.json.JsonFields;
import java.util.List;
import java.util.function.Function;

/// One page of a list that is sorted by name. Its token is the last name that it has, so what is
/// created or deleted between pages shifts nothing.
record ListPage(String kind, String field, String after, int size) {
  private static final int MAX_SIZE = 1_000;

  static ListPage of(JsonFields options, String kind, String field) {
    long asked = options.count("maxResults", 0);
    int size = asked == 0 ? MAX_SIZE : (int) Math.min(asked, MAX_SIZE);
    return new ListPage(kind, field, options.text("pageToken", ""), size);
  }

  <T> ObjectNode fill(List<T> all, Function<T, String> name, Function<T, ObjectNode> toJson) {
    List<T> rest = all.stream().filter(item -> name.apply(item).compareTo(after) > 0).toList();
    ObjectNode json = Json.object().put("kind", kind);
    rest.stream().limit(size).map(toJson).forEach(item -> json.withArrayProperty(field).add(item));
    if (rest.size() > size) {
      json.put("nextPageToken", name.apply(rest.get(size - 1)));
    }
    return json.put("etag", Json.etag(json));
  }
}
