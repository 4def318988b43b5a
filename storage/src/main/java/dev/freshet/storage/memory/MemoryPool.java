package dev.freshet.storage.memory;

import dev.freshet.storage.error.FreshetException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// A budget of heap: a node's, or a query's within it. Whatever keeps rows past a batch holds a
/// [Charge] on it.
///
/// A holder that can spill may have at most twice what it leaves free. So one alone gets two
/// thirds, n that all want more settle at 2 / (2n + 1) each, and one that wants little takes
/// nothing from the others. An eighth of the budget is kept out of this, for holders that cannot
/// spill.
public final class MemoryPool {
  private static final long MIN_FLOOR_BYTES = 32 << 10;
  private static final long MAX_FLOOR_BYTES = 4 << 20;

  private final @Nullable MemoryPool parent;
  private final long limitBytes;
  private final AtomicLong chargedBytes = new AtomicLong();

  /// Makes a check and the growth that it allows one act, across a node's pools.
  private final Object growthLock;

  public MemoryPool(long limitBytes) {
    this(null, limitBytes);
  }

  private MemoryPool(@Nullable MemoryPool parent, long limitBytes) {
    this.parent = parent;
    this.limitBytes = limitBytes;
    this.growthLock = parent == null ? new Object() : parent.growthLock;
  }

  /// A pool whose charges count against this one too.
  public MemoryPool forQuery(long queryLimitBytes) {
    return new MemoryPool(this, Math.min(queryLimitBytes, limitBytes));
  }

  public long limitBytes() {
    return limitBytes;
  }

  public long chargedBytes() {
    return chargedBytes.get();
  }

  /// What any holder may have however full the pool is, so that it can always make progress.
  public long floorBytes() {
    return Math.clamp(limitBytes / 128, MIN_FLOOR_BYTES, MAX_FLOOR_BYTES);
  }

  /// What to charge for arrays that may double: all the new ones, and the largest of the old.
  public static long withRoomToGrow(long bytes) {
    return bytes * 5 / 2;
  }

  /// A charge of nothing yet, for `purpose`: what a user is told ran out of memory.
  public Charge charge(String purpose) {
    return new Charge(purpose);
  }

  private boolean hasRoom(long growth) {
    return growth <= limitBytes - chargedBytes() && (parent == null || parent.hasRoom(growth));
  }

  private boolean isFairShare(long bytes, long growth) {
    return bytes / 2 + growth <= limitBytes - limitBytes / 8 - chargedBytes()
        && (parent == null || parent.isFairShare(bytes, growth));
  }

  private void grow(long growth) {
    chargedBytes.addAndGet(growth);
    if (parent != null) {
      parent.grow(growth);
    }
  }

  /// One holder's part of the pool. It is not thread-safe.
  public final class Charge implements AutoCloseable {
    private final String purpose;
    private long bytes;

    private Charge(String purpose) {
      this.purpose = purpose;
    }

    /// Changes the charge, for what cannot spill.
    ///
    /// @throws FreshetException if the pool cannot cover it, which leaves it as it was
    public void set(long newBytes) {
      if (newBytes <= Math.max(bytes, floorBytes())) {
        force(newBytes);
        return;
      }
      synchronized (growthLock) {
        if (!hasRoom(newBytes - bytes)) {
          throw refusal(newBytes);
        }
        force(newBytes);
      }
    }

    public void add(long moreBytes) {
      set(bytes + moreBytes);
    }

    /// Changes the charge if that is within a fair share. If not, the holder should spill, and that
    /// may be so even though it asks for no more than it has.
    public boolean trySet(long newBytes) {
      if (newBytes <= floorBytes()) {
        force(newBytes);
        return true;
      }
      if (newBytes == bytes) {
        return isFairShare(bytes, 0);
      }
      synchronized (growthLock) {
        boolean fair = isFairShare(newBytes, newBytes - bytes);
        if (fair) {
          force(newBytes);
        }
        return fair;
      }
    }

    /// Changes the charge whatever the budget, for a buffer that has a small bound of its own.
    public void force(long newBytes) {
      if (newBytes != bytes) {
        grow(newBytes - bytes);
        bytes = newBytes;
      }
    }

    private FreshetException refusal(long wanted) {
      boolean ownLimit = parent != null && limitBytes < parent.limitBytes;
      return FreshetException.resourcesExceeded(
          "%s needs %,d MiB that cannot spill to disk, and %s %,d MiB; see %s"
              .formatted(
                  purpose,
                  Math.ceilDiv(wanted, 1 << 20),
                  ownLimit ? "the query may use" : "this node's queries share",
                  Math.ceilDiv(limitBytes, 1 << 20),
                  ownLimit ? "the setting memoryBytes" : "--memory"));
    }

    @Override
    public void close() {
      force(0);
    }
  }
}
