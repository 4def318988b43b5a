package dev.freshet.server.resource;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.access.AccessList;
import dev.freshet.server.json.Json;
import dev.freshet.server.json.JsonFields;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Option;
import dev.freshet.storage.table.Times;

/// BigQuery's `Dataset`.
public record DatasetResource(DatasetName name, Metadata metadata, Times times) {
  private static final String TABLE_EXPIRATION = "defaultTableExpirationMs";
  private static final String PARTITION_EXPIRATION = "defaultPartitionExpirationMs";
  private static final String RETENTION = "maxTimeTravelHours";

  public static DatasetResource of(Dataset dataset) {
    return new DatasetResource(dataset.name(), dataset.metadata(), dataset.times());
  }

  /// Reads a `DatasetReference`, whose project may be left out.
  public static DatasetName name(JsonFields reference, String project) {
    return new DatasetName(
        reference.text("projectId", project), reference.requiredText("datasetId"));
  }

  /// Reads all but the dataset's name.
  public static Metadata read(JsonFields json) {
    ObjectNode extra = Json.object();
    var _ = AccessList.read(json);
    if (!json.objects("access").isEmpty()) {
      extra.set("access", json.get("access"));
    }
    Notes.putText(extra, "storageBillingModel", json.text("storageBillingModel"));
    Metadata metadata =
        Notes.withExtra(Notes.read(json), extra)
            .withLocation(json.text("location"))
            .with(Option.DEFAULT_TABLE_EXPIRATION_MILLIS, Notes.option(json, TABLE_EXPIRATION))
            .with(
                Option.DEFAULT_PARTITION_EXPIRATION_MILLIS,
                Notes.option(json, PARTITION_EXPIRATION))
            .with(Option.MAX_TIME_TRAVEL_HOURS, Notes.option(json, RETENTION));
    json.accept("datasetReference");
    json.refuseUnbuilt();
    return metadata;
  }

  /// The metadata that `edit` asks for.
  public Metadata edited(Edit edit) {
    JsonFields json = edit.applyTo(toJson());
    Metadata wanted = read(json);
    if (json.has("datasetReference")
        && !name(json.object("datasetReference"), name.project()).equals(name)) {
      throw FreshetException.invalid(
          "datasetReference does not name " + name + ", as the URL does");
    }
    String location = Notes.location(metadata);
    if (!json.text("location", location).equalsIgnoreCase(location)) {
      throw FreshetException.invalid("Cannot change the location of dataset " + name);
    }
    wanted = wanted.withLocation(metadata.location());
    if (json.count(RETENTION, -1) != metadata.retention().toHours()) {
      return wanted;
    }
    // The hours were only sent back, and must not round a window that was set in seconds.
    return keep(keep(wanted, Option.MAX_TIME_TRAVEL_HOURS), Option.RETENTION_SECONDS);
  }

  private Metadata keep(Metadata wanted, Option option) {
    return wanted.with(option, metadata.option(option).orElse(null));
  }

  /// What `datasets.list` shows.
  public ObjectNode toBriefJson() {
    ObjectNode json = Json.object().put("kind", "bigquery#dataset").put("id", name.toString());
    json.putObject("datasetReference")
        .put("projectId", name.project())
        .put("datasetId", name.dataset());
    Notes.putBrief(json, metadata);
    return json.put("location", Notes.location(metadata)).put("type", "DEFAULT");
  }

  public ObjectNode toJson() {
    ObjectNode json = toBriefJson();
    json.putArray("access");
    json.setAll(Notes.extra(metadata));
    Notes.putOption(json, TABLE_EXPIRATION, metadata, Option.DEFAULT_TABLE_EXPIRATION_MILLIS);
    Notes.putOption(
        json, PARTITION_EXPIRATION, metadata, Option.DEFAULT_PARTITION_EXPIRATION_MILLIS);
    json.put(RETENTION, Long.toString(metadata.retention().toHours()));
    return Notes.finish(json, metadata, times);
  }
}
