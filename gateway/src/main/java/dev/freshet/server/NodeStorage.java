package dev.freshet.server;

import dev.freshet.cluster.membership.Membership;
import dev.freshet.cluster.placement.Owners;
import dev.freshet.server.api.node.StoreHealth;
import dev.freshet.server.result.StoredResults;
import dev.freshet.shard.owner.OwnerClient;
import dev.freshet.shard.owner.OwnerVerticle;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.blob.Probe;
import dev.freshet.storage.blob.StoreFormat;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.change.DatasetWriter;
import dev.freshet.storage.change.WriteCounters;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.spill.SpillSpace;
import dev.freshet.storage.upkeep.Background;
import dev.freshet.storage.upkeep.Upkeep;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.LongAdder;

/// What a node has for reading, writing and looking after the datasets of its store.
final class NodeStorage {
  private final ExecutorService checkpoints = Executors.newVirtualThreadPerTaskExecutor();
  private final WriteCounters counters = new WriteCounters();
  private final Segments segments;
  private final Catalog catalog;
  private final Upkeep upkeep;
  private final Background background;
  private final OwnerClient owners;
  private final Owners placement;
  private final StoreHealth health;

  /// Listens for other nodes' writes, so it must come before this node announces itself.
  NodeStorage(NodeOptions options, Segments segments, Membership membership) {
    StoreFormat.mark(segments.store());
    this.health = new StoreHealth(() -> probe(segments.store(), options.spillFolder()));
    this.segments = segments;
    this.catalog = new Catalog(segments.store(), InstantSource.system(), checkpoints);
    this.upkeep = new Upkeep(catalog, segments);
    this.placement = new Owners(membership);
    this.background =
        new Background(
            catalog,
            segments,
            upkeep,
            dataset -> options.upkeep() && placement.isHere(dataset),
            dataset -> dataset.dataset().equals(StoredResults.DATASET));
    this.owners =
        OwnerVerticle.deploy(
                membership,
                upkeep,
                name -> new DatasetWriter(catalog, segments, name, options.spillFolder(), counters))
            .await();
  }

  private static void probe(BlobStore store, Path spillFolder) {
    StoreFormat.requireReadable(store);
    new Probe(store).close();
    SpillSpace.open(spillFolder);
  }

  StoreHealth health() {
    return health;
  }

  Segments segments() {
    return segments;
  }

  Catalog catalog() {
    return catalog;
  }

  Upkeep upkeep() {
    return upkeep;
  }

  OwnerClient owners() {
    return owners;
  }

  Background background() {
    return background;
  }

  void register(MeterRegistry meters) {
    if (meters instanceof PrometheusMeterRegistry prometheus) {
      prometheus
          .getPrometheusRegistry()
          .register(new ReplicationMeters(catalog, placement::isHere));
    }
    FunctionCounter.builder("freshet.changes.rows", counters.rows(), LongAdder::sum)
        .description("Rows and changes that this node has committed for requests")
        .register(meters);
    FunctionCounter.builder("freshet.changes.written.bytes", counters.fileBytes(), LongAdder::sum)
        .description("Segments that this node has written for them")
        .register(meters);
    Gauge.builder("freshet.key.index.bytes", counters.indexBytes(), LongAdder::sum)
        .description("The size of this node's key indexes, which are off the heap")
        .register(meters);
    FunctionCounter.builder("freshet.compaction.written.bytes", upkeep, Upkeep::bytesWritten)
        .description("Segments that compaction has written on this node")
        .register(meters);
    Gauge.builder("freshet.compaction.backlog", upkeep, Upkeep::backlog)
        .description("How far compaction is behind in the worst dataset; above 1, senders wait")
        .register(meters);
    FunctionCounter.builder("freshet.cleanup.deleted.bytes", upkeep, Upkeep::bytesDeleted)
        .description("Segments that this node has deleted because no version needs them")
        .register(meters);
  }

  /// Comes last, once nothing commits any more.
  void close() {
    checkpoints.close();
    segments.store().close();
  }
}
