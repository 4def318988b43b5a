package dev.freshet.storage.vector;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/// The hash of a row's keys, the same on every node and for every way of holding a value.
///
/// Tables index by its high half and exchanges route by its low half, so neither skews the other.
public final class Hashes {
  private static final long NULL_DIGEST = 0x6A09E667F3BCC909L;
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Hashes() {}

  /// A hash for each of the first `size` rows.
  public static long[] of(List<? extends FlatVector> keys, int size, Allocator allocator) {
    long[] hashes = allocator.longs(size);
    Arrays.fill(hashes, 0, size, 0);
    for (FlatVector key : keys) {
      switch (key) {
        case LongVector longs when longs.nulls() == null -> addLongs(hashes, longs.values(), size);
        case BytesVector bytes when bytes.nulls() == null -> addBytes(hashes, bytes, size);
        default -> {
          for (int row = 0; row < size; row++) {
            hashes[row] = add(hashes[row], key, row);
          }
        }
      }
    }
    return hashes;
  }

  private static void addLongs(long[] hashes, long[] values, int size) {
    for (int row = 0; row < size; row++) {
      hashes[row] = mix(hashes[row] + values[row]);
    }
  }

  private static void addBytes(long[] hashes, BytesVector values, int size) {
    for (int row = 0; row < size; row++) {
      hashes[row] = mix(hashes[row] + values.digest(row));
    }
  }

  static long add(long hash, FlatVector vector, int row) {
    return mix(hash + (vector.isNull(row) ? NULL_DIGEST : vector.digest(row)));
  }

  /// Spreads every bit over the whole word, reversibly.
  public static long mix(long bits) {
    long mixed = bits * 0x9E3779B97F4A7C15L;
    mixed = (mixed ^ (mixed >>> 32)) * 0xD6E8FEB86659FD93L;
    return mixed ^ (mixed >>> 32);
  }

  static long digest(byte[] data, int from, int to) {
    long digest = (to - from) * 0xC2B2AE3D27D4EB4FL;
    int at = from;
    // One multiplication for sixteen bytes. Adding the factors keeps what a zero would wipe out.
    for (; to - at > 2 * Long.BYTES; at += 2 * Long.BYTES) {
      long left = (long) WORD.get(data, at) ^ 0xA0761D6478BD642FL;
      long right = (long) WORD.get(data, at + Long.BYTES) ^ digest;
      digest =
          ((left * right) ^ Math.multiplyHigh(left, right)) + left + Long.rotateLeft(right, 29);
    }
    for (; to - at > Long.BYTES; at += Long.BYTES) {
      digest = mix(digest + (long) WORD.get(data, at));
    }
    return digest + word(data, at, to);
  }

  /// Up to eight bytes of a range as a little-endian long, padded with zeros.
  public static long word(byte[] data, int from, int to) {
    int length = Math.min(to - from, Long.BYTES);
    if (length > 0 && from <= data.length - Long.BYTES) {
      return (long) WORD.get(data, from) & (-1L >>> (Long.SIZE - Byte.SIZE * length));
    }
    long word = 0;
    for (int i = 0; i < length; i++) {
      word |= (data[from + i] & 0xFFL) << (Byte.SIZE * i);
    }
    return word;
  }
}
