package dev.freshet.server.destination;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.server.json.JsonFields;
import dev.freshet.storage.error.FreshetException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// A job's `configuration.copy`, checked.
public record CopyRequest(
    List<Decorated> sources, DestinationOptions destination, Operation operation) {
  /// BigQuery's `operationType`.
  public enum Operation {
    COPY,
    CLONE,
    SNAPSHOT,
    RESTORE
  }

  private static final int MAX_SOURCES = 1_200;

  public static CopyRequest parse(String project, JsonNode configuration) {
    var json = new JsonFields(configuration, "configuration.copy");
    String type = json.text("operationType", "COPY").replace("OPERATION_TYPE_UNSPECIFIED", "COPY");
    Operation operation =
        Stream.of(Operation.values())
            .filter(it -> it.name().equals(type))
            .findFirst()
            .orElseThrow(() -> json.invalid("operationType", "COPY, CLONE, SNAPSHOT or RESTORE"));
    List<JsonFields> sources = new ArrayList<>(json.objects("sourceTables"));
    if (sources.isEmpty()) {
      sources.add(json.object("sourceTable"));
    }
    if (sources.size() > MAX_SOURCES) {
      throw json.invalid("sourceTables", "at most " + MAX_SOURCES);
    }
    json.accept("sourceTable"); // Java's client sends it beside sourceTables.
    var request =
        new CopyRequest(
            sources.stream().map(source -> Decorated.parse(source, project)).toList(),
            DestinationOptions.parse(
                json, project, DestinationOptions.WriteDisposition.WRITE_EMPTY, null),
            operation);
    json.refuseUnbuilt();
    if (request.destination.arrangement().isGiven()) {
      throw FreshetException.invalid("A copy has the partitioning and clustering of its source");
    }
    if (operation != Operation.COPY
        && (sources.size() > 1
            || request.sources.getFirst().partition() != null
            || request.destination.partition() != null)) {
      throw FreshetException.invalid("A " + operation + " is of one whole table");
    }
    return request;
  }
}
