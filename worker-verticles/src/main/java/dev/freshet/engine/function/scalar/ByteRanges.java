package dev.freshet.engine.function.scalar;

import dev.freshet.storage.vector.Hashes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/// Searching and counting in a range of bytes, eight at a time. Characters are those of UTF-8.
final class ByteRanges {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long LOW_BITS = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  private ByteRanges() {}

  static boolean equal(byte[] left, int leftFrom, byte[] right, int rightFrom, int length) {
    return length <= Long.BYTES
        ? word(left, leftFrom, length) == word(right, rightFrom, length)
        : Arrays.equals(left, leftFrom, leftFrom + length, right, rightFrom, rightFrom + length);
  }

  /// Where a needle that is not empty first lies within the range, or -1.
  static int indexOf(byte[] data, int from, int to, byte[] needle) {
    int length = needle.length;
    int lastStart = to - length;
    long firsts = (needle[0] & 0xFFL) * LOW_BITS;
    long lasts = (needle[length - 1] & 0xFFL) * LOW_BITS;
    int at = from;
    // Eight starts at once, by the needle's first and last byte. A word may reach past the range.
    for (int stop = Math.min(lastStart, data.length - length - 7); at <= stop; at += Long.BYTES) {
      long differences =
          ((long) WORD.get(data, at) ^ firsts) | ((long) WORD.get(data, at + length - 1) ^ lasts);
      long candidates = (differences - LOW_BITS) & ~differences & HIGH_BITS;
      for (; candidates != 0; candidates &= candidates - 1) {
        int start = at + Long.numberOfTrailingZeros(candidates) / Byte.SIZE;
        if (start <= lastStart && equal(data, start, needle, 0, length)) {
          return start;
        }
      }
    }
    for (; at <= lastStart; at++) {
      if (equal(data, at, needle, 0, length)) {
        return at;
      }
    }
    return -1;
  }

  /// Changes the case of the 26 ASCII letters from `firstLetter` on.
  static void flipCase(byte[] data, int length, char firstLetter) {
    long toFirst = (0x80 - firstLetter) * LOW_BITS;
    long toPastLast = toFirst - 26 * LOW_BITS;
    int at = 0;
    for (; at <= length - Long.BYTES; at += Long.BYTES) {
      long word = (long) WORD.get(data, at);
      long low = word & ~HIGH_BITS;
      long letters = (low + toFirst) & ~(low + toPastLast) & ~word & HIGH_BITS;
      WORD.set(data, at, word ^ (letters >>> 2));
    }
    for (; at < length; at++) {
      data[at] ^= (byte) (data[at] >= firstLetter && data[at] < firstLetter + 26 ? 0x20 : 0);
    }
  }

  /// The offset of the first byte of the range that is not ASCII, or its end.
  static int skipAscii(byte[] data, int from, int to) {
    int at = from;
    while (at <= to - Long.BYTES && ((long) WORD.get(data, at) & HIGH_BITS) == 0) {
      at += Long.BYTES;
    }
    while (at < to && data[at] >= 0) {
      at++;
    }
    return at;
  }

  static int countCharacters(byte[] data, int from, int to) {
    int continuations = 0;
    int at = from;
    for (; at < to - Long.BYTES; at += Long.BYTES) {
      continuations += continuations((long) WORD.get(data, at));
    }
    return to - from - continuations - continuations(word(data, at, to - at));
  }

  private static int continuations(long word) {
    return Long.bitCount(word & ~(word << 1) & HIGH_BITS);
  }

  /// The offset `count` characters on, or the end of the range.
  static int skipCharacters(byte[] data, int from, int to, long count) {
    if (count >= to - from) {
      return to;
    }
    int at = from;
    int left = (int) count;
    while (left > 0 && at < to) {
      int step = Math.min(Math.min(left, to - at), Long.BYTES);
      if ((word(data, at, step) & HIGH_BITS) == 0) {
        at += step;
        left -= step;
      } else {
        do {
          at++;
        } while (at < to && isContinuation(data[at]));
        left--;
      }
    }
    return at;
  }

  static boolean isContinuation(byte unit) {
    return (unit & 0xC0) == 0x80;
  }

  private static long word(byte[] data, int from, int length) {
    return Hashes.word(data, from, from + length);
  }
}
