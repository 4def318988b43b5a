package dev.freshet.server.information;

import static dev.freshet.storage.type.ScalarType.FLOAT64;
import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.STRING;
import static dev.freshet.storage.type.ScalarType.TIMESTAMP;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.table.DatasetName;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// `REPLICATION_STREAMS`: what each replicator last said of itself, in its position.
public record Replication(DatasetName dataset, String name, JsonNode position, Instant now) {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern POSITION = Pattern.compile("replicate\\.([^:]+)");

  /// A replicator reports every five seconds.
  private static final Duration SILENCE = Duration.ofSeconds(30);

  static final View<?> VIEW =
      View.<Replication>of(
              View.Level.DATASET,
              subject -> subject.datasets().stream().flatMap(it -> of(it, subject.now())))
          .column("catalog_name", STRING, it -> it.dataset.project())
          .column("schema_name", STRING, it -> it.dataset.dataset())
          .column("stream_name", STRING, Replication::name)
          .column("source", STRING, it -> it.position.path("source").textValue())
          .column("state", STRING, Replication::state)
          .column("detail", STRING, it -> it.position.at("/report/detail").textValue())
          .column("source_position", STRING, it -> it.position.at("/report/position").textValue())
          .column("last_report_time", TIMESTAMP, Replication::reported)
          .column("lag_ms", INT64, Replication::lagMillis)
          .column("rows_per_second", FLOAT64, Replication::rowsPerSecond)
          .column("retained_log_bytes", INT64, Replication::retainedBytes)
          .column("dead_letters", INT64, Replication::deadLetters);

  /// Any sender may write any text to a position, so one that is no replicator's is left out.
  public static Stream<Replication> of(Dataset dataset, Instant now) {
    List<Replication> streams = new ArrayList<>();
    new TreeMap<>(dataset.positions())
        .forEach(
            (key, position) -> {
              Matcher name = POSITION.matcher(key);
              JsonNode value = name.matches() ? parse(position.position()) : JSON.missingNode();
              if (value.path("reportedMillis").isIntegralNumber()) {
                streams.add(new Replication(dataset.name(), name.group(1), value, now));
              }
            });
    return streams.stream();
  }

  public String state() {
    String phase = position.at("/report/phase").asText();
    return isSilent() && !phase.equals("FAILED") ? "STOPPED" : phase;
  }

  /// Once the replicator is silent, its copy falls further behind all the time.
  public @Nullable Long lagMillis() {
    Long lag = number("lagMillis");
    if (!isSilent()) {
      return lag;
    }
    return requireNonNullElse(lag, 0L) + Duration.between(reported(), now).toMillis();
  }

  public double rowsPerSecond() {
    return isSilent() ? 0 : position.at("/report/rowsPerSecond").asDouble();
  }

  public @Nullable Long retainedBytes() {
    return number("retainedBytes");
  }

  public long deadLetters() {
    return position.path("deadLetters").asLong();
  }

  private Instant reported() {
    return Instant.ofEpochMilli(position.path("reportedMillis").asLong());
  }

  private boolean isSilent() {
    return reported().plus(SILENCE).isBefore(now);
  }

  private @Nullable Long number(String field) {
    JsonNode value = position.path("report").path(field);
    return value.isNumber() ? value.asLong() : null;
  }

  private static JsonNode parse(String text) {
    try {
      return JSON.readTree(text);
    } catch (JsonProcessingException _) {
      return JSON.missingNode();
    }
  }
}
