package dev.freshet.storage.segment;

import dev.freshet.storage.vector.Allocator;
import java.nio.ByteBuffer;

/// Reads [IntegerEncoding#DELTA], summing from the nearest base.
final class DeltaReader extends IntegerReader {
  private static final int BLOCK = IntegerEncoding.DELTA_BLOCK;

  private final IntegerReader bases;
  private final IntegerReader deltas;
  private final long[] block = new long[BLOCK];

  DeltaReader(ByteBuffer in, int count) {
    super(BLOCK / 2);
    bases = open(in, Math.ceilDiv(count, BLOCK));
    deltas = open(in, count);
  }

  @Override
  void decode(int from, int count, long[] out, Allocator allocator) {
    long value = valueAt(from, allocator);
    deltas.decode(from, count, out, allocator);
    out[0] = value;
    for (int i = 1; i < count; i++) {
      value += out[i];
      out[i] = value;
    }
  }

  @Override
  void gather(int first, int[] rows, int count, long[] out, Allocator allocator) {
    for (int i = 0; i < count; i++) {
      out[i] = valueAt(first + rows[i], allocator);
    }
  }

  private long valueAt(int position, Allocator allocator) {
    bases.decode(position / BLOCK, 1, block, allocator);
    long value = block[0];
    int steps = position % BLOCK;
    if (steps > 0) {
      deltas.decode(position - steps + 1, steps, block, allocator);
      for (int i = 0; i < steps; i++) {
        value += block[i];
      }
    }
    return value;
  }
}
