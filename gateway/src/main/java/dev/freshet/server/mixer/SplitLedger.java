package dev.freshet.server.mixer;

import dev.freshet.shard.DeltaFeed;
import dev.freshet.shard.Order;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;

/// Deals the splits of a stage that may run them again, and sees that each counts once.
///
/// A split that a shard has held too long, or held when it was lost, goes to a shard that has run
/// out. The first delta to bring a split is merged. One that overlaps what is merged is dropped
/// whole, and its other splits are dealt again.
final class SplitLedger implements DeltaFeed.Ledger {
  /// Several times the age at which a healthy lane sends its delta.
  static final Duration PATIENCE = Duration.ofSeconds(1);

  private static final int MAX_WRITE_OFFS = 3;

  private final SplitDealer dealer;
  private final BiConsumer<String, Order.Grant> send;
  private final LongSupplier nanoClock;
  private final BitSet merged = new BitSet();

  /// Who has each split that is dealt and is neither merged nor written off.
  private final Map<Integer, String> holders = new HashMap<>();

  private final Map<String, Long> lastProgressNanos = new HashMap<>();
  private final Map<String, Integer> writeOffs = new HashMap<>();

  /// The shards that asked when there was nothing to deal.
  private final Set<String> hungry = new LinkedHashSet<>();

  SplitLedger(SplitDealer dealer, BiConsumer<String, Order.Grant> send, LongSupplier nanoClock) {
    this.dealer = dealer;
    this.send = send;
    this.nanoClock = nanoClock;
  }

  /// The next grant for a shard that asks. With nothing to deal, one is sent once there is.
  synchronized Optional<Order.Grant> next(String node) {
    List<Integer> ids = List.of();
    while (ids.isEmpty() && dealer.undealt() > 0) {
      ids = dealer.deal(node).stream().filter(id -> !merged.get(id)).toList();
    }
    if (ids.isEmpty()) {
      hungry.add(node);
      return Optional.empty();
    }
    hungry.remove(node);
    ids.forEach(id -> holders.put(id, node));
    lastProgressNanos.put(node, nanoClock.getAsLong());
    return Optional.of(dealer.grant(ids, false));
  }

  @Override
  public synchronized boolean claim(List<Integer> splits) {
    boolean fresh =
        splits.stream().noneMatch(merged::get) && Set.copyOf(splits).size() == splits.size();
    for (int id : splits) {
      String holder = holders.remove(id);
      if (holder != null) {
        lastProgressNanos.put(holder, nanoClock.getAsLong());
      }
      if (fresh) {
        merged.set(id);
      } else if (holder != null) { // With no holder, it is merged or already waits to be dealt.
        dealer.putBack(id);
      }
    }
    feedTheHungry();
    return fresh;
  }

  @Override
  public synchronized boolean isComplete() {
    return merged.cardinality() == dealer.total();
  }

  /// Takes back the splits of shards that have gone quiet, if another has nothing to do. A shard
  /// that is slow time after time is more likely to have slow splits, and is left to finish them.
  synchronized void rerunStragglers() {
    for (String node : Set.copyOf(holders.values())) {
      boolean quiet =
          nanoClock.getAsLong() - lastProgressNanos.getOrDefault(node, 0L) > PATIENCE.toNanos();
      boolean othersAreFree = hungry.stream().anyMatch(other -> !holders.containsValue(other));
      if (quiet && othersAreFree && writeOffs.merge(node, 1, Integer::sum) <= MAX_WRITE_OFFS) {
        takeBack(node);
        List.copyOf(hungry).stream().filter(other -> !other.equals(node)).forEach(this::feed);
      }
    }
  }

  synchronized void lose(String node) {
    hungry.remove(node);
    takeBack(node);
    feedTheHungry();
  }

  private void takeBack(String node) {
    for (int id : List.copyOf(holders.keySet())) {
      if (holders.remove(id, node)) {
        dealer.putBack(id);
      }
    }
  }

  private void feedTheHungry() {
    List.copyOf(hungry).forEach(this::feed);
  }

  private void feed(String node) {
    next(node).ifPresent(grant -> send.accept(node, grant));
  }
}
