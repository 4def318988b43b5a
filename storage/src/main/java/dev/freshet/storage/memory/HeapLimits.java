package dev.freshet.storage.memory;

import dev.freshet.storage.error.FreshetException;
import java.util.Locale;

/// Bounds on what lives too briefly to be charged to a [MemoryPool], and could still fill a small
/// heap. They differ between nodes, so passing one fails the request, and never only a row.
public final class HeapLimits {
  private static final long HEAP = Runtime.getRuntime().maxMemory();

  /// The strings or arrays that one call of a function makes for a batch of rows.
  private static final long BATCH_BYTES = wholeMebibytes(Math.min(256 << 20, HEAP / 6));

  /// A string that a function takes apart or builds, of which it has several copies meanwhile.
  private static final long STRING_BYTES = wholeMebibytes(Math.min(256 << 20, HEAP / 16));

  /// The strings of one column, which are copied whole as it grows.
  private static final long COLUMN_BYTES = wholeMebibytes(HEAP / 3);

  /// A row of a result, which is copied several times on its way out.
  public static final long ROW_BYTES = wholeMebibytes(Math.min(100 << 20, HEAP / 12));

  /// The parts of a tree or a list in which each is an object, of up to about 100 bytes.
  public static final long PARTS = Math.min(16_000_000, HEAP / 256 / 10_000 * 10_000);

  private HeapLimits() {}

  public static void checkBatchBytes(long bytes) {
    if (bytes > BATCH_BYTES) {
      throw FreshetException.resourcesExceeded(
          "a function made more than "
              + (BATCH_BYTES >> 20)
              + " MiB of strings or arrays for one batch of rows");
    }
  }

  public static void checkStringBytes(long bytes) {
    if (bytes > STRING_BYTES) {
      throw FreshetException.resourcesExceeded(
          "a string in a function is larger than " + (STRING_BYTES >> 20) + " MiB");
    }
  }

  public static void checkColumnBytes(long bytes) {
    if (bytes > COLUMN_BYTES) {
      throw FreshetException.resourcesExceeded(
          "a column in memory has more than " + (COLUMN_BYTES >> 20) + " MiB of strings");
    }
  }

  /// Refuses `whole`, such as "a JSON value", if it has too many parts.
  public static void checkParts(String whole, long parts) {
    if (parts > PARTS) {
      throw FreshetException.resourcesExceeded(
          String.format(
              Locale.ROOT,
              "%s has more than %,d parts, the most for this node's memory",
              whole,
              PARTS));
    }
  }

  private static long wholeMebibytes(long bytes) {
    return bytes >> 20 << 20;
  }
}
