package dev.freshet.storage.segment;

import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.BytesVector;
import dev.freshet.storage.vector.Selection;
import java.nio.ByteBuffer;

/// Reads strings that are stored as the codes of a [SymbolTable], expanding only those asked for.
final class SymbolStringReader implements ValueReader {
  /// Room for rows that expand a little more than the chunk's average.
  private static final double HEADROOM = 1.1;

  /// Neighbours are expanded in one loop, since the end of each loop is a mispredicted branch.
  private static final int RUN_CODES = 1024;

  private final SymbolTable table;
  private final PlainStringReader stored;
  private final double bytesPerCode;
  private final int[] places = new int[RUN_CODES];

  SymbolStringReader(ByteBuffer in, int count, ScalarType type) {
    table = SymbolTable.read(in);
    int length = in.getInt();
    stored = new PlainStringReader(in, count, type);
    bytesPerCode = (double) length / stored.length();
  }

  @Override
  public BytesVector read(int first, Selection rows, Allocator allocator) {
    BytesVector coded = stored.read(first, rows, allocator);
    byte[] codes = coded.data();
    int[] starts = coded.starts();
    int[] ends = coded.ends();
    double expected = HEADROOM * bytesPerCode * (double) Summaries.totalLength(coded);
    byte[] data = allocator.bytes((int) expected + Long.BYTES);
    int used = 0;
    for (int row = 0; row < rows.size(); ) {
      int from = starts[row];
      int end = row + 1;
      while (end < rows.size() && starts[end] == ends[end - 1] && ends[end] - from < RUN_CODES) {
        end++;
      }
      int to = ends[end - 1];
      if (used + (long) Long.BYTES * (to - from) > data.length) {
        data = withRoom(data, used, table.expandedLength(codes, from, to), allocator);
      }
      table.expand(codes, from, to, data, used, places);
      for (; row < end; row++) {
        starts[row] = used;
        used = places[ends[row] & (RUN_CODES - 1)];
        ends[row] = used;
      }
    }
    return new BytesVector(coded.type(), rows.size(), data, starts, ends, null);
  }

  private static byte[] withRoom(byte[] data, int used, int length, Allocator allocator) {
    int needed = used + length + Long.BYTES;
    if (needed <= data.length) {
      return data;
    }
    byte[] larger = allocator.bytes(Math.max(needed, needed + needed / 2));
    System.arraycopy(data, 0, larger, 0, used);
    return larger;
  }
}
