package dev.freshet.storage.segment;

import dev.freshet.storage.vector.Allocator;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/// Reads [IntegerEncoding#FRAME]. Most of a scan's decoding happens here.
///
/// Unless most cache lines would go unread, the bytes are first copied out of the mapping, which
/// streams from memory far better than single loads. Each load then yields several fields.
final class FrameReader extends IntegerReader {
  private static final int CACHE_LINE_BITS = 512;
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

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
    byte[] window = copy(from, count, allocator);
    long firstBit = ((long) from * width) & 7;
    int done =
        switch (Integer.highestOneBit(IntegerEncoding.MAX_FRAME_WIDTH / width)) {
          case 1 -> 0;
          case 2 -> unpackTwos(window, firstBit, width, addend, out, count);
          case 4 -> unpackFours(window, firstBit, width, addend, out, count);
          default -> unpackEights(window, firstBit, width, addend, out, count);
        };
    long mask = (1L << width) - 1;
    for (int i = done; i < count; i++) {
      out[i] = addend + (load(window, firstBit + (long) i * width) & mask);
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
    int span = rows[count - 1] + 1;
    if ((long) count * CACHE_LINE_BITS < (long) span * width) {
      for (int i = 0; i < count; i++) {
        long bit = (long) (first + rows[i]) * width;
        out[i] = base + step * ((bits.getLong((int) (bit >>> 3)) >>> (bit & 7)) & mask);
      }
      return;
    }
    byte[] window = copy(first, span, allocator);
    long firstBit = ((long) first * width) & 7;
    for (int i = 0; i < count; i++) {
      out[i] = base + step * (load(window, firstBit + (long) rows[i] * width) & mask);
    }
  }

  /// The bytes of some values, and enough after them for a last load.
  private byte[] copy(int from, int count, Allocator allocator) {
    int firstByte = (int) (((long) from * width) >>> 3);
    int length =
        (int) Math.min((((long) count * width) >>> 3) + 2 * Long.BYTES, bits.limit() - firstByte);
    byte[] window = allocator.bytes(length);
    bits.get(firstByte, window, 0, length);
    return window;
  }

  private static int unpackEights(
      byte[] bits, long firstBit, int width, long addend, long[] out, int count) {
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
      byte[] bits, long firstBit, int width, long addend, long[] out, int count) {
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
      byte[] bits, long firstBit, int width, long addend, long[] out, int count) {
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
  private static long load(byte[] bits, long bit) {
    return (long) WORD.get(bits, (int) (bit >>> 3)) >>> (bit & 7);
  }
}
