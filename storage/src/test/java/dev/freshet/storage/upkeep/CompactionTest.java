package dev.freshet.storage.upkeep;

import static dev.freshet.storage.upkeep.Shop.DATASET;
import static dev.freshet.storage.upkeep.Shop.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.storage.segment.TableWriter;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.StoreKeys;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.Batch;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CompactionTest {
  private final Shop shop = new Shop();

  @Test
  void eightSmallFilesBecomeOneAndThatIsNoChange() {
    for (int id = 0; id < 7; id++) {
      shop.change(List.of(order(id, id % 2, id)));
    }
    assertThat(shop.upkeep.compact(DATASET)).isFalse();
    shop.change(List.of(shop.tombstone(7, 7)));
    Entity.Table before = shop.table();
    shop.pass(Duration.ofSeconds(1));
    shop.settle();

    assertThat(shop.table().files()).hasSize(1);
    assertThat(shop.rows(shop.table())).isEqualTo(shop.rows(before));
    assertThat(shop.table().liveRows()).isEqualTo(7);
    assertThat(shop.table().times()).isEqualTo(before.times());
    assertThat(shop.upkeep.bytesWritten()).isEqualTo(shop.table().files().getFirst().bytes());
  }

  @Test
  void onlyThePartitionWithAThirdDeadIsRewritten() {
    shop.change(LongStream.range(0, 900).mapToObj(id -> order(id, id / 300, 0)).toList());
    shop.change(moves(0, 99));
    shop.change(moves(300, 320));
    assertThat(shop.upkeep.compact(DATASET)).isFalse();
    shop.change(moves(99, 100));
    shop.settle();

    assertThat(shop.splits("0")).containsExactly(200);
    assertThat(shop.splits("1")).containsExactly(300);
    assertThat(shop.rows(shop.table())).hasSize(900);
  }

  @Test
  void underRandomUpsertsADayHasFewSplitsAndFewDeadRows() {
    Random random = new Random(1);
    shop.change(LongStream.range(0, 2000).mapToObj(id -> order(id, id % 10, 0)).toList());
    for (int commit = 0; commit < 150; commit++) {
      shop.change(
          random
              .longs(0, 2000)
              .distinct()
              .limit(40)
              .mapToObj(id -> order(id, random.nextInt(10), 1))
              .toList());
      shop.upkeep.compact(DATASET);
      assertThat(shop.splits("3")).hasSizeLessThan(20);
      assertThat(shop.upkeep.backlog(DATASET)).isLessThan(1);
      long live =
          shop.read(shop.table(), Shop.BY_DAY.columns().subList(1, 2)).stream()
              .filter(List.of(3L)::equals)
              .count();
      assertThat(shop.splits("3").stream().mapToLong(rows -> rows).sum()).isLessThan(2 * live);
    }
  }

  @Test
  void whatIsDeletedDuringARewriteStaysDeleted() {
    shop.change(List.of(order(1, 0, 0), order(2, 0, 0)));
    shop.change(List.of(order(3, 0, 0)));
    List<Object> tombstone = shop.tombstone(3, 1);
    duringRewrite(() -> shop.change(List.of(order(1, 5, 1), tombstone)));
    shop.upkeep.optimize(shop.table(), () -> {});

    assertThat(shop.rows(shop.table()).values())
        .containsExactlyInAnyOrder(order(1, 5, 1), order(2, 0, 0), tombstone);
  }

  @Test
  void twoProcessesThatRewriteTheSameRowsLeaveOneCopy() {
    shop.change(List.of(order(1, 0, 0)));
    shop.change(List.of(order(2, 0, 0)));
    duringRewrite(() -> new Upkeep(shop.connect(), shop.segments).optimize(shop.table(), () -> {}));
    shop.upkeep.optimize(shop.table(), () -> {});

    assertThat(shop.table().files()).hasSize(1);
    assertThat(shop.rows(shop.table())).containsOnlyKeys(1L, 2L);
  }

  @Test
  void aRewriteBringsNothingBackAfterATruncationOrADrop() {
    shop.change(List.of(order(1, 0, 0)));
    shop.change(List.of(order(2, 0, 0)));
    duringRewrite(() -> shop.update(t -> t.truncate(shop.table().id())));
    shop.upkeep.optimize(shop.table(), () -> {});
    assertThat(shop.table().files()).isEmpty();

    shop.change(List.of(order(1, 0, 0)));
    shop.change(List.of(order(2, 0, 0)));
    List<String> before = shop.store.list(StoreKeys.dataFolder(DATASET));
    duringRewrite(() -> shop.update(t -> t.drop("orders")));
    shop.upkeep.optimize(shop.table(), () -> {});
    assertThat(shop.store.list(StoreKeys.dataFolder(DATASET))).isEqualTo(before);
  }

  @Test
  void repartitioningThatWasCutShortIsFinishedByAnotherProcess() {
    for (int part = 0; part < 3; part++) {
      shop.change(
          LongStream.range(2000L * part, 2000L * part + 2000)
              .mapToObj(id -> order(id, id % 4, id))
              .toList());
    }
    shop.change(List.of(shop.tombstone(5, 9)));
    Map<Object, List<Object>> rows = shop.rows(shop.table());
    Layout byId =
        Shop.BY_DAY
            .withPartitioning(new Partitioning.ByRange(0, 0, 6000, 1000))
            .withClustering(List.of(1));
    shop.update(t -> t.setLayout(shop.table().id(), byId));

    assertThatThrownBy(
            () ->
                shop.upkeep.optimize(
                    shop.table(),
                    () -> {
                      throw new IllegalStateException("cancelled");
                    }))
        .hasMessageContaining("cancelled");
    assertThat(partitionings()).containsOnly(Shop.BY_DAY.partitioning(), byId.partitioning());
    assertThat(shop.rows(shop.table())).isEqualTo(rows);

    Upkeep restarted = new Upkeep(shop.connect(), shop.segments, Shop.SMALL);
    for (int round = 0; round < 5; round++) {
      restarted.compact(DATASET);
    }
    assertThat(partitionings()).containsOnly(byId.partitioning());
    assertThat(shop.rows(shop.table())).isEqualTo(rows);
  }

  @Test
  void optimizeLeavesOnePieceInEachPartitionAndThenHasNothingToDo() {
    shop.change(LongStream.range(0, 600).mapToObj(id -> order(id, id % 2, 0)).toList());
    shop.change(List.of(order(0, 0, 1), order(1, 1, 1)));
    shop.upkeep.optimize(shop.table(), () -> {});
    assertThat(List.of(shop.splits("0"), shop.splits("1"))).containsOnly(List.of(300));

    Entity.Table optimized = shop.table();
    shop.upkeep.optimize(shop.table(), () -> {});
    assertThat(shop.table()).isEqualTo(optimized);
  }

  @Test
  void optimizeEndsThoughRowsKeepArriving() {
    shop.change(List.of(order(0, 0, 0)));
    shop.change(List.of(order(1, 0, 0)));
    AtomicLong ids = new AtomicLong(2);
    shop.upkeep.optimize(
        shop.table(),
        () -> {
          assertThat(ids.get()).isLessThan(10);
          shop.change(List.of(order(ids.getAndIncrement(), 0, 0)));
        });
    assertThat(shop.splits("0")).containsExactly(2, 1);
  }

  @Test
  void tombstonesGoWithTheKeyThatTheyWereFor() {
    shop.change(List.of(order(1, 0, 0), shop.tombstone(2, 0)));
    shop.update(t -> t.setLayout(shop.table().id(), Shop.BY_DAY.withClustering(List.of(2))));
    assertThat(shop.rows(shop.table())).containsOnlyKeys(1L, 2L);
    shop.update(t -> t.setLayout(shop.table().id(), Shop.BY_DAY.withPrimaryKey(List.of(1))));
    assertThat(shop.rows(shop.table())).containsOnlyKeys(1L);
  }

  @Test
  void theBackgroundTakesUpWhatItFindsAtTheStart() throws InterruptedException {
    LongStream.range(0, 8).forEach(id -> shop.change(List.of(order(id, 0, 0))));
    Semaphore commits = new Semaphore(0);
    shop.catalog.onCommit(_ -> commits.release());
    try (var background =
        new Background(shop.catalog, shop.segments, shop.upkeep, _ -> true, _ -> false)) {
      background.start();
      assertThat(commits.tryAcquire(1, TimeUnit.MINUTES)).isTrue();
    }
    assertThat(shop.table().files()).hasSize(1);
  }

  @Test
  void aPauseKeepsEvenARewriteUnderWayFromCommitting() {
    LongStream.range(0, 70).forEach(id -> shop.change(List.of(order(id, 0, 0))));
    Runnable[] resume = new Runnable[1];
    duringRewrite(() -> resume[0] = shop.upkeep.pause(DATASET));
    shop.settle();
    assertThat(shop.table().files()).hasSize(70);
    assertThat(shop.upkeep.backlog(DATASET)).isGreaterThan(1);

    resume[0].run();
    shop.settle();
    assertThat(shop.table().files()).hasSize(1);
    assertThat(shop.upkeep.backlog(DATASET)).isLessThan(1);
  }

  @Test
  void anOptimizeWaitsOutAPause() {
    LongStream.range(0, 3).forEach(id -> shop.change(List.of(order(id, 0, 0))));
    Runnable resume = shop.upkeep.pause(DATASET);
    var checks = new AtomicLong();
    shop.upkeep.optimize(
        shop.table(),
        () -> {
          if (checks.incrementAndGet() == 2) {
            assertThat(shop.table().files()).hasSize(3);
            resume.run();
          }
        });

    assertThat(checks).hasValueGreaterThan(2);
    assertThat(shop.table().files()).hasSize(1);
  }

  @Test
  void aFileThatIsMostlyMovedOutIsEmptiedLater() {
    shop.change(LongStream.range(0, 900).mapToObj(id -> order(id, id / 150, 0)).toList());
    DataFile loaded = shop.table().files().getFirst();
    shop.change(moves(0, 750));
    shop.settle();
    assertThat(shop.table().files()).contains(loaded);
    shop.pass(Duration.ofMinutes(10));
    shop.settle();
    assertThat(shop.table().files()).doesNotContain(loaded);
    assertThat(shop.rows(shop.table())).hasSize(900);
  }

  @Test
  void rowsTooWideToMergeAreNotRewrittenForEver() {
    Layout wide =
        new Layout(
            List.of(new TableColumn(0, Field.of("text", ScalarType.STRING))), null, List.of());
    Shop plain = new Shop(wide, Metadata.NONE);
    // Each batch fills the writer's buffer, but is stored in a few bytes.
    List<List<Object>> rows = Collections.nCopies(70, List.of("x".repeat(16 << 10)));
    for (int i = 0; i < 8; i++) {
      TableWriter writer = new TableWriter(plain.store, DATASET, wide);
      writer.append(Batch.of(List.of(ScalarType.STRING), rows));
      List<DataFile> files = writer.finish();
      plain.update(t -> t.append(plain.table().id(), files));
    }
    Upkeep upkeep = new Upkeep(plain.catalog, plain.segments, new Sizes(1024, 512, 512, 8));
    assertThat(upkeep.compact(DATASET)).isTrue();
    assertThat(plain.splits("")).hasSize(8);
    assertThat(upkeep.compact(DATASET)).isFalse();
    assertThat(plain.table().liveRows()).isEqualTo(560);
  }

  private static List<List<Object>> moves(long from, long to) {
    return LongStream.range(from, to).mapToObj(id -> order(id, 9, 1)).toList();
  }

  private List<Partitioning> partitionings() {
    return shop.table().files().stream()
        .map(file -> shop.segments.open(file).partitioning())
        .toList();
  }

  private void duringRewrite(Runnable event) {
    shop.store.before(call -> call.startsWith("create") && call.endsWith(".seg"), event);
  }
}
