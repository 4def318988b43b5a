package dev.freshet.storage.segment;

import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.Vector;

/// Reads one column of one row group, on one thread.
public final class ChunkReader {
  private final ValueReader values;
  private final long bytes;

  ChunkReader(ValueReader values, long bytes) {
    this.values = values;
    this.bytes = bytes;
  }

  /// The values of the rows `firstRow + rows[i]`. Dictionary-coded strings come with the same
  /// dictionary object every time.
  public Vector read(int firstRow, Selection rows, Allocator allocator) {
    return values.read(firstRow, rows, allocator);
  }

  /// The chunk's stored size.
  public long bytes() {
    return bytes;
  }
}
