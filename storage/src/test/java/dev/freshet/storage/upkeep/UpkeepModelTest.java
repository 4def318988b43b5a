package dev.freshet.storage.upkeep;

import static dev.freshet.storage.upkeep.Shop.DATASET;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Option;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.StoreKeys;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Processes compact and clean up, and at a random call to the store one is overtaken by other
/// work, or dies. The table, now and at any time in its window, always equals a map.
class UpkeepModelTest {
  private static final Duration WINDOW = Duration.ofSeconds(20);

  private final Shop shop = new Shop();
  private final Map<Object, List<Object>> model = new HashMap<>();
  private final NavigableMap<Instant, Map<Object, List<Object>>> past = new TreeMap<>();
  private Random random;
  private long sequence;

  private static final class Crash extends Error {}

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 3));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void equalsAMap(long seed) {
    random = new Random(seed);
    shop.update(
        t ->
            t.setDatasetMetadata(Metadata.NONE.with(Option.RETENTION_SECONDS, WINDOW.toSeconds())));
    for (int step = 0; step < 100; step++) {
      write();
      AtomicInteger calls = new AtomicInteger(random.nextInt(30));
      shop.store.before(_ -> calls.getAndDecrement() == 0, this::interfere);
      try {
        keepUp();
      } catch (Crash _) {
        // The next process finds whatever this one left.
      }
      shop.store.before(_ -> false, () -> {});
      check();
    }

    for (int round = 0; round < 5; round++) {
      shop.pass(Duration.ofDays(3));
      new Upkeep(shop.connect(), shop.segments).cleanUp(DATASET);
    }
    assertThat(shop.store.list(StoreKeys.dataFolder(DATASET)))
        .containsExactlyInAnyOrderElementsOf(
            shop.table().files().stream().map(DataFile::key).toList());
    assertThat(shop.store.list(StoreKeys.folder(DATASET) + "log/")).hasSizeLessThan(20);
  }

  private void interfere() {
    if (random.nextInt(4) == 0) {
      throw new Crash();
    }
    for (int i = random.nextInt(3); i >= 0; i--) {
      write();
    }
    keepUp();
  }

  private void write() {
    shop.pass(Duration.ofSeconds(1));
    String id = shop.table().id();
    switch (random.nextInt(40)) {
      case 0 -> {
        shop.update(t -> t.truncate(id));
        model.clear();
      }
      case 1, 2 -> {
        Partitioning by =
            new Partitioning.ByRange(random.nextInt(2), 0, 300, 1 + random.nextInt(60));
        List<Integer> clustering = List.of(random.nextInt(3));
        shop.update(
            t -> t.setLayout(id, Shop.BY_DAY.withPartitioning(by).withClustering(clustering)));
      }
      default -> {
        List<List<Object>> rows =
            random
                .longs(0, 300)
                .distinct()
                .limit(1 + random.nextInt(40))
                .mapToObj(this::change)
                .toList();
        shop.change(rows);
        rows.forEach(row -> model.put(row.getFirst(), row));
      }
    }
    past.put(shop.now, Map.copyOf(model));
  }

  private List<Object> change(long id) {
    return random.nextInt(5) == 0
        ? shop.tombstone(id, sequence++)
        : Shop.order(id, random.nextInt(6), sequence++);
  }

  /// Each time it is a new process, which knows only what the store says.
  private void keepUp() {
    Upkeep upkeep = new Upkeep(shop.connect(), shop.segments, Shop.SMALL);
    switch (random.nextInt(10)) {
      case 0 -> upkeep.optimize(shop.table(), () -> {});
      case 1, 2, 3, 4 -> upkeep.cleanUp(DATASET);
      default -> upkeep.compact(DATASET);
    }
  }

  private void check() {
    assertThat(shop.rows(shop.table())).isEqualTo(model);
    var then = past.ceilingEntry(shop.now.minus(WINDOW).plusSeconds(random.nextInt(2) * 10L));
    if (then != null) {
      Entity table =
          shop.catalog.dataset(DATASET, then.getKey()).orElseThrow().find("orders").orElseThrow();
      assertThat(shop.rows((Entity.Table) table)).isEqualTo(then.getValue());
    }
  }
}
