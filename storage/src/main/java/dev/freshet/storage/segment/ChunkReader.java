package dev.freshet.storage.segment;

import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.Vector;

/// Reads one column of one row group, on one thread.
public final class ChunkReader {
  private final ValueReader values;
  private final long bytes;
  private final int origin;
  private final int size;

  /// Takes the position in the file of the chunk's first row, and how many it has.
  ChunkReader(ValueReader values, long bytes, int origin, int size) {
    this.values = values;
    this.bytes = bytes;
    this.origin = origin;
    this.size = size;
  }

  /// The values at the file's positions `firstRow + rows[i]`. Strings that come with a dictionary
  /// have the same dictionary object every time.
  public Vector read(int firstRow, Selection rows, Allocator allocator) {
    return values.read(firstRow - origin, rows, allocator);
  }

  /// The share of the chunk's stored size that this many of its rows have.
  public long bytes(int rows) {
    return Math.ceilDiv(bytes * rows, size);
  }
}
