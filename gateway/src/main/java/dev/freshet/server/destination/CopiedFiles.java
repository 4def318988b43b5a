package dev.freshet.server.destination;

import dev.freshet.storage.blob.Blob;
import dev.freshet.storage.blob.BlobOutput;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.key.KeyIndex;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.segment.TableRows;
import dev.freshet.storage.segment.TableWriter;
import dev.freshet.storage.segment.Tombstones;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.HiddenColumns;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Positions;
import dev.freshet.storage.table.StoreKeys;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.ConstantVector;
import dev.freshet.storage.vector.Vector;
import java.lang.foreign.ValueLayout;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Writes tables' rows into new files of a destination's dataset.
final class CopiedFiles {
  private static final int CHUNK_BYTES = 1 << 20;
  private static final long MAX_BUFFER_BYTES = 16 << 20;

  private final Destination destination;
  private final Segments segments;
  private final DatasetName dataset;
  private final Layout layout;
  private final List<DataFile> files = new ArrayList<>();
  private final Map<DataFile, Positions> masks = new HashMap<>();

  CopiedFiles(Destination destination, Layout layout) {
    this.destination = destination;
    this.segments = destination.segments();
    this.dataset = destination.options().table().dataset();
    this.layout = layout;
  }

  /// What has been written, as a table.
  Entity.Table table() {
    return destination.tableOf(layout, files).withFiles(files, masks);
  }

  /// Whether the source's files can serve as they are.
  boolean fits(Entity.Table source) {
    return source.layout().equals(layout) && destination.ingestionTime(layout).isEmpty();
  }

  void add(Entity.Table source) {
    if (!fits(source)) {
      rewrite(source);
      return;
    }
    for (DataFile file : source.files()) {
      DataFile copy = duplicate(file);
      files.add(copy);
      if (!source.deleted(file).isEmpty()) {
        masks.put(copy, source.deleted(file));
      }
    }
  }

  void discard() {
    files.forEach(file -> segments.store().delete(file.key()));
  }

  private DataFile duplicate(DataFile file) {
    Blob blob = segments.store().open(file.key());
    String key = StoreKeys.newDataKey(dataset);
    try (BlobOutput out = segments.store().create(key)) {
      for (long offset = 0; offset < blob.size(); offset += CHUNK_BYTES) {
        checkCancelled();
        long length = Math.min(CHUNK_BYTES, blob.size() - offset);
        out.write(blob.read(offset, length).toArray(ValueLayout.JAVA_BYTE));
      }
      out.finish();
    }
    return new DataFile(key, file.rows(), file.bytes(), file.tombstones());
  }

  /// Reads the live rows by column name. A column that the source lacks is read as NULL, by an id
  /// that its files never had.
  private void rewrite(Entity.Table source) {
    List<TableColumn> wanted = new ArrayList<>();
    for (TableColumn column : layout.columns()) {
      wanted.add(
          source.layout().columns().stream()
              .filter(own -> own.name().equalsIgnoreCase(column.name()))
              .findFirst()
              .orElse(new TableColumn(source.layout().nextColumnId(), column.field())));
    }
    if (keyNames(source.layout()).equals(keyNames(layout))) {
      files.addAll(Tombstones.copy(segments, source, wanted, dataset, layout));
    }
    Optional<Instant> time = destination.ingestionTime(layout);
    List<TableColumn> hidden = hiddenColumns(source.layout());
    wanted.addAll(hidden);
    if (time.isPresent()) {
      wanted.remove(HiddenColumns.INGESTION_TIME);
      hidden.remove(HiddenColumns.INGESTION_TIME);
      hidden.add(HiddenColumns.INGESTION_TIME);
    }
    var writer = new TableWriter(segments.store(), dataset, layout, hidden);
    try {
      TableRows rows = TableRows.of(segments, source);
      for (long row = 0, count = rows.count(); row < count; ) {
        checkCancelled();
        for (Batch batch : rows.read(wanted, row, Long.MAX_VALUE)) {
          writer.append(time.map(start -> stamped(batch, start)).orElse(batch));
          row += batch.size();
        }
        if (writer.retainedBytes() > MAX_BUFFER_BYTES) {
          writer.flush();
        }
      }
      files.addAll(writer.finish());
    } finally {
      writer.abort();
    }
  }

  private static Set<String> keyNames(Layout layout) {
    return KeyIndex.keyColumns(layout).stream()
        .map(column -> column.name().toLowerCase(Locale.ROOT))
        .collect(Collectors.toSet());
  }

  private List<TableColumn> hiddenColumns(Layout source) {
    List<TableColumn> hidden = new ArrayList<>();
    if (!source.primaryKey().isEmpty() && !layout.primaryKey().isEmpty()) {
      hidden.add(HiddenColumns.SEQUENCE);
    }
    if (Stream.of(source, layout)
        .allMatch(it -> it.partitioning() != null && it.partitioning().byIngestionTime())) {
      hidden.add(HiddenColumns.INGESTION_TIME);
    }
    return hidden;
  }

  private static Batch stamped(Batch rows, Instant time) {
    List<Vector> columns = new ArrayList<>(rows.columns());
    columns.add(ConstantVector.of(ScalarType.TIMESTAMP, time, rows.size()));
    return new Batch(rows.size(), columns);
  }

  private static void checkCancelled() {
    if (Thread.currentThread().isInterrupted()) {
      throw new FreshetException(Reason.STOPPED, "The copy was cancelled");
    }
  }
}
