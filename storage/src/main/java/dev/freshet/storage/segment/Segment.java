package dev.freshet.storage.segment;

import dev.freshet.storage.blob.Blob;
import dev.freshet.storage.blob.Checksums;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.StructVector;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// An open segment. Thread-safe. A column that it lacks reads as NULL.
public final class Segment {
  private final Parts parts;
  private final ChunkDecoder decoder;
  private final Footer footer;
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
    long rows = footer.rowGroups().stream().mapToLong(Footer.RowGroup::rows).sum();
    if (rows != file.rows()) {
      throw Checksums.damaged(key, file.rows() + " rows", rows);
    }
    footer.columns().forEach(column -> columns.put(column.id(), column));
  }

  public int rowGroupCount() {
    return footer.rowGroups().size();
  }

  public int rows(int rowGroup) {
    return footer.rowGroups().get(rowGroup).rows();
  }

  /// What the table was partitioned by when this segment was written.
  public @Nullable Partitioning partitioning() {
    return footer.partitioning();
  }

  /// BigQuery's id for the row group's partition, or the empty string if there is no partitioning.
  public String partition(int rowGroup) {
    return footer.rowGroups().get(rowGroup).partition();
  }

  public ColumnStatistics statistics(TableColumn column) {
    return index(column).statistics();
  }

  public ChunkReader reader(int rowGroup, TableColumn column) {
    Footer.Column stored = columns.get(column.id());
    if (stored == null) {
      return new ChunkReader(ChunkDecoder.allNull(column.type()), 0);
    }
    long[] bounds = index(column).bounds(rowGroup);
    return new ChunkReader(
        open(bounds, stored.type(), column.type()), bounds[bounds.length - 1] - bounds[0]);
  }

  /// A reader that may be needed soon. A chunk that is far away starts on its way now, so that a
  /// scan waits for its columns together; one that is at hand is opened only when asked for.
  public Supplier<ChunkReader> request(int rowGroup, TableColumn column) {
    Footer.Column stored = columns.get(column.id());
    Supplier<ChunkReader> reader = () -> reader(rowGroup, column);
    boolean atHand =
        stored == null
            || ((indexes.containsKey(column) || parts.isAtHand(stored.index()))
                && parts.isAtHand(index(column).bounds(rowGroup)));
    return atHand ? reader : Fetching.start(reader);
  }

  Optional<byte[]> sketch(TableColumn column) {
    Footer.Column stored = columns.get(column.id());
    if (stored == null) {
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

  int chunkCount() {
    return rowGroupCount() * columns.size();
  }

  private ColumnIndex index(TableColumn column) {
    return indexes.computeIfAbsent(column, this::readIndex);
  }

  private ColumnIndex readIndex(TableColumn column) {
    Footer.Column stored = columns.get(column.id());
    if (stored == null) {
      return ColumnIndex.absent(column.type(), footer.rowGroups());
    }
    ValueReader index =
        open(stored.index(), ColumnIndex.type(stored.type()), ColumnIndex.type(column.type()));
    return ColumnIndex.of(
        (StructVector) index.read(0, Selection.all(rowGroupCount()), Allocator.HEAP));
  }

  private ValueReader open(long[] bounds, Type stored, Type wanted) {
    return decoder.open(parts.read(bounds), 0, stored, wanted);
  }
}
