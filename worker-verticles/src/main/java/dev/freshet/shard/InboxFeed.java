package dev.freshet.shard;

import dev.freshet.cluster.exchange.Inbox;
import dev.freshet.storage.vector.Batch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Feeds a lane from its inboxes, each to its end before the next.
public final class InboxFeed implements Feed {
  private final Deque<Inbox> inboxes;
  private final DeltaWatch watch;
  private List<Integer> splits = new ArrayList<>();

  public InboxFeed(List<Inbox> inboxes, DeltaWatch watch) {
    this.watch = watch;
    this.inboxes = new ArrayDeque<>(inboxes);
  }

  @Override
  public @Nullable Batch poll() {
    if (isExhausted()) {
      return null;
    }
    Inbox.Delivery delivery = inboxes.getFirst().poll();
    if (delivery == null) {
      return null;
    }
    splits.addAll(delivery.splits());
    watch.add(delivery.from(), delivery.rows(), delivery.splits());
    return delivery.rows();
  }

  @Override
  public boolean spill() {
    return inboxes.stream().anyMatch(Inbox::spill);
  }

  @Override
  public boolean isExhausted() {
    while (!inboxes.isEmpty() && inboxes.getFirst().isExhausted()) {
      inboxes.remove().close();
    }
    return inboxes.isEmpty();
  }

  @Override
  public List<Integer> takeWholeSplits() {
    List<Integer> taken = splits;
    splits = new ArrayList<>();
    return taken;
  }

  @Override
  public void close() {
    inboxes.forEach(Inbox::close);
  }
}
