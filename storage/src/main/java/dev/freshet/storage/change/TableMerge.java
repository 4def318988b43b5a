package dev.freshet.storage.change;

import static dev.freshet.storage.table.HiddenColumns.INGESTION_TIME;
import static dev.freshet.storage.table.HiddenColumns.SEQUENCE;
import static dev.freshet.storage.table.HiddenColumns.TOMBSTONE_TIME;

import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.catalog.Transaction;
import dev.freshet.storage.key.KeyIndex;
import dev.freshet.storage.key.Keys;
import dev.freshet.storage.segment.PartitionIds;
import dev.freshet.storage.segment.TableWriter;
import dev.freshet.storage.table.Constraints;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.Positions;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.type.Longs;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.BatchBuilder;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.Vector;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// What a group of requests does to one version of one table: the rows to write as one file, and
/// the stored rows that they replace.
final class TableMerge {
  /// Rows that are step `change` of the group's request number `request`.
  record Part(int request, int change, TableWrite.Rows rows) {}

  private final Entity.Table table;
  private final boolean truncates;
  private final List<Part> parts;
  private final TableCaches caches;
  private final Batch values;
  private final Marks marks;
  private final @Nullable Keys insertIds;
  private final boolean[] repeated;
  private final @Nullable Resolution resolution;
  private Map<DataFile, Positions> replaced = Map.of();
  private List<DataFile> files = List.of();

  /// Decides each row's fate.
  ///
  /// @param truncates whether the table is emptied before `parts`
  TableMerge(Entity.Table table, boolean truncates, List<Part> parts, TableCaches caches) {
    this.table = table;
    this.truncates = truncates;
    this.parts = parts;
    this.caches = caches;
    values =
        joined(
            layout().columns().stream().map(TableColumn::type).toList(), TableWrite.Rows::values);
    marks = new Marks(joined(Marks.TYPES, rows -> rows.marks().batch()));
    insertIds = hasValues(marks.insertIds()) ? Keys.of(List.of(marks.insertIds())) : null;
    repeated = insertIds == null ? new boolean[values.size()] : repeated(insertIds);
    resolution =
        marks.hasChanges()
            ? new Resolution(caches.index(table), truncates, keys(), marks, repeated)
            : null;
  }

  /// A lone part, as a large request is, is not copied.
  private Batch joined(List<Type> types, Function<TableWrite.Rows, Batch> batch) {
    if (parts.size() == 1) {
      return batch.apply(parts.getFirst().rows());
    }
    var all = new BatchBuilder(types);
    parts.forEach(part -> all.appendAll(batch.apply(part.rows())));
    return all.build();
  }

  private Layout layout() {
    return table.layout();
  }

  /// The keys as they will be stored, which for NUMERIC(p, s) is rounded.
  private Keys keys() {
    List<FlatVector> key = new ArrayList<>();
    for (TableColumn column : KeyIndex.keyColumns(layout())) {
      Vector given = values.column(layout().columns().indexOf(column));
      key.add(Constraints.apply(column.field(), given).flatten(Allocator.HEAP));
    }
    return Keys.of(key);
  }

  private boolean[] repeated(Keys ids) {
    boolean[] seen = caches.insertIds(table.id()).contains(ids);
    int[] firsts = ids.firstRows();
    for (int row = 0; row < seen.length; row++) {
      seen[row] |= firsts[row] != row;
    }
    return seen;
  }

  /// Gives each row that cannot be applied, with the number of its request.
  void forEachRefusal(ObjIntConsumer<BadRow> action) {
    if (resolution == null) {
      return;
    }
    int part = 0;
    int start = 0;
    for (var refusal : resolution.refusals().int2ObjectEntrySet()) {
      while (refusal.getIntKey() >= start + parts.get(part).rows().values().size()) {
        start += parts.get(part++).rows().values().size();
      }
      action.accept(
          new BadRow(parts.get(part).change(), refusal.getIntKey() - start, "", refusal.getValue()),
          parts.get(part).request());
    }
  }

  /// Makes the surviving rows durable.
  void write(BlobStore store, Instant now) {
    int[] kept;
    Batch rows;
    if (resolution == null) {
      kept = rowsWhere(repeated, false);
      rows = values.take(kept, kept.length, Allocator.HEAP);
    } else {
      kept = rowsWhere(resolution.survivors(), true);
      rows = UnchangedColumns.fill(layout().columns(), values, marks, resolution, kept);
      replaced = resolution.replaced();
    }
    List<TableColumn> hidden = new ArrayList<>();
    List<Vector> vectors = new ArrayList<>(rows.columns());
    for (TableColumn column : List.of(SEQUENCE, INGESTION_TIME, TOMBSTONE_TIME)) {
      FlatVector vector = hiddenValues(column, now).take(kept, kept.length, Allocator.HEAP);
      if (hasValues(vector)) {
        hidden.add(column);
        vectors.add(vector);
      }
    }
    var writer = new TableWriter(store, table.name().dataset(), layout(), hidden);
    try {
      writer.append(new Batch(kept.length, vectors));
      files = writer.finish();
    } finally {
      writer.abort();
    }
  }

  private FlatVector hiddenValues(TableColumn column, Instant now) {
    if (column.equals(SEQUENCE)) {
      return marks.sequences();
    }
    long[] times = new long[values.size()];
    boolean[] absent = new boolean[times.length];
    Arrays.fill(times, Longs.unbox(now));
    if (column.equals(TOMBSTONE_TIME)) {
      for (int row = 0; row < times.length; row++) {
        absent[row] = marks.type(row) != ChangeType.DELETE;
      }
    } else if (layout().partitioning() instanceof Partitioning.ByTime by && by.byIngestionTime()) {
      int start = 0;
      for (Part part : parts) {
        int end = start + part.rows().values().size();
        String partition = part.rows().partition();
        if (partition != null) {
          Arrays.fill(times, start, end, Longs.unbox(PartitionIds.startTime(partition)));
        }
        start = end;
      }
    } else {
      Arrays.fill(absent, true);
    }
    return new LongVector(ScalarType.TIMESTAMP, times.length, times, absent);
  }

  void applyTo(Transaction transaction) {
    if (truncates) {
      transaction.truncate(table.id());
    }
    if (!replaced.isEmpty()) {
      transaction.delete(table.id(), replaced);
    }
    transaction.append(table.id(), files);
  }

  /// Counts the rows and remembers their insert ids, once they are committed.
  void committed(Instant now, WriteCounters counters) {
    counters.rows().add(values.size());
    counters.fileBytes().add(files.stream().mapToLong(DataFile::bytes).sum());
    if (insertIds != null) {
      try {
        caches.insertIds(table.id()).add(insertIds, now);
      } catch (RuntimeException _) {
        // The rows stand, and their senders must hear so. De-duplication is best effort.
        caches.forgetInsertIds(table.id());
      }
    }
  }

  /// Deletes its files, which no commit may name.
  void discard(BlobStore store) {
    files.forEach(file -> store.delete(file.key()));
  }

  private static boolean hasValues(FlatVector vector) {
    return IntStream.range(0, vector.size()).anyMatch(row -> !vector.isNull(row));
  }

  private static int[] rowsWhere(boolean[] flags, boolean wanted) {
    Selection rows = Selection.where(flags, wanted, 0, flags.length, Allocator.HEAP);
    return Arrays.copyOf(rows.rows(), rows.size());
  }
}
