package dev.freshet.storage.blob;

import java.lang.foreign.MemorySegment;

/// An object open for reading by range, from any thread. It needs no closing.
public interface Blob {
  long size();

  /// A read-only view of a range, valid for as long as it is reachable.
  MemorySegment read(long offset, long length);

  /// Whether someone has written to or replaced the file behind it, so that its views may show
  /// other bytes than they did. Freshet never does that.
  default boolean hasChanged() {
    return false;
  }
}
