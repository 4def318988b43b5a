package dev.freshet.storage.segment;

import dev.freshet.storage.blob.Checksums;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/// One part of a segment as it is being written. Little-endian.
final class PartBuffer {
  private ByteBuffer buffer = ByteBuffer.allocate(0);

  PartBuffer u8(int value) {
    room(1).put((byte) value);
    return this;
  }

  PartBuffer u32(int value) {
    room(Integer.BYTES).putInt(value);
    return this;
  }

  PartBuffer i64(long value) {
    room(Long.BYTES).putLong(value);
    return this;
  }

  /// The buffer to put the next `bytes` bytes in.
  ByteBuffer room(long bytes) {
    if (bytes > buffer.remaining()) {
      int capacity = Math.toIntExact(buffer.position() + bytes + buffer.position() / 2 + 64);
      buffer = ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN).put(buffer.flip());
    }
    return buffer;
  }

  ByteBuffer written() {
    return buffer.slice(0, buffer.position());
  }

  /// What was written, with its checksum.
  byte[] seal() {
    return Checksums.seal(written());
  }
}
