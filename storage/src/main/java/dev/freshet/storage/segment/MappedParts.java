package dev.freshet.storage.segment;

import dev.freshet.storage.blob.Blob;
import dev.freshet.storage.blob.Checksums;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;

/// Views of a mapped file. Each is verified the first time that it is read.
final class MappedParts implements Parts {
  private final String key;
  private final Blob blob;
  private final Set<Long> verifiedOffsets = ConcurrentHashMap.newKeySet();

  MappedParts(String key, Blob blob) {
    this.key = key;
    this.blob = blob;
  }

  @Override
  public IntFunction<ByteBuffer> read(long[] bounds) {
    return index -> {
      long offset = bounds[index];
      ByteBuffer part = blob.read(offset, bounds[index + 1] - offset).asByteBuffer();
      if (!verifiedOffsets.contains(offset)) {
        Checksums.verify(key, offset, part);
        verifiedOffsets.add(offset);
      }
      return part.order(ByteOrder.LITTLE_ENDIAN);
    };
  }

  @Override
  public boolean isAtHand(long[] bounds) {
    return true;
  }
}
