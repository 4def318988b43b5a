package dev.freshet.server.destination;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.server.json.JsonFields;
import dev.freshet.storage.error.FreshetException;
import java.util.ArrayList;
import java.util.List;

/// A job's `configuration.copy`, checked.
public record CopyRequest(List<Decorated> sources, DestinationOptions destination) {
  private static final int MAX_SOURCES = 1_200;

  public static CopyRequest parse(String project, JsonNode configuration) {
    var json = new JsonFields(configuration, "configuration.copy");
    String operation = json.text("operationType", "COPY");
    if (!operation.equals("COPY") && !operation.equals("OPERATION_TYPE_UNSPECIFIED")) {
      throw FreshetException.notImplemented("a copy job whose operationType is " + operation);
    }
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
                json, project, DestinationOptions.WriteDisposition.WRITE_EMPTY, null));
    json.refuseUnbuilt();
    if (request.destination.arrangement().isGiven()) {
      throw FreshetException.invalid("A copy has the partitioning and clustering of its source");
    }
    return request;
  }
}
