package dev.freshet.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// The calls that manage tokens and roles.
public record AccessClient(ApiClient api) {
  public JsonNode createToken(String user, @Nullable Integer days) {
    return api.call(api.post("/v1/tokens", object().put("user", user).put("days", days)));
  }

  public JsonNode tokens() {
    return api.call(api.request("/v1/tokens")).path("tokens");
  }

  public void revoke(String id) {
    api.call(api.request("/v1/tokens/" + ApiClient.segment(id)).DELETE());
  }

  /// Objects with a `user` and a `role`: on one dataset, or on the whole server.
  public JsonNode roles(@Nullable String dataset) {
    if (dataset == null) {
      return api.call(api.request("/v1/roles")).path("roles");
    }
    ArrayNode roles = ApiClient.JSON.createArrayNode();
    for (JsonNode entry : api.call(api.request(path(dataset))).path("access")) {
      JsonNode view = entry.path("view");
      String other =
          view.isObject()
              ? "view " + view.path("datasetId").asText() + "." + view.path("tableId").asText()
              : "group " + entry.path("specialGroup").asText();
      String role = entry.path("role").asText("READER").replace("OWNER", "ADMIN");
      roles
          .addObject()
          .put("user", entry.path("userByEmail").asText(other))
          .put("role", role.toLowerCase(Locale.ROOT));
    }
    return roles;
  }

  /// `role` is NONE, READER, WRITER or ADMIN.
  public void setRole(String user, String role, @Nullable String dataset) {
    if (dataset == null) {
      api.call(api.post("/v1/roles", object().put("user", user).put("role", role)));
      return;
    }
    JsonNode resource = api.call(api.request(path(dataset)));
    ObjectNode patch = object();
    ArrayNode list = patch.putArray("access");
    resource
        .path("access")
        .valueStream()
        .filter(entry -> !user.equalsIgnoreCase(entry.path("userByEmail").asText()))
        .forEach(list::add);
    if (!role.equals("NONE")) {
      list.addObject().put("role", role.replace("ADMIN", "OWNER")).put("userByEmail", user);
    }
    api.call(
        api.request(path(dataset))
            .header("If-Match", resource.path("etag").asText())
            .method("PATCH", BodyPublishers.ofString(patch.toString())));
  }

  private String path(String dataset) {
    return api.restPath("datasets/" + ApiClient.segment(dataset));
  }

  private static ObjectNode object() {
    return ApiClient.JSON.createObjectNode();
  }
}
