package dev.freshet.storage.segment;

import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.table.Constraints;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.HiddenColumns;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.RowAddress;
import dev.freshet.storage.table.StoreKeys;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.BatchBuilder;
import dev.freshet.storage.vector.ConstantVector;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.Vector;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Turns a table's new rows into segments, on one thread. They count once a commit names them.
///
/// Rows are buffered and then put in an [Arrangement]. With nothing to sort them by, the buffer
/// holds one row group.
public final class TableWriter {
  static final int ROW_GROUP_ROWS = 1 << 16;

  private static final long MAX_BUFFER_BYTES = 64 << 20;

  private final BlobStore store;
  private final DatasetName dataset;
  private final Layout layout;
  private final List<TableColumn> columns;
  private final boolean sorts;
  private final Instant startTime = Instant.now();
  private final RowGroupEncoder encoder = new RowGroupEncoder();
  private final List<DataFile> files = new ArrayList<>();
  private final List<String> uncommittedKeys = new ArrayList<>();

  /// While rows are tracked: the address of each input row, and which one each buffered row is.
  private final LongArrayList addresses = new LongArrayList();

  private final IntArrayList bufferedInputs = new IntArrayList();
  private boolean tracking;
  private boolean mayReorder;
  private BatchBuilder buffer;
  private @Nullable SegmentWriter segment;

  public TableWriter(BlobStore store, DatasetName dataset, Layout layout) {
    this(store, dataset, layout, List.of());
  }

  /// A writer whose input also has these [HiddenColumns]. If the table is partitioned by ingestion
  /// time and that is not among them, it is now.
  public TableWriter(
      BlobStore store, DatasetName dataset, Layout layout, List<TableColumn> hidden) {
    this.store = store;
    this.dataset = dataset;
    this.layout = layout;
    this.columns = new ArrayList<>(layout.columns());
    columns.addAll(hidden);
    if (ingestionUnit() != null && !hidden.contains(HiddenColumns.INGESTION_TIME)) {
      columns.add(HiddenColumns.INGESTION_TIME);
    }
    this.sorts =
        layout.partitioning() != null
            || !layout.clustering().isEmpty()
            || hidden.contains(HiddenColumns.TOMBSTONE_TIME);
    this.mayReorder = layout.clustering().isEmpty();
    this.buffer = emptyBuffer(0);
  }

  /// A writer that keeps rows in the order given, for a layout with no partitioning or clustering.
  public static TableWriter inOrder(BlobStore store, DatasetName dataset, Layout layout) {
    TableWriter writer = new TableWriter(store, dataset, layout);
    if (writer.sorts) {
      throw new IllegalArgumentException("This layout orders its rows: " + layout);
    }
    writer.mayReorder = false;
    return writer;
  }

  /// Makes the writer keep what [#addresses] gives. It must come before the first row.
  public TableWriter trackRows() {
    tracking = true;
    return this;
  }

  /// Where each row lies, in the order of the input: a [RowAddress] in the list from [#finish].
  public long[] addresses() {
    return addresses.toLongArray();
  }

  /// Copies rows that have the layout's columns, in its order, and then the hidden ones.
  ///
  /// @throws dev.freshet.storage.error.FreshetException if a value breaks its column's limits
  public void append(Batch batch) {
    Batch rows = withIngestionTime(batch);
    int firstInput = addresses.size();
    if (tracking) {
      addresses.size(firstInput + rows.size());
    }
    Selection all = Selection.all(rows.size());
    int deathColumn = columns.indexOf(HiddenColumns.TOMBSTONE_TIME);
    Selection tombstones =
        deathColumn < 0 ? Selection.all(0) : Arrangement.withValues(rows.column(deathColumn));
    if (tombstones.size() == 0) {
      buffer(constrained(rows), firstInput, all);
      return;
    }
    // A tombstone has only its key, whatever else the table requires.
    Selection ordinary = all.without(tombstones, Allocator.HEAP);
    buffer(constrained(take(rows, ordinary)), firstInput, ordinary);
    buffer(take(rows, tombstones), firstInput, tombstones);
  }

  public long retainedBytes() {
    return buffer.retainedBytes()
        + (long) Long.BYTES * addresses.size()
        + (segment == null ? 0 : segment.retainedBytes());
  }

