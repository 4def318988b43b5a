package dev.freshet.server.result;

import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Transaction;
import dev.freshet.storage.segment.TableWriter;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Option;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.table.TableName;
import java.util.List;
import java.util.stream.IntStream;

/// Commits results as tables, and drops a project's oldest to make room.
record ResultTables(Catalog catalog, BlobStore store) {
  static final long MAX_BYTES = 10L << 30;

  private static final int MAX_TABLES = 1_000;

  /// Long enough for a reader that has just found a table to finish with it.
  private static final long RETENTION_SECONDS = 600;

  static Layout layout(List<Field> fields) {
    return new Layout(
        IntStream.range(0, fields.size()).mapToObj(i -> new TableColumn(i, fields.get(i))).toList(),
        null,
        List.of());
  }

  TableWriter writer(DatasetName dataset, List<Field> fields) {
    return TableWriter.inOrder(store, dataset, layout(fields));
  }

  /// Does nothing if the table is there. The dataset's clean-up takes files that were not needed.
  void commit(TableName name, List<Field> fields, List<DataFile> files) {
    long expiry = ResultNames.millis(name.table()) + StoredResults.LIFETIME.toMillis();
    catalog.update(
        name.dataset(),
        dataset -> {
          if (!dataset.exists()) {
            dataset.createDataset(Metadata.NONE.with(Option.RETENTION_SECONDS, RETENTION_SECONDS));
          } else if (dataset.find(name.table()).isPresent()) {
            return false;
          } else {
            makeRoom(dataset, bytes(files));
          }
          Metadata metadata = Metadata.NONE.with(Option.EXPIRATION_MILLIS, expiry);
          String id =
              dataset.createResultTable(name.table(), layout(fields).columns(), metadata).id();
          dataset.append(id, files);
          return true;
        });
  }

  private static void makeRoom(Transaction dataset, long needed) {
    long bytes = needed;
    int tables = 1;
    for (Entity entity : dataset.base().entities().reversed()) {
      String name = entity.name().table();
      if (entity instanceof Entity.Table table && ResultNames.millis(name) > 0) {
        bytes += bytes(table.files());
        tables++;
        if (bytes > MAX_BYTES || tables > MAX_TABLES) {
          dataset.drop(name);
        }
      }
    }
  }

  private static long bytes(List<DataFile> files) {
    return files.stream().mapToLong(DataFile::bytes).sum();
  }
}
