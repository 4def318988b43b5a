package dev.freshet.storage.segment;

import java.nio.ByteBuffer;
import java.util.function.IntFunction;

/// The checksummed parts of one segment, for any thread. A run of them is named by its bounds: the
/// offset of each part, then the end of the last.
interface Parts {
  /// Gives each part of the run by its index: verified, read-only and little-endian.
  IntFunction<ByteBuffer> read(long[] bounds);

  /// Whether reading the run should need no network.
  boolean isAtHand(long[] bounds);
}
