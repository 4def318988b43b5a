package dev.freshet.storage.key;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.ValueText;
import dev.freshet.storage.vector.BytesVector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;

/// Change sequence numbers. One is held as eight big-endian bytes a section, which order as the
/// numbers do.
public final class Sequences {
  /// The rank of no number.
  public static final long NONE = 0;

  private static final int MAX_SECTIONS = 4;
  private static final int MAX_DIGITS = 16;
  private static final int LENGTH_BITS = 7;
  private static final VarHandle SECTION =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private Sequences() {}

  /// Reads a `_CHANGE_SEQUENCE_NUMBER`, such as `FFF/ABC`.
  public static byte[] parse(String text) {
    byte[] sections = new byte[MAX_SECTIONS * Long.BYTES];
    int length = 0;
    int start = 0;
    for (int at = 0; at <= text.length(); at++) {
      if (at == text.length() || text.charAt(at) == '/') {
        if (at == start || at - start > MAX_DIGITS || length == sections.length) {
          throw malformed(text);
        }
        SECTION.set(sections, length, HexFormat.fromHexDigitsToLong(text, start, at));
        length += Long.BYTES;
        start = at + 1;
      } else if (!HexFormat.isHexDigit(text.charAt(at))) {
        throw malformed(text);
      }
    }
    return Arrays.copyOf(sections, length);
  }

  private static FreshetException malformed(String text) {
    return FreshetException.invalid(
        "Invalid _CHANGE_SEQUENCE_NUMBER '%s': expected one to four sections of 1 to 16 hexadecimal digits, split by /"
            .formatted(ValueText.excerpt(text)));
  }

  /// The [#rank] of each row.
  public static long[] ranks(BytesVector sequences) {
    long[] ranks = new long[sequences.size()];
    for (int row = 0; row < ranks.length; row++) {
      if (!sequences.isNull(row)) {
        ranks[row] = rank(sequences.data(), sequences.starts()[row], sequences.ends()[row]);
      }
    }
    return ranks;
  }

  /// One unsigned word that orders as the numbers do, so that the index need not hold them whole.
  /// Each section is its length in bits, then its bits after the first. The lowest bit says that
  /// they did not fit: only two such ranks can be equal for different numbers.
  static long rank(byte[] data, int from, int to) {
    long rank = 0;
    int free = Long.SIZE - 1;
    for (int at = from; at < to && free >= 0; at += Long.BYTES) {
      long section = (long) SECTION.get(data, at);
      int bits = Long.SIZE - Long.numberOfLeadingZeros(section);
      free -= LENGTH_BITS;
      rank |= place(bits + 1, free);
      free -= Math.max(bits - 1, 0);
      rank |= place(section - Long.highestOneBit(section), free);
    }
    return rank << 1 | (free < 0 ? 1 : 0);
  }

  private static long place(long bits, int shift) {
    if (shift >= 0) {
      return bits << shift;
    }
    return shift > -Long.SIZE ? bits >>> -shift : 0;
  }

  /// Whether only the numbers themselves can say how two with these ranks are ordered.
  public static boolean areAmbiguous(long rank, long otherRank) {
    return rank == otherRank && (rank & 1) == 1;
  }
}
