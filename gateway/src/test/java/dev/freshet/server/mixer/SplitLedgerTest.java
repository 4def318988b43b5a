package dev.freshet.server.mixer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.cluster.membership.Member;
import dev.freshet.cluster.membership.Role;
import dev.freshet.engine.function.Environment;
import dev.freshet.engine.plan.QueryPlan;
import dev.freshet.engine.plan.Settings;
import dev.freshet.engine.plan.Source;
import dev.freshet.engine.plan.Split;
import dev.freshet.engine.plan.Stage;
import dev.freshet.engine.plan.Stage.Placement;
import dev.freshet.shard.Order;
import dev.freshet.shard.Topology;
import dev.freshet.storage.segment.SegmentSplit;
import dev.freshet.storage.table.DataFile;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SplitLedgerTest {
  private static final List<Member> SHARDS =
      Stream.of("a", "b", "c").map(id -> new Member(id, id, Role.WORKER, 1)).toList();
  private static final Stage SCAN =
      new Stage(
          0,
          Placement.EVERY_SHARD,
          new Source.Scan(List.of(), List.of(), List.of(), List.of()),
          List.of(),
          List.of(0));

  private final Map<String, List<Integer>> held =
      new TreeMap<>(Map.of("a", new ArrayList<>(), "b", new ArrayList<>(), "c", new ArrayList<>()));
  private long nowNanos;

  private static SplitDealer dealer(int splits, List<Member> shards) {
    QueryPlan plan =
        new QueryPlan(
            List.of(SCAN),
            List.of(),
            Environment.of(ZoneOffset.UTC, Instant.EPOCH),
            Settings.DEFAULT);
    DataFile file = new DataFile("file", splits, 0);
    return new SplitDealer(
        new Topology("query", plan, "gateway", shards, true, false),
        SCAN,
        IntStream.range(0, splits)
            .<Split>mapToObj(group -> new Split.OfSegment(new SegmentSplit(file, group, 1)))
            .toList());
  }

  private SplitLedger ledger(int splits) {
    held.values().forEach(List::clear);
    return new SplitLedger(dealer(splits, SHARDS), this::receive, () -> nowNanos);
  }

  private void receive(String node, Order.Grant grant) {
    held.get(node).addAll(grant.ids());
  }

  /// Has a shard send a delta of its first splits, and ask for more. Returns those that counted.
  private List<Integer> work(SplitLedger ledger, String node, int most) {
    List<Integer> done = held.get(node).subList(0, Math.min(most, held.get(node).size()));
    List<Integer> delta = List.copyOf(done);
    done.clear();
    boolean counted = !delta.isEmpty() && ledger.claim(delta);
    if (held.get(node).isEmpty()) {
      ledger.next(node).ifPresent(grant -> receive(node, grant));
    }
    return counted ? delta : List.of();
  }

  @Test
  void aStragglersSplitsRunElsewhereAndItsLateDeltaIsDropped() {
    SplitLedger ledger = ledger(20);
    work(ledger, "a", 0);
    List<Integer> stuck = List.copyOf(held.get("a"));
    IntStream.range(0, 20).forEach(_ -> work(ledger, "b", 4));

    ledger.rerunStragglers();
    assertThat(held.get("b")).as("before the straggler has had its time").isEmpty();

    nowNanos += 2 * SplitLedger.PATIENCE.toNanos();
    ledger.rerunStragglers();
    assertThat(IntStream.range(0, 20).boxed().flatMap(_ -> work(ledger, "b", 4).stream()))
        .containsExactlyInAnyOrderElementsOf(stuck);
    assertThat(ledger.isComplete()).isTrue();
    assertThat(ledger.claim(stuck)).isFalse();
  }

  @Test
  void everySplitCountsOnceWhateverShardsStallOrDie() {
    for (int seed = 0; seed < 500; seed++) {
      Random random = new Random(seed);
      int total = random.nextInt(40);
      SplitLedger ledger = ledger(total);
      List<String> alive = new ArrayList<>(held.keySet());
      List<Integer> counted = new ArrayList<>();
      for (int step = 0; step < 5000 && !ledger.isComplete(); step++) {
        int action = random.nextInt(100);
        if (action == 0 && alive.size() > 1) {
          ledger.lose(alive.remove(random.nextInt(alive.size())));
        } else if (action < 30) {
          nowNanos += SplitLedger.PATIENCE.toNanos();
          ledger.rerunStragglers();
        } else {
          counted.addAll(
              work(ledger, alive.get(random.nextInt(alive.size())), 1 + random.nextInt(3)));
        }
      }
      assertThat(counted)
          .as("seed %d", seed)
          .containsExactlyInAnyOrderElementsOf(IntStream.range(0, total).boxed().toList());
    }
  }

  @Test
  void aShardIsFirstDealtItsOwnSplitsWhoeverElseLeaves() {
    List<Integer> first = dealer(300, SHARDS).deal("a");
    SplitDealer withoutC = dealer(300, SHARDS.subList(0, 2));

    assertThat(dealer(300, SHARDS.reversed()).deal("a")).isEqualTo(first).hasSize(50);
    assertThat(Stream.generate(() -> withoutC.deal("a")).limit(10).flatMap(List::stream))
        .containsAll(first);
  }
}
