package dev.freshet.storage.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.storage.blob.Blob;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.type.BigNumerics;
import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.Longs;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.ValueText;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.time.ZoneOffset;

/// Checks the values of files that have types of their own, whose ranges are not SQL's.
public final class FileValues {
  private FileValues() {}

  /// A date or a time as a vector holds it, if it is in its type's range.
  public static long inRange(ScalarType type, long value) {
    boolean fits =
        switch (type) {
          case DATE -> value >= Longs.MIN_DAY && value <= Longs.MAX_DAY;
          case TIME -> value >= 0 && value < Longs.MICROS_PER_DAY;
          case DATETIME, TIMESTAMP -> value >= Longs.MIN_MICROS && value <= Longs.MAX_MICROS;
          default -> true;
        };
    if (!fits) {
      String unit = type == ScalarType.DATE ? " days" : " microseconds";
      throw FreshetException.invalid(value + unit + " is out of the range of " + type);
    }
    return value;
  }

  /// Microseconds from a count in units of which a second has `perSecond`. Nanoseconds are cut off,
  /// and an overflow is out of any type's range.
  public static long micros(long count, long perSecond) {
    if (perSecond >= Longs.MICROS_PER_SECOND) {
      return Math.floorDiv(count, perSecond / Longs.MICROS_PER_SECOND);
    }
    long factor = Longs.MICROS_PER_SECOND / perSecond;
    return Math.clamp(count, Long.MIN_VALUE / factor, Long.MAX_VALUE / factor) * factor;
  }

  /// A decimal boxed as NUMERIC, BIGNUMERIC or STRING.
  public static Object decimal(ScalarType type, BigDecimal value) {
    return switch (type) {
      case NUMERIC -> Decimals.normalize(value);
      case BIGNUMERIC -> BigNumerics.normalize(value);
      default -> value.toPlainString();
    };
  }

  public static boolean isUtf8(byte[] bytes, int from, int to) {
    int bits = 0;
    for (int i = from; i < to; i++) {
      bits |= bytes[i];
    }
    return bits >= 0
        || !UTF_8
            .newDecoder()
            .decode(ByteBuffer.wrap(bytes, from, to - from), CharBuffer.allocate(to - from), true)
            .isError();
  }

  public static void requireUtf8(byte[] bytes, int from, int to) {
    if (!isUtf8(bytes, from, to)) {
      throw FreshetException.invalid("a string is not UTF-8");
    }
  }

  /// The value of a type that a file holds as text.
  public static Object parse(ScalarType type, byte[] bytes, int from, int to) {
    requireUtf8(bytes, from, to);
    return ValueText.parse(type, new String(bytes, from, to - from, UTF_8), ZoneOffset.UTC);
  }

  /// What to tell the user when a file's library fails. Libraries report damage in many ways, and
  /// only a failure of the store is not the file's.
  public static RuntimeException unreadable(StoredFile file, String format, Exception failure) {
    Throwable root = failure;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof StoreFailure store) {
        return store.failure;
      }
      root = cause;
    }
    if (failure instanceof FreshetException known) {
      return known.reason() == Reason.NOT_IMPLEMENTED
          ? known
          : FreshetException.invalid(file.name() + ": " + known.getMessage());
    }
    boolean saysNothing =
        root.getMessage() == null
            || root instanceof NullPointerException
            || root instanceof IndexOutOfBoundsException;
    return FreshetException.invalid(
        "%s cannot be read as %s: %s"
            .formatted(file.name(), format, saysNothing ? "it is damaged" : root.getMessage()));
  }

  /// Reads a range for a library, so that [#unreadable] knows a failure of the store again.
  public static byte[] fetch(Blob blob, long offset, int length) {
    try {
      return Blobs.read(blob, offset, length);
    } catch (UncheckedIOException failure) {
      throw new StoreFailure(failure);
    }
  }

  private static final class StoreFailure extends RuntimeException {
    private final UncheckedIOException failure;

    StoreFailure(UncheckedIOException failure) {
      super(failure);
      this.failure = failure;
    }
  }
}
