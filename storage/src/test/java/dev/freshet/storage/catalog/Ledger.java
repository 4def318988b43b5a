package dev.freshet.storage.catalog;

import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Option;
import dev.freshet.storage.table.StoreKeys;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.type.ScalarType;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;

/// A dataset with a table `t` of files that are never read, a window of a minute, and a clock that
/// moves only when told.
public final class Ledger {
  public static final DatasetName NAME = new DatasetName("local", "ledger");
  static final Layout LAYOUT =
      new Layout(List.of(new TableColumn(0, Field.of("a", ScalarType.INT64))), null, List.of());

  final BlobStore store;
  final Catalog catalog;
  final String id;
  Instant now = Instant.parse("2030-01-01T00:00:00Z");

  public Ledger(BlobStore store) {
    this.store = store;
    catalog = connect();
    update(t -> t.createDataset(Metadata.NONE.with(Option.RETENTION_SECONDS, 60L)));
    id = catalog.update(NAME, t -> t.createTable("t", LAYOUT, Metadata.NONE).id());
  }

  /// The catalog of another process.
  public Catalog connect() {
    return new Catalog(store, () -> now, Runnable::run);
  }

  public void pass(long seconds) {
    now = now.plus(Duration.ofSeconds(seconds));
  }

  /// A file of ten rows that no commit names yet.
  DataFile write() {
    String key = StoreKeys.dataFolder(NAME) + now.toEpochMilli() + "-" + UUID.randomUUID() + ".seg";
    store.createIfAbsent(key, new byte[1]);
    return new DataFile(key, 10, 1);
  }

  DataFile append() {
    DataFile file = write();
    update(t -> t.append(id, List.of(file)));
    return file;
  }

  /// Leaves the table with one new file.
  public DataFile replace() {
    update(t -> t.truncate(id));
    return append();
  }

  void update(Consumer<Transaction> work) {
    update(catalog, work);
  }

  static void update(Catalog catalog, Consumer<Transaction> work) {
    catalog.update(
        NAME,
        transaction -> {
          work.accept(transaction);
          return null;
        });
  }

  /// As a process that has just started sees it.
  public Dataset dataset() {
    return connect().dataset(NAME).orElseThrow();
  }

  Entity.Table table() {
    return dataset().tableWithId(id).orElseThrow();
  }

  public long cleanUp() {
    return new Cleaner(connect(), store, NAME).deletePast();
  }

  public List<String> keys(String folder) {
    return store.list(StoreKeys.folder(NAME) + folder + "/");
  }
}
