package dev.freshet.storage.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;

/// Converts between boxed values and the bytes that vectors and segments hold for them.
///
///     STRING, JSON  UTF-8
///     BIGNUMERIC    value * 10^38:i256
///     INTERVAL      totalMicros:i64 months:i32 days:i32
///
/// Integers are big-endian and the first has its sign bit flipped, so that bytes order as values.
public final class ByteStrings {
  /// An INTERVAL's equality, order and hash are those of its first bytes.
  public static final int INTERVAL_KEY_BYTES = Long.BYTES;

  private static final int INTERVAL_BYTES = 16;
  private static final int BIGNUMERIC_BYTES = 32;

  private ByteStrings() {}

  public static Object box(ScalarType type, byte[] data, int from, int to) {
    return switch (type) {
      case STRING -> new String(data, from, to - from, UTF_8);
      case BYTES -> new Bytes(Arrays.copyOfRange(data, from, to));
      case JSON -> new JsonValue(new String(data, from, to - from, UTF_8));
      case BIGNUMERIC ->
          BigNumerics.normalize(new BigDecimal(unscaled(data, from), BigNumerics.SCALE));
      case INTERVAL -> interval(ByteBuffer.wrap(data, from, to - from));
      default -> throw new IllegalArgumentException(type + " is not held as bytes");
    };
  }

  public static byte[] unbox(Object value) {
    return switch (value) {
      case String text -> text.getBytes(UTF_8);
      case Bytes bytes -> bytes.array();
      case JsonValue json -> json.text().getBytes(UTF_8);
      case BigDecimal number -> bytes(BigNumerics.unscaled(BigNumerics.normalize(number)));
      case Interval interval ->
          ByteBuffer.allocate(INTERVAL_BYTES)
              .putLong(interval.totalMicros() ^ Long.MIN_VALUE)
              .putInt((int) interval.months())
              .putInt((int) interval.days())
              .array();
      default -> throw new IllegalArgumentException(value.getClass() + " is not held as bytes");
    };
  }

  /// The BIGNUMERIC that starts at `from`, times 10^38.
  public static BigInteger unscaled(byte[] data, int from) {
    byte[] bytes = Arrays.copyOfRange(data, from, from + BIGNUMERIC_BYTES);
    bytes[0] ^= Byte.MIN_VALUE;
    return new BigInteger(bytes);
  }

  private static byte[] bytes(BigInteger unscaled) {
    byte[] least = unscaled.toByteArray();
    byte[] bytes = new byte[BIGNUMERIC_BYTES];
    int padding = bytes.length - least.length;
    Arrays.fill(bytes, 0, padding, (byte) (unscaled.signum() >> 1));
    System.arraycopy(least, 0, bytes, padding, least.length);
    bytes[0] ^= Byte.MIN_VALUE;
    return bytes;
  }

  private static Interval interval(ByteBuffer in) {
    long total = in.getLong() ^ Long.MIN_VALUE;
    int months = in.getInt();
    int days = in.getInt();
    return new Interval(months, days, total - new Interval(months, days, 0).totalMicros());
  }
}
