package dev.freshet.storage.segment;

import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.BytesVector;
import dev.freshet.storage.vector.Selection;
import java.nio.ByteBuffer;

/// Reads strings that are stored end to end.
final class PlainStringReader implements ValueReader {
  /// Starting a copy costs about as much as copying this many more bytes.
  private static final long COPY_OVERHEAD_BYTES = 512;

  private final ScalarType type;
  private final IntegerReader offsets;
  private final ByteBuffer bytes;

  PlainStringReader(ByteBuffer in, int count, ScalarType type) {
    this.type = type;
    offsets = IntegerReader.open(in, count + 1);
    bytes = IntegerReader.next(in, in.getInt());
  }

  /// The bytes of all the values.
  int length() {
    return bytes.limit();
  }

  @Override
  public BytesVector read(int first, Selection rows, Allocator allocator) {
    Ranges ranges = Ranges.read(offsets, first, rows, allocator);
    boolean dense = ranges.span() <= ranges.totalLength() + COPY_OVERHEAD_BYTES * rows.size();
    byte[] data = dense ? copySpan(ranges, allocator) : copyEach(ranges, allocator);
    return new BytesVector(type, rows.size(), data, ranges.starts(), ranges.ends(), null);
  }

  private byte[] copySpan(Ranges ranges, Allocator allocator) {
    byte[] data = allocator.bytes(ranges.span());
    bytes.get(ranges.origin(), data, 0, ranges.span());
    return data;
  }

  /// Moves the ranges to where their copies are.
  private byte[] copyEach(Ranges ranges, Allocator allocator) {
    byte[] data = allocator.bytes(ranges.totalLength());
    int[] starts = ranges.starts();
    int[] ends = ranges.ends();
    int used = 0;
    for (int i = 0; i < ranges.size(); i++) {
      int length = ends[i] - starts[i];
      bytes.get(ranges.origin() + starts[i], data, used, length);
      starts[i] = used;
      used += length;
      ends[i] = used;
    }
    return data;
  }
}
