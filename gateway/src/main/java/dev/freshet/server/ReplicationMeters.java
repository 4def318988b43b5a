package dev.freshet.server;

import dev.freshet.server.information.Replication;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.DatasetName;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// The streams of the datasets that this node owns, read at each scrape, since they come and go.
record ReplicationMeters(Catalog catalog, Predicate<DatasetName> isOwned)
    implements MultiCollector {
  @Override
  public MetricSnapshots collect() {
    List<Replication> streams;
    try {
      streams =
          catalog.everCreated().stream()
              .filter(isOwned)
              .flatMap(name -> catalog.dataset(name).stream())
              .flatMap(dataset -> Replication.of(dataset, catalog.clock().instant()))
              .toList();
    } catch (FreshetException | UncheckedIOException _) {
      return MetricSnapshots.of(); // The other metrics matter most while the store is away.
    }
    return MetricSnapshots.of(
        gauge(
            "streaming",
            "1 if the stream's state is STREAMING",
            streams,
            it -> it.state().equals("STREAMING") ? 1 : 0),
        gauge(
            "lag_milliseconds",
            "How far the copy is behind its source",
            streams,
            Replication::lagMillis),
        gauge(
            "rows_per_second",
            "Rows and changes that the stream applies",
            streams,
            Replication::rowsPerSecond),
        gauge(
            "retained_log_bytes",
            "Log that the source keeps for the stream",
            streams,
            Replication::retainedBytes),
        gauge(
            "dead_letters",
            "Changes that could not be applied",
            streams,
            Replication::deadLetters));
  }

  private static GaugeSnapshot gauge(
      String name,
      String help,
      List<Replication> streams,
      Function<Replication, @Nullable Number> read) {
    GaugeSnapshot.Builder gauge =
        GaugeSnapshot.builder().name("freshet_replication_" + name).help(help);
    for (Replication stream : streams) {
      Number value = read.apply(stream);
      if (value != null) {
        Labels labels =
            Labels.of(
                "project",
                stream.dataset().project(),
                "dataset",
                stream.dataset().dataset(),
                "stream",
                stream.name());
        gauge.dataPoint(
            GaugeDataPointSnapshot.builder().labels(labels).value(value.doubleValue()).build());
      }
    }
    return gauge.build();
  }
}
