package dev.freshet.storage.segment;

import dev.freshet.storage.blob.Blob;
import dev.freshet.storage.blob.Checksums;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.HiddenColumns;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.BatchBuilder;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.StructVector;
import dev.freshet.storage.vector.Vector;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// An open segment. Thread-safe. A column that it lacks reads as NULL, or as an empty ARRAY.
///
/// Its rows lie in *ranges*, each of one partition and within one row group. Tombstones have the
/// positions after the last range, and only [#read] gives them.
public final class Segment {
  private final Parts parts;
  private final ChunkDecoder decoder;
  private final Footer footer;
  private final Directory directory;
  private final Map<Integer, Footer.Column> columns = new HashMap<>();
  private final Map<TableColumn, ColumnIndex> indexes = new ConcurrentHashMap<>();

  Segment(DataFile file, Blob blob, Parts parts, ChunkDecoder decoder) {
    String key = file.key();
    this.parts = parts;
    this.decoder = decoder;
    if (blob.size() != file.bytes()) {
      throw Checksums.damaged(key, file.bytes() + " bytes", blob.size());
    }
    footer = Footer.read(key, blob);
    directory = new Directory(footer);
    int rows = firstRow(footer.ranges().size());
    if (rows != file.rows()) {
      throw Checksums.damaged(key, file.rows() + " rows", rows);
    }
    footer.columns().forEach(column -> columns.put(column.id(), column));
  }

  public int rangeCount() {
    return directory.ordinaryRanges();
  }

  /// The position of a range's first row. Where the ranges end, it is that of the first tombstone.
  public int firstRow(int range) {
    return directory.firstRow(range);
  }

  public int rows(int range) {
    return firstRow(range + 1) - firstRow(range);
  }

  public int rangeAt(int position) {
    return directory.rangeAt(position);
  }

  /// Whether a range is in another row group than the one before it.
  public boolean startsRowGroup(int range) {
    return directory.groupStart(range) == range;
  }

  /// What the table was partitioned by when this segment was written.
  public @Nullable Partitioning partitioning() {
    return footer.partitioning();
  }

  /// The ids of the columns that the table was clustered by when this segment was written.
  public List<Integer> clustering() {
    return footer.clustering();
  }

  /// BigQuery's id for the range's partition, or the empty string if there is no partitioning.
  public String partition(int range) {
    return footer.ranges().get(range).partition();
  }

  /// The hidden columns that were written, which a copy of the rows must keep.
  public List<TableColumn> hiddenColumns() {
    return HiddenColumns.STORED.stream().filter(it -> columns.containsKey(it.id())).toList();
  }

  public ColumnStatistics statistics(TableColumn column) {
    return index(column).statistics();
  }

  /// BigQuery's size for a range's live rows, on the assumption that the rest were of usual size.
  long logicalBytes(int range, Collection<TableColumn> wanted, int liveRows) {
    long bytes = 0;
    for (TableColumn column : wanted) {
      bytes += statistics(column).logicalBytes()[range];
    }
    return bytes * liveRows / rows(range);
  }

  public ColumnTotals totals(TableColumn column) {
    return index(column).totals();
  }

  /// The rows from position `from` up to `to`, in arrays of their own.
  public Batch read(List<TableColumn> wanted, int from, int to) {
    return read(wanted, IntStream.range(from, to).toArray(), to - from);
  }

  /// The rows at the first `count` of `positions`, which ascend, in flat vectors of their own.
  public Batch read(List<TableColumn> wanted, int[] positions, int count) {
    BatchBuilder rows = new BatchBuilder(wanted.stream().map(TableColumn::type).toList());
    rows.reserve(count);
    for (int from = 0; from < count; ) {
      int first = positions[from];
      int range = rangeAt(first);
      int end = firstRow(directory.groupEnd(range));
      int[] offsets = new int[Math.min(count - from, end - first)];
      int size = 0;
      for (; from < count && positions[from] < end; from++) {
        offsets[size++] = positions[from] - first;
      }
      Selection inGroup = new Selection(offsets, size);
      List<Supplier<ChunkReader>> requests =
          wanted.stream().map(column -> request(range, column)).toList();
      List<Vector> values =
          requests.stream().map(it -> it.get().read(first, inGroup, Allocator.HEAP)).toList();
      rows.appendAll(new Batch(size, values));
    }
    return rows.build();
  }

  /// A reader of the row group that has this range.
  public ChunkReader reader(int range, TableColumn column) {
    int origin = firstRow(directory.groupStart(range));
    int size = firstRow(directory.groupEnd(range)) - origin;
    Footer.Column stored = columns.get(column.id());
    if (stored == null) {
      return new ChunkReader(ChunkDecoder.absent(column.type()), 0, origin, size);
    }
    long[] bounds = bounds(range, column);
    long bytes = bounds[bounds.length - 1] - bounds[0];
    return new ChunkReader(open(bounds, stored.type(), column.type()), bytes, origin, size);
  }

  /// A reader that may be needed soon. A chunk that is far away starts on its way now, so that a
  /// scan waits for its columns together; one that is at hand is opened only when asked for.
  public Supplier<ChunkReader> request(int range, TableColumn column) {
    Footer.Column stored = columns.get(column.id());
    Supplier<ChunkReader> reader = () -> reader(range, column);
    boolean atHand =
        stored == null
            || ((indexes.containsKey(column) || parts.isAtHand(stored.index()))
                && parts.isAtHand(bounds(range, column)));
    return atHand ? reader : Fetching.start(reader);
  }

  Optional<byte[]> sketch(TableColumn column) {
    Footer.Column stored = columns.get(column.id());
    if (stored == null || stored.sketch().length == 0) {
      return Optional.empty();
    }
    ByteBuffer part = parts.read(stored.sketch()).apply(0);
    byte[] sketch = new byte[part.limit() - Checksums.BYTES];
    part.get(sketch);
    return Optional.of(sketch);
  }

  boolean hasReadStatistics(List<TableColumn> wanted) {
    return indexes.keySet().containsAll(wanted);
  }

  /// The heap that its indexes take once all are read, in chunks. A range that shares its chunks
  /// has no bounds to keep.
  int weight() {
    int[] groups = footer.rangesInGroups();
    int ranges = footer.ranges().size();
    int shared = groups == null ? 0 : ranges - groups.length;
    return (ranges - shared + shared / 3) * columns.size();
  }

  private long[] bounds(int range, TableColumn column) {
    return index(column).bounds(directory.groupStart(range));
  }

  /// Reads outside the map, whose lock would make one column wait for another's fetch.
  private ColumnIndex index(TableColumn column) {
    ColumnIndex index = indexes.get(column);
    if (index == null) {
      index = readIndex(column);
      indexes.put(column, index);
    }
    return index;
  }

  private ColumnIndex readIndex(TableColumn column) {
    Footer.Column stored = columns.get(column.id());
    if (stored == null) {
      return ColumnIndex.absent(column.type(), footer.ranges().subList(0, rangeCount()));
    }
    ValueReader index =
        open(stored.index(), ColumnIndex.type(stored.type()), ColumnIndex.type(column.type()));
    Selection all = Selection.all(footer.ranges().size());
    return ColumnIndex.of((StructVector) index.read(0, all, Allocator.HEAP), rangeCount());
  }

  private ValueReader open(long[] bounds, Type stored, Type wanted) {
    return decoder.open(parts.read(bounds), 0, stored, wanted);
  }
}