  /// Encodes the buffered rows now, which frees their memory at the price of smaller row groups.
  public void flush() {
    flush(0);
  }

  private void flush(int rowsExpectedNext) {
    Batch rows = buffer.build();
    for (Arrangement.Group group : Arrangement.of(rows, layout, columns)) {
      write(sorts ? rows.take(group.rows(), group.rows().length, Allocator.HEAP) : rows, group);
    }
    if (segment != null && segment.hasTombstones()) {
      finishSegment();
    }
    buffer = emptyBuffer(rowsExpectedNext);
    bufferedInputs.clear();
  }

  /// Makes every row durable, and hands the files over to the caller.
  public List<DataFile> finish() {
    flush(0);
    finishSegment();
    uncommittedKeys.clear();
    return List.copyOf(files);
  }

  /// Deletes what was written, unless [#finish] has handed it over.
  public void abort() {
    if (segment != null) {
      segment.discard();
      segment = null;
    }
    uncommittedKeys.forEach(store::delete);
    uncommittedKeys.clear();
  }

  private Partitioning.@Nullable Unit ingestionUnit() {
    return layout.partitioning() instanceof Partitioning.ByTime(int id, Partitioning.Unit unit)
            && id == HiddenColumns.INGESTION_TIME.id()
        ? unit
        : null;
  }

  private Batch withIngestionTime(Batch batch) {
    Partitioning.Unit unit = ingestionUnit();
    if (unit == null) {
      return batch;
    }
    List<Vector> vectors = new ArrayList<>(batch.columns());
    if (vectors.size() < columns.size()) {
      vectors.add(ConstantVector.of(ScalarType.TIMESTAMP, startTime, batch.size()));
    }
    int at = columns.indexOf(HiddenColumns.INGESTION_TIME);
    vectors.set(
        at, Partitions.truncate(unit, (LongVector) vectors.get(at).flatten(Allocator.HEAP)));
    return new Batch(batch.size(), vectors);
  }

  private Batch constrained(Batch rows) {
    List<Vector> vectors = new ArrayList<>();
    for (TableColumn column : columns) {
      vectors.add(Constraints.apply(column.field(), rows.column(vectors.size())));
    }
    return new Batch(rows.size(), vectors);
  }

  private static Batch take(Batch rows, Selection wanted) {
    return rows.take(wanted.rows(), wanted.size(), Allocator.HEAP);
  }

  /// Takes rows that are the input's `firstInput + inputs[i]`.
  private void buffer(Batch rows, int firstInput, Selection inputs) {
    for (int from = 0; from < rows.size(); ) {
      int room = sorts ? ROW_GROUP_ROWS : ROW_GROUP_ROWS - buffer.size();
      int to = from + Math.min(room, rows.size() - from);
      buffer.appendAll(rows.slice(from, to, Allocator.HEAP));
      for (int row = from; tracking && row < to; row++) {
        bufferedInputs.add(firstInput + inputs.rows()[row]);
      }
      from = to;
      if (buffer.retainedBytes() >= MAX_BUFFER_BYTES) {
        flush(0);
      } else if (!sorts && buffer.size() == ROW_GROUP_ROWS) {
        flush(ROW_GROUP_ROWS);
      }
    }
  }

  private BatchBuilder emptyBuffer(int expectedRows) {
    BatchBuilder empty = new BatchBuilder(columns.stream().map(TableColumn::type).toList());
    empty.reserve(expectedRows);
    return empty;
  }

  private void write(Batch rows, Arrangement.Group group) {
    RowGroupEncoder.Encoded encoded =
        encoder.encode(rows, mayReorder && group.ranges().size() == 1);
    if (segment == null) {
      String key = StoreKeys.newDataKey(dataset);
      uncommittedKeys.add(key);
      segment = new SegmentWriter(store, key, layout, columns);
    }
    int[] order = encoded.order();
    long first = RowAddress.of(files.size(), segment.position());
    for (int row = 0; tracking && row < rows.size(); row++) {
      int buffered = group.rows()[order == null ? row : order[row]];
      addresses.set(bufferedInputs.getInt(buffered), first + row);
    }
    segment.write(group.ranges(), encoded.chunks());
    if (segment.isFull()) {
      finishSegment();
    }
  }

  private void finishSegment() {
    if (segment != null) {
      files.add(segment.finish());
      segment = null;
    }
  }
}
