package dev.freshet.storage.memory;

import dev.freshet.storage.error.FreshetException;
import java.util.concurrent.atomic.AtomicLong;

/// A budget of heap that queries share. Whatever keeps rows past a batch holds a [Charge] on it.
public final class MemoryPool {
  private final long limitBytes;
  private final AtomicLong chargedBytes = new AtomicLong();

  public MemoryPool(long limitBytes) {
    this.limitBytes = limitBytes;
  }

  public long chargedBytes() {
    return chargedBytes.get();
  }

  /// A charge of nothing yet, for `purpose`: what a user is told ran out of memory.
  public Charge charge(String purpose) {
    return new Charge(purpose);
  }

  /// One holder's share of the pool. It is not thread-safe.
  public final class Charge implements AutoCloseable {
    private final String purpose;
    private long bytes;

    private Charge(String purpose) {
      this.purpose = purpose;
    }

    /// Changes the charge.
    ///
    /// @throws FreshetException if the pool cannot cover it, which leaves it as it was
    public void set(long newBytes) {
      long growth = newBytes - bytes;
      if (growth != 0 && chargedBytes.addAndGet(growth) > limitBytes && growth > 0) {
        chargedBytes.addAndGet(-growth);
        throw FreshetException.resourcesExceeded(
            "%s needs %,d MiB, and this node's queries share %,d MiB; see --memory"
                .formatted(purpose, Math.ceilDiv(newBytes, 1 << 20), limitBytes >> 20));
      }
      bytes = newBytes;
    }

    public void add(long moreBytes) {
      set(bytes + moreBytes);
    }

    @Override
    public void close() {
      set(0);
    }
  }
}
