package dev.freshet.storage.segment;

import dev.freshet.storage.blob.Blob;
import dev.freshet.storage.blob.Checksums;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Views of a mapped file. Each is verified the first time that it is read, and again once the file
/// has been written to or replaced: by whatever damaged it, or whoever mended it.
final class MappedParts implements Parts {
  /// Spares a scan a system call for each chunk.
  private static final long TRUSTED_NANOS = 1_000_000;

  private final String key;
  private final long size;
  private final Supplier<Blob> reopen;

  /// None while the file is known to have changed, and cannot be opened.
  private volatile @Nullable Mapping mapping;

  private volatile long lookedNanos = System.nanoTime();

  private record Mapping(Blob blob, Set<Long> verifiedOffsets) {
    Mapping(Blob blob) {
      this(blob, ConcurrentHashMap.newKeySet());
    }
  }

  MappedParts(String key, Blob blob, Supplier<Blob> reopen) {
    this.key = key;
    this.size = blob.size();
    this.reopen = reopen;
    mapping = new Mapping(blob);
  }

  @Override
  public IntFunction<ByteBuffer> read(long[] bounds) {
    Mapping current = current();
    return index -> {
      long offset = bounds[index];
      ByteBuffer part = current.blob().read(offset, bounds[index + 1] - offset).asByteBuffer();
      if (!current.verifiedOffsets().contains(offset)) {
        Checksums.verify(key, offset, part);
        current.verifiedOffsets().add(offset);
      }
      return part.order(ByteOrder.LITTLE_ENDIAN);
    };
  }

  private Mapping current() {
    long now = System.nanoTime();
    boolean trusted = now - lookedNanos < TRUSTED_NANOS;
    Mapping known = mapping;
    if (known != null && trusted) {
      return known;
    }
    if (known == null || known.blob().hasChanged()) {
      mapping = null;
      Blob blob = reopen.get();
      if (blob.size() != size) {
        throw Checksums.damaged(key, size + " bytes", blob.size());
      }
      known = new Mapping(blob);
      mapping = known;
    }
    lookedNanos = now;
    return known;
  }

  @Override
  public boolean isAtHand(long[] bounds) {
    return true;
  }
}
