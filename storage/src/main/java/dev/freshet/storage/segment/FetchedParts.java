package dev.freshet.storage.segment;

import dev.freshet.storage.blob.Blob;
import dev.freshet.storage.blob.Checksums;
import dev.freshet.storage.blob.DiskCache;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.IntFunction;

/// Parts that come over the network, a run in one request. Only a verified run enters the cache.
///
/// A segment's key holds a random UUID and its bytes never change, so an entry cannot go stale, or
/// be taken for one of another store.
record FetchedParts(String key, Blob blob, DiskCache cache) implements Parts {
  @Override
  public IntFunction<ByteBuffer> read(long[] bounds) {
    ByteBuffer run = cache.get(name(bounds)).orElseGet(() -> fetch(bounds));
    return parts(run, bounds);
  }

  @Override
  public boolean isAtHand(long[] bounds) {
    return cache.has(name(bounds));
  }

  private ByteBuffer fetch(long[] bounds) {
    byte[] bytes = verified(key, blob, bounds);
    cache.put(name(bounds), bytes);
    return ByteBuffer.wrap(bytes);
  }

  /// A copy of a run whose parts all match their checksums.
  static byte[] verified(String key, Blob blob, long[] bounds) {
    byte[] bytes =
        blob.read(bounds[0], bounds[bounds.length - 1] - bounds[0]).toArray(ValueLayout.JAVA_BYTE);
    ByteBuffer run = ByteBuffer.wrap(bytes);
    for (int index = 0; index < bounds.length - 1; index++) {
      Checksums.verify(key, bounds[index], part(run, bounds, index));
    }
    return bytes;
  }

  static IntFunction<ByteBuffer> parts(ByteBuffer run, long[] bounds) {
    return index -> part(run, bounds, index).asReadOnlyBuffer().order(ByteOrder.LITTLE_ENDIAN);
  }

  private static ByteBuffer part(ByteBuffer run, long[] bounds, int index) {
    return run.slice((int) (bounds[index] - bounds[0]), (int) (bounds[index + 1] - bounds[index]));
  }

  private String name(long[] bounds) {
    return key + " " + bounds[0] + "-" + bounds[bounds.length - 1];
  }
}
