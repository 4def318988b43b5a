package dev.freshet.storage.segment;

import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.table.Constraints;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.StoreKeys;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.RowSorter;
import dev.freshet.storage.vector.SortKey;
import dev.freshet.storage.vector.Vector;
import dev.freshet.storage.vector.VectorBuilder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Turns a table's new rows into segments, on one thread. They count once a commit names them.
///
/// Rows are buffered, sorted by partition and then by the clustering columns, and cut into row
/// groups. With neither, the buffer holds one row group.
public final class TableWriter {
  static final int ROW_GROUP_ROWS = 1 << 16;

  private static final long MAX_BUFFER_BYTES = 64 << 20;
  private static final long MAX_SEGMENT_BYTES = 256 << 20;

  /// Bounds the indexes, which stay in memory until their segment ends.
  private static final int MAX_SEGMENT_CHUNKS = 1 << 15;

  private final BlobStore store;
  private final String folder;
  private final Layout layout;
  private final boolean sorts;
  private final RowGroupEncoder encoder;
  private final List<DataFile> files = new ArrayList<>();
  private final List<String> uncommittedKeys = new ArrayList<>();
  private List<VectorBuilder> buffer;
  private int bufferedRows;
  private @Nullable SegmentWriter segment;

  public TableWriter(BlobStore store, DatasetName dataset, Layout layout) {
    this.store = store;
    this.folder = StoreKeys.folder(dataset) + "data/";
    this.layout = layout;
    this.sorts = layout.partitioning() != null || !layout.clustering().isEmpty();
    this.encoder = new RowGroupEncoder(layout.clustering().isEmpty());
    this.buffer = emptyBuffer(layout, 0);
  }

  /// Copies rows that have the layout's columns, in its order.
  ///
  /// @throws dev.freshet.storage.error.FreshetException if a value breaks its column's limits
  public void append(Batch batch) {
    List<Vector> columns = new ArrayList<>();
    for (TableColumn column : layout.columns()) {
      columns.add(Constraints.apply(column.field(), batch.column(columns.size())));
    }
    Batch rows = new Batch(batch.size(), columns);
    for (int from = 0; from < rows.size(); ) {
      int room = sorts ? ROW_GROUP_ROWS : ROW_GROUP_ROWS - bufferedRows;
      int to = from + Math.min(room, rows.size() - from);
      Batch slice = rows.slice(from, to, Allocator.HEAP);
      for (int i = 0; i < buffer.size(); i++) {
        buffer.get(i).appendAll(slice.column(i));
      }
      bufferedRows += slice.size();
      from = to;
      if (buffered().retainedBytes() >= MAX_BUFFER_BYTES) {
        flush(0);
      } else if (!sorts && bufferedRows == ROW_GROUP_ROWS) {
        flush(ROW_GROUP_ROWS);
      }
    }
  }

  public long retainedBytes() {
    return buffered().retainedBytes() + (segment == null ? 0 : segment.retainedBytes());
  }

  /// Encodes the buffered rows now, which frees their memory at the price of smaller row groups.
  public void flush() {
    flush(0);
  }

  private void flush(int rowsExpectedNext) {
    if (sorts) {
      writeSorted(buffered());
    } else if (bufferedRows > 0) {
      writeRowGroup(buffered(), "");
    }
    buffer = emptyBuffer(layout, rowsExpectedNext);
    bufferedRows = 0;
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

  private static List<VectorBuilder> emptyBuffer(Layout layout, int expectedRows) {
    List<VectorBuilder> builders =
        layout.columns().stream().map(column -> VectorBuilder.of(column.type())).toList();
    builders.forEach(builder -> builder.reserve(expectedRows));
    return builders;
  }

  private Batch buffered() {
    return new Batch(bufferedRows, buffer.stream().<Vector>map(VectorBuilder::build).toList());
  }

  private void writeSorted(Batch rows) {
    List<Vector> keys = new ArrayList<>();
    layout.clustering().forEach(id -> keys.add(column(rows, id)));
    Partitioning partitioning = layout.partitioning();
    if (partitioning == null) {
      writePartition(rows, order(keys), "");
      return;
    }
    LongVector partitions =
        Partitions.keys(partitioning, (LongVector) column(rows, partitioning.columnId()));
    keys.addFirst(partitions);
    int[] order = order(keys);
    for (int from = 0; from < order.length; ) {
      int to = from + 1;
      while (to < order.length && partitions.compare(order[from], partitions, order[to]) == 0) {
        to++;
      }
      String id = Partitions.id(partitioning, partitions, order[from]);
      writePartition(rows, Arrays.copyOfRange(order, from, to), id);
      from = to;
    }
  }

  private Vector column(Batch rows, int id) {
    return rows.column(layout.columns().stream().map(TableColumn::id).toList().indexOf(id));
  }

  private static int[] order(List<Vector> keys) {
    return RowSorter.sort(
        new Batch(keys.getFirst().size(), keys),
        IntStream.range(0, keys.size()).mapToObj(SortKey::ascending).toList());
  }

  /// Cuts the rows into groups of one size, so that none is a small remainder.
  private void writePartition(Batch rows, int[] order, String partition) {
    int from = 0;
    for (int groups = Math.ceilDiv(order.length, ROW_GROUP_ROWS); groups > 0; groups--) {
      int size = (order.length - from) / groups;
      int[] group = Arrays.copyOfRange(order, from, from + size);
      writeRowGroup(rows.take(group, size, Allocator.HEAP), partition);
      from += size;
    }
  }

  private void writeRowGroup(Batch rows, String partition) {
    List<ChunkEncoder.Chunk> chunks = encoder.encode(rows);
    if (segment == null) {
      // The time lets a clean-up tell an abandoned file from one whose commit is still to come.
      String key = folder + Instant.now().toEpochMilli() + "-" + UUID.randomUUID() + ".seg";
      uncommittedKeys.add(key);
      segment = new SegmentWriter(store, key, layout);
    }
    segment.write(new Footer.RowGroup(rows.size(), partition), chunks);
    if (segment.bytes() >= MAX_SEGMENT_BYTES || segment.chunkCount() >= MAX_SEGMENT_CHUNKS) {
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
