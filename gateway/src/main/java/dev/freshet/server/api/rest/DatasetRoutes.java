package dev.freshet.server.api.rest;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.json.Json;
import dev.freshet.server.json.JsonFields;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Metadata;
import java.io.IOException;
import java.util.Optional;

/// The `datasets` methods.
final class DatasetRoutes {
  private final Catalog catalog;

  DatasetRoutes(Catalog catalog) {
    this.catalog = catalog;
  }

  Reply insert(Call call) throws IOException {
    var json = new JsonFields(call.json(), "");
    DatasetName name = name(json.object("datasetReference"), call.project());
    var metadata =
        new Metadata(
            json.text("description"),
            json.text("friendlyName"),
            json.text("location"),
            json.texts("labels"));
    // Output only, which a client may send back.
    json.accept("kind", "id", "etag", "selfLink", "creationTime", "lastModifiedTime", "type");
    json.refuseUnbuilt();
    return catalog.update(
        name,
        dataset -> {
          dataset.createDataset(metadata);
          return Reply.json(resource(name, metadata));
        });
  }

  /// Reads a `DatasetReference`, whose project may be left out.
  static DatasetName name(JsonFields reference, String project) {
    return new DatasetName(
        reference.text("projectId", project), reference.requiredText("datasetId"));
  }

  private static ObjectNode resource(DatasetName name, Metadata metadata) {
    ObjectNode json = Json.object().put("kind", "bigquery#dataset").put("id", name.toString());
    json.putObject("datasetReference")
        .put("projectId", name.project())
        .put("datasetId", name.dataset());
    json.put("location", requireNonNullElse(metadata.location(), JobSpec.DEFAULT_LOCATION));
    Optional.ofNullable(metadata.description()).ifPresent(text -> json.put("description", text));
    Optional.ofNullable(metadata.friendlyName()).ifPresent(text -> json.put("friendlyName", text));
    if (!metadata.labels().isEmpty()) {
      json.putPOJO("labels", metadata.labels());
    }
    return json;
  }
}
