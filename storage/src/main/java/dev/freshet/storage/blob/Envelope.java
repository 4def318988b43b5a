package dev.freshet.storage.blob;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/// The wrapping that says what a stored document is. It is the same in every format version, so
/// that any release can tell a damaged document from one that is too new.
///
///     magic:ascii[4] version:u32 body:u8[] crc32c:u32      little-endian
///
/// @param version the version that this release writes; it reads that one and all before it
public record Envelope(String magic, int version) {
  private static final int MAGIC_BYTES = 4;
  private static final int HEADER_BYTES = MAGIC_BYTES + Integer.BYTES;

  public byte[] wrap(byte[] body) {
    ByteBuffer out = ByteBuffer.allocate(HEADER_BYTES + body.length).order(ByteOrder.LITTLE_ENDIAN);
    return Checksums.seal(out.put(magic.getBytes(US_ASCII)).putInt(version).put(body).flip());
  }

  /// The body of the document that lies at `offset` of the object `key`.
  public byte[] unwrap(String key, long offset, byte[] document) {
    if (document.length < HEADER_BYTES + Checksums.BYTES) {
      throw Checksums.damaged(key, "a header and a checksum", document.length + " bytes");
    }
    ByteBuffer in = ByteBuffer.wrap(document).order(ByteOrder.LITTLE_ENDIAN);
    Checksums.verify(key, offset, in);
    String foundMagic = new String(document, 0, MAGIC_BYTES, US_ASCII);
    if (!foundMagic.equals(magic)) {
      throw Checksums.damaged(key, "the mark " + magic, foundMagic);
    }
    int foundVersion = in.getInt(MAGIC_BYTES);
    if (foundVersion > version) {
      throw new FreshetException(
          Reason.NOT_IMPLEMENTED,
          "Stored object %s is too new: it has format version %s, and this release reads up to %s"
              .formatted(key, foundVersion, version));
    }
    return Arrays.copyOfRange(document, HEADER_BYTES, document.length - Checksums.BYTES);
  }
}
