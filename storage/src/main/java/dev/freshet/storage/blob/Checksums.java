package dev.freshet.storage.blob;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32C;

/// The CRC32C that ends each part of a stored object, and the error for a damaged one.
public final class Checksums {
  public static final int BYTES = Integer.BYTES;

  private static final int COPY_BYTES = 16 << 10;

  private Checksums() {}

  /// The content, followed by its little-endian checksum.
  public static byte[] seal(ByteBuffer content) {
    return ByteBuffer.allocate(content.remaining() + BYTES)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(content.duplicate())
        .putInt(of(content))
        .array();
  }

  /// Checks a sealed part, which lies at `offset` of the object `key`.
  public static void verify(String key, long offset, ByteBuffer part) {
    int length = part.limit() - BYTES;
    if (length < 0) {
      throw damaged(key, "a checksum at byte " + offset, part.limit() + " bytes");
    }
    int expected = part.duplicate().order(ByteOrder.LITTLE_ENDIAN).getInt(length);
    int found = of(part.slice(0, length));
    if (found != expected) {
      throw damaged(
          key,
          "checksum %08x for the %s bytes from byte %s".formatted(expected, length, offset),
          "%08x".formatted(found));
    }
  }

  public static FreshetException damaged(String key, Object expected, Object found) {
    return new FreshetException(
        Reason.BACKEND_ERROR,
        "Stored object " + key + " is damaged: expected " + expected + ", found " + found);
  }

  public static int of(ByteBuffer bytes) {
    CRC32C checksum = new CRC32C();
    ByteBuffer rest = bytes.duplicate();
    if (rest.isDirect()) {
      // A mapped file that cannot be read is an error in a copy, and kills the JVM in a checksum.
      byte[] copy = new byte[Math.min(rest.remaining(), COPY_BYTES)];
      while (rest.hasRemaining()) {
        int length = Math.min(rest.remaining(), copy.length);
        rest.get(copy, 0, length);
        checksum.update(copy, 0, length);
      }
    } else {
      checksum.update(rest);
    }
    return (int) checksum.getValue();
  }
}
