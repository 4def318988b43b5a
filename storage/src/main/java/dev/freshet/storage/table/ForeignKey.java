package dev.freshet.storage.table;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/// A foreign key. Nothing enforces or trusts it, so it lives in [Metadata#extra], in the form that
/// the REST API gives it. `columns` and `referenced` are parallel.
public record ForeignKey(
    String name, List<String> columns, TableName table, List<String> referenced) {
  private static final String PROPERTY = "foreignKeys";
  private static final ObjectMapper JSON = new ObjectMapper();

  public static List<ForeignKey> of(Metadata metadata) {
    List<ForeignKey> keys = new ArrayList<>();
    for (JsonNode key : extra(metadata).path(PROPERTY)) {
      JsonNode table = key.path("referencedTable");
      keys.add(
          new ForeignKey(
              key.path("name").asText(),
              key.path("columnReferences").findValuesAsText("referencingColumn"),
              new DatasetName(table.path("projectId").asText(), table.path("datasetId").asText())
                  .table(table.path("tableId").asText()),
              key.path("columnReferences").findValuesAsText("referencedColumn")));
    }
    return keys;
  }

  /// The metadata with exactly these keys.
  public static Metadata store(Metadata metadata, List<ForeignKey> keys) {
    ObjectNode extra = extra(metadata);
    extra.remove(PROPERTY);
    keys.forEach(key -> key.writeTo(extra.withArrayProperty(PROPERTY).addObject()));
    return metadata.withExtra(extra.isEmpty() ? null : extra.toString());
  }

  private void writeTo(ObjectNode key) {
    key.put("name", name)
        .putObject("referencedTable")
        .put("projectId", table.dataset().project())
        .put("datasetId", table.dataset().dataset())
        .put("tableId", table.table());
    ArrayNode references = key.putArray("columnReferences");
    for (int i = 0; i < columns.size(); i++) {
      references
          .addObject()
          .put("referencingColumn", columns.get(i))
          .put("referencedColumn", referenced.get(i));
    }
  }

  private static ObjectNode extra(Metadata metadata) {
    try {
      return (ObjectNode) JSON.readTree(requireNonNullElse(metadata.extra(), "{}"));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
