package dev.freshet.cluster.exchange;

import dev.freshet.cluster.exchange.Envelope.Credit;
import dev.freshet.cluster.exchange.Envelope.Parcel;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.memory.MemoryPool;
import dev.freshet.storage.spill.SpillFile;
import dev.freshet.storage.spill.SpillFile.Block;
import dev.freshet.storage.vector.Batch;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/// The receiving end of an exchange. Local senders and the event loop fill it, and one task drains
/// it.
///
/// Parcels beyond its share of memory wait for that task to [#spill] them. They earn no credit
/// until then, so the event loop never touches the disk and a window bounds what they take.
public final class Inbox implements AutoCloseable {
  /// When a sender gets its credit back.
  public enum Intake {
    /// Once the owner takes the parcel, so that a slow owner slows the sender.
    PACED,
    /// Once the parcel is stored, in memory or on disk.
    BUFFERED,
    /// The same, for an owner that needs every parcel, and so is woken only for many at once.
    WHOLE
  }

  private static final long BYTES_WORTH_WAKING_FOR = 4 << 20;

  /// Rows that are the taker's to keep, and the splits that they complete.
  public record Delivery(Endpoint from, Batch rows, List<Integer> splits) {}

  private final Exchanges exchanges;
  private final Endpoint self;
  private final Intake intake;
  private final int window;
  private final Exchanges.Owner owner;
  private final MemoryPool.Charge charge;
  private final boolean alwaysSpills;
  private final SpillFile file;
  private final Queue<Entry> entries = new ArrayDeque<>();

  /// The entries that are to be spilled, in the same order.
  private final Queue<Entry> overflow = new ArrayDeque<>();

  private final Map<Endpoint, Sender> senders = new HashMap<>();
  private int unfinishedSenders;
  private long residentBytes;
  private int entriesOnDisk;
  private boolean closed;

  /// A parcel that has arrived. Its rows are in `block` once that is set.
  private static final class Entry {
    Parcel parcel;
    @Nullable Block block;

    Entry(Parcel parcel) {
      this.parcel = parcel;
    }
  }

  private static final class Sender {
    int received;
    int creditOwed;
  }

  Inbox(
      Exchanges exchanges,
      Endpoint self,
      int senders,
      Intake intake,
      Exchanges.Allowance allowance,
      Exchanges.Owner owner) {
    this.exchanges = exchanges;
    this.self = self;
    this.unfinishedSenders = senders;
    this.intake = intake;
    this.owner = owner;
    this.window = allowance.window();
    this.charge = allowance.memory().charge("rows passing between stages");
    this.alwaysSpills = allowance.spill().isForced();
    this.file = allowance.spill().newFile();
  }

  void receive(Parcel parcel) {
    try {
      if (store(parcel)) {
        owner.wake();
      }
    } catch (FreshetException e) {
      owner.fail(e);
    }
  }

  /// Returns whether the owner should hear of it.
  private synchronized boolean store(Parcel parcel) {
    if (closed) {
      return false;
    }
    if (parcel.sequence() != senderOf(parcel).received) {
      throw new FreshetException(
          Reason.NODE_LOST, "Rows from node " + parcel.from().node() + " were lost on the way");
    }
    senderOf(parcel).received++;
    unfinishedSenders -= parcel.last() ? 1 : 0;
    Entry entry = new Entry(parcel);
    entries.add(entry);
    long bytes = parcel.payload().retainedBytes();
    residentBytes += bytes;
    if (bytes > 0 && (alwaysSpills || !charge.trySet(residentBytes))) {
      charge.force(residentBytes);
      overflow.add(entry);
      return true;
    }
    if (intake != Intake.PACED) {
      repay(parcel);
    }
    return intake != Intake.WHOLE || isWhole() || residentBytes >= BYTES_WORTH_WAKING_FOR;
  }

  /// Moves one parcel to disk, or returns false if none has to go. The owner must call this when it
  /// is woken, even if it is not ready to [#poll].
  public boolean spill() {
    Entry entry = nextOverflow();
    if (entry != null) {
      spilled(entry, file.write(entry.parcel.payload().bytes()));
    }
    return entry != null;
  }

  private synchronized @Nullable Entry nextOverflow() {
    return overflow.poll();
  }

  private synchronized void spilled(Entry entry, Block block) {
    Parcel parcel = entry.parcel;
    entry.parcel =
        new Parcel(
            parcel.from(),
            parcel.to(),
            parcel.sequence(),
            parcel.last(),
            parcel.splits(),
            new Envelope.Local(Batch.EMPTY));
    entry.block = block;
    entriesOnDisk++;
    uncharge(parcel);
    if (intake != Intake.PACED) {
      repay(parcel);
    }
  }

  /// The next parcel's contents, or nothing if none is waiting. It may have no rows.
  public @Nullable Delivery poll() {
    Entry entry = take();
    if (entry == null) {
      return null;
    }
    Batch rows = entry.block == null ? entry.parcel.payload().open() : entry.block.read();
    if (entry.block != null && --entriesOnDisk == 0) {
      file.close();
    }
    return new Delivery(entry.parcel.from(), rows, entry.parcel.splits());
  }

  private synchronized @Nullable Entry take() {
    Entry entry = entries.poll();
    if (entry != null) {
      uncharge(entry.parcel);
      boolean overflowed = overflow.peek() == entry;
      if (overflowed) {
        overflow.remove();
      }
      if (overflowed || intake == Intake.PACED) {
        repay(entry.parcel);
      }
    }
    return entry;
  }

  private void uncharge(Parcel parcel) {
    residentBytes -= parcel.payload().retainedBytes();
    charge.force(residentBytes);
  }

  /// Half a window at a time: few messages, and a sender that keeps up never runs dry.
  private void repay(Parcel parcel) {
    Sender sender = senderOf(parcel);
    if (2 * ++sender.creditOwed >= window && !parcel.last()) {
      Credit credit = new Credit(self, parcel.from(), sender.creditOwed);
      exchanges.channel.send(parcel.from().node(), credit, owner::fail);
      sender.creditOwed = 0;
    }
  }

  private Sender senderOf(Parcel parcel) {
    return senders.computeIfAbsent(parcel.from(), _ -> new Sender());
  }

  /// Whether every sender's last parcel has arrived.
  public synchronized boolean isWhole() {
    return unfinishedSenders == 0;
  }

  public synchronized boolean isExhausted() {
    return unfinishedSenders == 0 && entries.isEmpty();
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      exchanges.inboxes.remove(self);
      entries.clear();
      overflow.clear();
      charge.close();
    }
    file.close();
  }
}
