package dev.freshet.storage.segment;

import dev.freshet.storage.vector.Allocator;
import java.nio.ByteBuffer;

/// Reads [IntegerEncoding#FRAME]. Most of a scan's decoding happens here.
///
/// A load from the mapping is bounds-checked, so each one yields as many fields as it can hold.
final class FrameReader extends IntegerReader {
  private final long base;
  private final long step;
  private final int width;
  private final ByteBuffer bits;

  FrameReader(ByteBuffer in, int count) {
    super(2);
    base = in.getLong();
    step = in.getLong();
    width = in.get();
    bits = next(in, IntegerEncoding.packedBytes(count, width));
  }

  @Override
  void decode(int from, int count, long[] out, Allocator allocator) {
    long addend = step == 1 ? base : 0;
    long firstBit = (long) from * width;
    int done =
        switch (Integer.highestOneBit(IntegerEncoding.MAX_FRAME_WIDTH / width)) {
          case 1 -> 0;
          case 2 -> unpackTwos(bits, firstBit, width, addend, out, count);
          case 4 -> unpackFours(bits, firstBit, width, addend, out, count);
          default -> unpackEights(bits, firstBit, width, addend, out, count);
        };
    long mask = (1L << width) - 1;
    for (int i = done; i < count; i++) {
      out[i] = addend + (load(bits, firstBit + (long) i * width) & mask);
    }
    if (step != 1) {
      for (int i = 0; i < count; i++) {
        out[i] = base + step * out[i];
      }
    }
  }

  @Override
  void gather(int first, int[] rows, int count, long[] out, Allocator allocator) {
    long mask = (1L << width) - 1;
    for (int i = 0; i < count; i++) {
      out[i] = base + step * (load(bits, (long) (first + rows[i]) * width) & mask);
    }
  }

  private static int unpackEights(
      ByteBuffer bits, long firstBit, int width, long addend, long[] out, int count) {
    long mask = (1L << width) - 1;
    int whole = count & -8;
    long bit = firstBit;
    for (int i = 0; i < whole; i += 8, bit += 8L * width) {
      long word = load(bits, bit);
      for (int field = 0; field < 8; field++, word >>>= width) {
        out[i + field] = addend + (word & mask);
      }
    }
    return whole;
  }

  private static int unpackFours(
      ByteBuffer bits, long firstBit, int width, long addend, long[] out, int count) {
    long mask = (1L << width) - 1;
    int whole = count & -4;
    long bit = firstBit;
    for (int i = 0; i < whole; i += 4, bit += 4L * width) {
      long word = load(bits, bit);
      for (int field = 0; field < 4; field++, word >>>= width) {
        out[i + field] = addend + (word & mask);
      }
    }
    return whole;
  }

  private static int unpackTwos(
      ByteBuffer bits, long firstBit, int width, long addend, long[] out, int count) {
    long mask = (1L << width) - 1;
    int whole = count & -2;
    long bit = firstBit;
    for (int i = 0; i < whole; i += 2, bit += 2L * width) {
      long word = load(bits, bit);
      out[i] = addend + (word & mask);
      out[i + 1] = addend + ((word >>> width) & mask);
    }
    return whole;
  }

  /// At least [IntegerEncoding#MAX_FRAME_WIDTH] bits, from position `bit`.
  private static long load(ByteBuffer bits, long bit) {
    return bits.getLong((int) (bit >>> 3)) >>> (bit & 7);
  }
}
