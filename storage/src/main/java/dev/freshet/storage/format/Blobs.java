package dev.freshet.storage.format;

import dev.freshet.storage.blob.Blob;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/// Reads users' files from the store.
public final class Blobs {
  private Blobs() {}

  /// Fills `target` from a blob. Mapped pages are let go, so that a big file does not swell the
  /// process.
  public static void copy(Blob blob, long offset, MemorySegment target) {
    MemorySegment source = blob.read(offset, target.byteSize());
    target.copyFrom(source);
    if (source.isMapped()) {
      source.unload();
    }
  }

  public static byte[] read(Blob blob, long offset, int length) {
    Objects.checkFromIndexSize(offset, length, blob.size());
    byte[] bytes = new byte[length];
    copy(blob, offset, MemorySegment.ofArray(bytes));
    return bytes;
  }
}
