package dev.freshet.storage.blob;

import java.lang.foreign.MemorySegment;

/// An object open for reading by range, from any thread. It needs no closing.
public interface Blob {
  long size();

  /// A read-only view of a range, valid for as long as it is reachable.
  MemorySegment read(long offset, long length);
}
