package dev.freshet.server.api.rest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.json.Json;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/// The discovery document, from which `bq` builds its client. It describes every [RestMethod], and
/// leaves their bodies as open objects, which is all that such a client needs.
final class Discovery {
  private static final String SERVICE = "bigquery/v2/";
  private static final Pattern VARIABLE = Pattern.compile("\\{(\\w+)}");

  /// Any method takes these, and none changes what its reply says.
  private static final List<String> COMMON_OPTIONS =
      List.of("alt", "fields", "key", "prettyPrint", "quotaUser");

  /// The options that are not strings.
  private static final Map<String, String> TYPES =
      Map.of(
          "all", "boolean",
          "allUsers", "boolean",
          "autodetect_schema", "boolean",
          "deleteContents", "boolean",
          "formatOptions.useInt64Timestamp", "boolean",
          "prettyPrint", "boolean",
          "accessPolicyVersion", "integer",
          "maxResults", "integer",
          "pageSize", "integer",
          "timeoutMs", "integer");

  private Discovery() {}

  static Reply get(Call call) {
    if (!call.query().text("version", "v2").equals("v2")) {
      throw call.query().invalid("version", "v2");
    }
    String root = call.origin() + "/";
    ObjectNode document =
        Json.object()
            .put("kind", "discovery#restDescription")
            .put("discoveryVersion", "v1")
            .put("id", "bigquery:v2")
            .put("name", "bigquery")
            .put("version", "v2")
            .put("title", "Freshet's BigQuery-compatible API")
            .put("protocol", "rest")
            .put("rootUrl", root)
            .put("servicePath", SERVICE)
            .put("basePath", "/" + SERVICE)
            .put("baseUrl", root + SERVICE);
    COMMON_OPTIONS.forEach(name -> putOption(document, name));
    for (RestMethod method : RestMethod.values()) {
      putMethod(document, method);
    }
    return Reply.json(document);
  }

  private static void putMethod(ObjectNode document, RestMethod method) {
    String[] names = method.id.split("\\.", 2);
    ObjectNode json =
        document
            .withObjectProperty("resources")
            .withObjectProperty(names[0])
            .withObjectProperty("methods")
            .putObject(names[1])
            .put("id", "bigquery." + method.id)
            .put("httpMethod", method.verb)
            .put("path", method.path);
    for (String name : VARIABLE.matcher(method.path).results().map(it -> it.group(1)).toList()) {
      putParameter(json, name, "path").put("required", true);
      json.withArrayProperty("parameterOrder").add(name);
    }
    method.options().forEach(name -> putOption(json, name));
    putBody(document, json, "request", method.request);
    putBody(document, json, "response", method.response);
    if (method.options().contains("pageToken")) {
      // A client pages by itself if it sees where the token comes back.
      boolean ofRows = method.options().contains("startIndex");
      schema(document, method.response)
          .putObject("properties")
          .putObject(ofRows ? "pageToken" : "nextPageToken")
          .put("type", "string");
    }
    if (method == RestMethod.JOBS_INSERT) {
      ObjectNode upload = json.put("supportsMediaUpload", true).putObject("mediaUpload");
      upload.putArray("accept").add("*/*");
      for (String protocol : List.of("simple", "resumable")) {
        upload
            .withObjectProperty("protocols")
            .putObject(protocol)
            .put("multipart", true)
            .put("path", "/upload/" + SERVICE + method.path);
      }
    }
  }

  private static void putOption(ObjectNode owner, String name) {
    putParameter(owner, name, "query").put("repeated", name.equals("stateFilter"));
  }

  private static ObjectNode putParameter(ObjectNode owner, String name, String location) {
    return owner
        .withObjectProperty("parameters")
        .putObject(name)
        .put("type", TYPES.getOrDefault(name, "string"))
        .put("location", location);
  }

  private static void putBody(ObjectNode document, ObjectNode method, String side, String name) {
    if (!name.isEmpty()) {
      method.putObject(side).put("$ref", name);
      schema(document, name).putObject("additionalProperties").put("type", "any");
    }
  }

  private static ObjectNode schema(ObjectNode document, String name) {
    return document
        .withObjectProperty("schemas")
        .withObjectProperty(name)
        .put("id", name)
        .put("type", "object");
  }
}
