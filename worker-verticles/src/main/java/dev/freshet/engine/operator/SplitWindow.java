package dev.freshet.engine.operator;

import dev.freshet.storage.segment.ChunkReader;
import dev.freshet.storage.segment.Segment;
import dev.freshet.storage.segment.SegmentSplit;
import dev.freshet.storage.table.HiddenColumns;
import dev.freshet.storage.table.RowAddress;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.Columns;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The rows of a split that are being read, a batch at a time. Its chunks are requested together,
/// and each is awaited when a row of it is first needed.
final class SplitWindow implements Columns {
  private final SegmentSplit split;
  private final List<TableColumn> columns;
  private final List<Supplier<ChunkReader>> requests;
  private final @Nullable ChunkReader[] readers;
  private final int[] deleted;
  private final LongConsumer bytesRead;
  private int nextDeleted;
  private int from;
  private int to;

  SplitWindow(
      Segment segment, SegmentSplit split, List<TableColumn> columns, LongConsumer bytesRead) {
    int range = segment.rangeAt(split.firstRow());
    this.split = split;
    this.columns = columns;
    this.requests = columns.stream().map(column -> segment.request(range, column)).toList();
    this.readers = new ChunkReader[columns.size()];
    this.deleted = split.deleted().toArray();
    this.bytesRead = bytesRead;
    this.to = split.firstRow();
  }

  /// Moves on, and returns how many rows are now in the window, deleted or not.
  int advance() {
    from = to;
    to = Math.min(from + Batch.ROWS, split.endRow());
    return to - from;
  }

  /// The window's rows that are not deleted. It must be called once for each window.
  Selection takeLiveRows(Allocator allocator) {
    int size = to - from;
    if (nextDeleted == deleted.length || deleted[nextDeleted] >= to) {
      return Selection.all(size);
    }
    boolean[] dead = allocator.booleans(size);
    Arrays.fill(dead, 0, size, false);
    int next = nextDeleted;
    for (; next < deleted.length && deleted[next] < to; next++) {
      dead[deleted[next] - from] = true;
    }
    nextDeleted = next;
    return Selection.where(dead, false, 0, size, allocator);
  }

  @Override
  public Vector column(int index, Selection rows, Allocator allocator) {
    if (columns.get(index).id() == HiddenColumns.ADDRESS.id()) {
      return addresses(rows, allocator);
    }
    ChunkReader reader = readers[index];
    if (reader == null) {
      reader = requests.get(index).get();
      readers[index] = reader;
      bytesRead.accept(reader.bytes(split.rows()));
    }
    return reader.read(from, rows, allocator);
  }

  private Vector addresses(Selection rows, Allocator allocator) {
    long first = RowAddress.of(split.fileIndex(), from);
    long[] addresses = allocator.longs(rows.size());
    for (int i = 0; i < rows.size(); i++) {
      addresses[i] = first + rows.rows()[i];
    }
    return new LongVector(ScalarType.INT64, rows.size(), addresses, null);
  }
}
