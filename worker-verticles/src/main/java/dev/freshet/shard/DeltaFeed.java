package dev.freshet.shard;

import dev.freshet.cluster.exchange.Endpoint;
import dev.freshet.cluster.exchange.Inbox;
import dev.freshet.storage.memory.MemoryPool;
import dev.freshet.storage.vector.Batch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/// Feeds a mixer whole deltas, where a split may be run more than once. A sender's rows are held
/// until it says which splits they cover, and are then either all given or all dropped.
public final class DeltaFeed implements Feed {
  /// The account of which splits have been merged.
  public interface Ledger {
    /// An intermediate mixer takes every delta, and leaves the counting to the last.
    Ledger OPEN =
        new Ledger() {
          @Override
          public boolean claim(List<Integer> splits) {
            return true;
          }

          @Override
          public boolean isComplete() {
            return false;
          }
        };

    /// Counts these splits, unless one would then count twice.
    boolean claim(List<Integer> splits);

    boolean isComplete();
  }

  private final Inbox inbox;
  private final Ledger ledger;
  private final DeltaWatch watch;
  private final MemoryPool.Charge charge;
  private final Map<Endpoint, Queue<Batch>> held = new HashMap<>();
  private Queue<Batch> claimed = new ArrayDeque<>();
  private List<Integer> splits = new ArrayList<>();

  public DeltaFeed(Inbox inbox, Ledger ledger, DeltaWatch watch, MemoryPool memory) {
    this.watch = watch;
    this.inbox = inbox;
    this.ledger = ledger;
    this.charge = memory.charge("partial aggregates");
  }

  @Override
  public @Nullable Batch poll() {
    Batch next = claimed.poll();
    if (next != null) {
      charge.add(-next.retainedBytes());
      return next;
    }
    Inbox.Delivery delivery = inbox.poll();
    if (delivery == null) {
      return null;
    }
    Queue<Batch> delta = held.computeIfAbsent(delivery.from(), _ -> new ArrayDeque<>());
    charge.add(delivery.rows().retainedBytes());
    delta.add(delivery.rows());
    if (!delivery.splits().isEmpty()) {
      held.remove(delivery.from());
      if (ledger.claim(delivery.splits())) {
        claimed = delta;
        delta.forEach(states -> watch.add(delivery.from(), states, List.of()));
        watch.add(delivery.from(), Batch.EMPTY, delivery.splits());
        splits.addAll(delivery.splits());
      } else {
        charge.add(-delta.stream().mapToLong(Batch::retainedBytes).sum());
      }
    }
    return Batch.EMPTY;
  }

  @Override
  public boolean spill() {
    return inbox.spill();
  }

  @Override
  public boolean isExhausted() {
    return claimed.isEmpty() && ledger.isComplete();
  }

  @Override
  public List<Integer> takeWholeSplits() {
    if (!claimed.isEmpty()) {
      return List.of();
    }
    List<Integer> taken = splits;
    splits = new ArrayList<>();
    return taken;
  }

  @Override
  public void close() {
    inbox.close();
    charge.close();
  }
}
