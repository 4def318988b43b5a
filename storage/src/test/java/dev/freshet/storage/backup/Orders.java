package dev.freshet.storage.backup;

import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.blob.StoreFormat;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.segment.TableRows;
import dev.freshet.storage.segment.TableWriter;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.Positions;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.upkeep.Upkeep;
import dev.freshet.storage.vector.Batch;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// A store with a partitioned table under change, whose time a test moves, and what it must hold.
final class Orders {
  static final DatasetName SHOP = new DatasetName("local", "shop");

  private static final Layout LAYOUT =
      new Layout(
          List.of(
              new TableColumn(0, Field.of("id", ScalarType.INT64)),
              new TableColumn(1, Field.of("kind", ScalarType.STRING)),
              new TableColumn(2, Field.of("notes", new ArrayType(ScalarType.STRING)))),
          new Partitioning.ByRange(0, 0, 100_000, 100),
          List.of());

  final Set<List<Object>> rows = new HashSet<>();
  private final BlobStore store;
  private final Catalog catalog;
  private final Upkeep upkeep;
  private Instant now = Instant.now();
  private long nextId;

  Orders(BlobStore store) {
    this.store = store;
    catalog = new Catalog(store, () -> now, Runnable::run);
    upkeep = new Upkeep(catalog, new Segments(store));
    StoreFormat.mark(store);
    catalog.update(
        SHOP,
        transaction -> {
          transaction.createDataset(Metadata.NONE);
          return transaction.createTable("orders", LAYOUT, Metadata.NONE);
        });
  }

  /// Commits a segment, with its first row deleted.
  void add(int count) {
    List<List<Object>> added = new ArrayList<>();
    for (long id = nextId; id < nextId + count; id++) {
      added.add(List.of(id, "kind " + id % 3, List.of("note " + id * id)));
    }
    nextId += count;
    var writer = new TableWriter(store, SHOP, LAYOUT);
    writer.append(Batch.of(LAYOUT.columns().stream().map(TableColumn::type).toList(), added));
    List<DataFile> files = writer.finish();
    catalog.update(
        SHOP,
        transaction -> {
          String id = transaction.base().tables().getFirst().id();
          transaction.append(id, files);
          transaction.delete(id, Map.of(files.getFirst(), Positions.of(0)));
          return id;
        });
    rows.addAll(added);
    rows.remove(new Segments(store).open(files.getFirst()).read(LAYOUT.columns(), 0, 1).row(0));
  }

  /// Replaces every segment, and then deletes the old ones and the log that named them.
  void rewriteAndCleanUp() {
    upkeep.optimize(catalog.dataset(SHOP).orElseThrow().tables().getFirst(), () -> {});
    now = now.plus(Duration.ofHours(2));
    upkeep.cleanUp(SHOP);
  }

  /// The rows, as a node that has just started reads them.
  static List<List<Object>> read(BlobStore store) {
    return read(new Catalog(store), new Segments(store));
  }

  static List<List<Object>> read(Catalog catalog, Segments segments) {
    Entity.Table table = catalog.dataset(SHOP).orElseThrow().tables().getFirst();
    return TableRows.of(segments, table).read(LAYOUT.columns(), 0, Long.MAX_VALUE).stream()
        .flatMap(batch -> IntStream.range(0, batch.size()).mapToObj(batch::row))
        .toList();
  }

  static Report check(BlobStore store) {
    return new StoreCheck(store, _ -> Stream.empty()).run();
  }
}
