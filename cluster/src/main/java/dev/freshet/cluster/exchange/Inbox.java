package dev.freshet.cluster.exchange;

import dev.freshet.cluster.exchange.Envelope.Credit;
import dev.freshet.cluster.exchange.Envelope.Parcel;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.memory.MemoryPool;
import dev.freshet.storage.vector.Batch;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/// The receiving end of an exchange. The event loop fills it, and one task drains it.
public final class Inbox implements AutoCloseable {
  /// When a sender gets its credit back.
  public enum Intake {
    /// Once the owner takes the parcel, so that a slow owner slows the sender.
    PACED,
    /// On arrival. Only the memory budget bounds what waits.
    BUFFERED,
    /// The same, for an owner that has no use for a part, and is woken only for the whole.
    WHOLE
  }

  /// Rows that are the taker's to keep, and the splits that they complete.
  public record Delivery(Endpoint from, Batch rows, List<Integer> splits) {}

  private final Exchanges exchanges;
  private final Endpoint self;
  private final Intake intake;
  private final int window;
  private final Exchanges.Owner owner;
  private final MemoryPool.Charge charge;
  private final Queue<Parcel> parcels = new ArrayDeque<>();
  private final Map<Endpoint, Sender> senders = new HashMap<>();
  private int unfinishedSenders;
  private boolean closed;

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
    charge.add(parcel.payload().retainedBytes());
    senderOf(parcel).received++;
    parcels.add(parcel);
    unfinishedSenders -= parcel.last() ? 1 : 0;
    if (intake != Intake.PACED) {
      repay(parcel);
    }
    return intake != Intake.WHOLE || unfinishedSenders == 0;
  }

  /// The next parcel's contents, or nothing if none is waiting. It may have no rows.
  public @Nullable Delivery poll() {
    Parcel parcel = take();
    return parcel == null
        ? null
        : new Delivery(parcel.from(), parcel.payload().open(), parcel.splits());
  }

  private synchronized @Nullable Parcel take() {
    Parcel parcel = parcels.poll();
    if (parcel != null) {
      charge.add(-parcel.payload().retainedBytes());
      if (intake == Intake.PACED) {
        repay(parcel);
      }
    }
    return parcel;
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
    return unfinishedSenders == 0 && parcels.isEmpty();
  }

  @Override
  public synchronized void close() {
    closed = true;
    exchanges.inboxes.remove(self);
    parcels.clear();
    charge.close();
  }
}
