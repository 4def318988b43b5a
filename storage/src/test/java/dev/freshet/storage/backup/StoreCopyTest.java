package dev.freshet.storage.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.blob.Envelope;
import dev.freshet.storage.blob.MemoryStore;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.s3.MockS3;
import dev.freshet.storage.s3.S3Options;
import dev.freshet.storage.s3.S3Store;
import dev.freshet.storage.s3.TestCredentials;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.StoreKeys;
import dev.freshet.storage.upkeep.Upkeep;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StoreCopyTest {
  private final MemoryStore store = new MemoryStore();
  private final MemoryStore backup = new MemoryStore();
  private final Orders orders = new Orders(store);

  @BeforeEach
  void fill() {
    for (int commit = 0; commit < 3; commit++) {
      orders.add(150);
    }
  }

  @Test
  void aSecondRunCopiesOnlyWhatIsNewAndDropsWhatIsOutdated() {
    store.createIfAbsent("access/1", document());
    assertThat(copy(store, backup).backUp().segments()).isEqualTo(3);
    orders.add(10);
    store.createIfAbsent("access/2", document());
    store.delete("access/1");
    assertThat(copy(store, backup).backUp().segments()).isOne();
    assertThat(copy(store, backup).backUp()).isEqualTo(new Report(1, 0, 0, List.of()));
    assertThat(restored().list("access/")).containsExactly("access/2");

    orders.rewriteAndCleanUp();
    copy(store, backup).backUp();
    assertThat(segmentsOf(backup)).isEqualTo(segmentsOf(store)).hasSize(1);
    assertThat(Orders.read(restored())).containsExactlyInAnyOrderElementsOf(orders.rows);
  }

  @Test
  void aRestoredStoreTakesWritesAndUpkeepButHasNoPast() {
    copy(store, backup).backUp();
    BlobStore restored = restored();
    Instant later = Instant.now().plusSeconds(7200);
    var catalog = new Catalog(restored, () -> later, Runnable::run);
    Dataset dataset = catalog.dataset(Orders.SHOP).orElseThrow();
    assertThat(catalog.version(Orders.SHOP, dataset.version() - 1)).isEmpty();

    new Upkeep(catalog, new Segments(restored)).optimize(dataset.tables().getFirst(), () -> {});
    new Upkeep(
            new Catalog(restored, () -> later.plusSeconds(7200), Runnable::run),
            new Segments(restored))
        .cleanUp(Orders.SHOP);

    assertThat(segmentsOf(restored)).hasSize(1);
    assertThat(Orders.read(restored)).containsExactlyInAnyOrderElementsOf(orders.rows);
    assertThat(Orders.check(restored).faults()).isEmpty();
  }

  @Test
  void segmentsThatAreCleanedUpDuringTheRunAreNoFault() {
    // More than are read at once, so that some are surely gone when their turn comes.
    for (int commit = 0; commit < 6; commit++) {
      orders.add(5);
    }
    Runnable once =
        oneTime(
            () -> {
              orders.add(7);
              orders.rewriteAndCleanUp();
            });
    backup.before(call -> call.endsWith(".seg"), once);
    assertThat(copy(store, backup).backUp().faults()).isEmpty();

    assertThat(segmentsOf(backup)).isEqualTo(segmentsOf(store));
    assertThat(Orders.read(restored())).containsExactlyInAnyOrderElementsOf(orders.rows);
  }

  @Test
  void aCleanUpAtAnyPointOfACheckIsNoFault() {
    var cleaned = new AtomicBoolean(true);
    for (int call = 1; cleaned.getAndSet(false); call++) {
      var left = new AtomicInteger(call);
      orders.add(5);
      store.before(
          _ -> left.decrementAndGet() == 0,
          () -> {
            orders.rewriteAndCleanUp();
            cleaned.set(true);
          });
      assertThat(Orders.check(store).faults()).as("at call %s", call).isEmpty();
    }
  }

  @Test
  void aRunThatStopsAnywhereLeavesTheOldVersionOrTheNew() {
    copy(store, backup).backUp();
    Set<List<Object>> old = Set.copyOf(orders.rows);
    orders.add(20);
    orders.rewriteAndCleanUp();

    var stopped = new AtomicBoolean(true);
    for (int call = 1; stopped.getAndSet(false); call++) {
      var left = new AtomicInteger(call);
      backup.before(
          _ -> left.decrementAndGet() == 0,
          () -> {
            stopped.set(true);
            throw new CancellationException();
          });
      var _ = catchThrowable(() -> copy(store, backup).backUp());
      backup.before(_ -> false, () -> {});
      assertThat(Set.copyOf(Orders.read(restored()))).isIn(old, orders.rows);
    }
    assertThat(Orders.read(restored())).containsExactlyInAnyOrderElementsOf(orders.rows);
  }

  @Test
  void aBucketServesAsABackup() throws IOException {
    TestCredentials.install();
    try (MockS3 server = new MockS3();
        BlobStore bucket =
            new S3Store(
                S3Options.of("s3://lake/b", server.endpoint(), TestCredentials.REGION, null))) {
      assertThat(copy(store, bucket).backUp().faults()).isEmpty();
      assertThat(Orders.check(bucket)).isEqualTo(Orders.check(store));
      assertThat(copy(bucket, backup).restore().faults()).isEmpty();
    }
    assertThat(Orders.read(backup)).containsExactlyInAnyOrderElementsOf(orders.rows);
  }

  @Test
  void damageIsReportedAndNotCopied() {
    String key = segmentsOf(store).getFirst();
    byte[] bytes = store.read(key).orElseThrow();
    bytes[9] ^= 1;
    assertThat(copy(store, backup).backUp().faults())
        .singleElement()
        .asString()
        .contains(key, "damaged");
    assertThat(segmentsOf(backup)).doesNotContain(key);
    assertThatThrownBy(this::restored).hasMessageContaining("has not finished");

    bytes[9] ^= 1;
    assertThat(copy(store, backup).backUp().segments()).isOne();
    assertThat(Orders.read(restored())).containsExactlyInAnyOrderElementsOf(orders.rows);
  }

  @Test
  void nothingButItsOwnBackupIsWrittenOver() {
    MemoryStore other = new MemoryStore();
    new Orders(other).add(2);
    copy(store, backup).backUp();
    List<String> before = other.list("");

    assertThatThrownBy(() -> copy(store, other).backUp()).hasMessageContaining("is not empty");
    assertThatThrownBy(() -> copy(backup, other).restore()).hasMessageContaining("is not empty");
    assertThatThrownBy(() -> copy(other, backup).backUp()).hasMessageContaining("is not empty");
    assertThatThrownBy(() -> copy(restored(), backup).backUp())
        .hasMessageContaining("is not empty");
    assertThatThrownBy(() -> copy(store, backup).restore()).hasMessageContaining("is a backup");
    assertThatThrownBy(() -> CopyMarks.requireServable(backup)).hasMessageContaining("is a backup");
    assertThat(other.list("")).isEqualTo(before);

    store.delete(store.list(StoreKeys.folder(Orders.SHOP) + "log/").getLast());
    assertThat(copy(store, backup).backUp().faults())
        .singleElement()
        .asString()
        .contains("its source lacks");
    assertThat(Orders.read(restored())).containsExactlyInAnyOrderElementsOf(orders.rows);
  }

  private BlobStore restored() {
    BlobStore restored = new MemoryStore();
    assertThat(copy(backup, restored).restore().faults()).isEmpty();
    CopyMarks.requireServable(restored);
    return restored;
  }

  /// Threads that copy side by side may each set off the store's event. All wait for the first.
  private static Runnable oneTime(Runnable work) {
    FutureTask<Boolean> task = new FutureTask<>(work, true);
    return () -> {
      task.run();
      assertThat(task).succeedsWithin(Duration.ofMinutes(1));
    };
  }

  private static StoreCopy copy(BlobStore from, BlobStore to) {
    return new StoreCopy(from, to, _ -> Stream.empty());
  }

  private static List<String> segmentsOf(BlobStore store) {
    return store.list(StoreKeys.dataFolder(Orders.SHOP));
  }

  private static byte[] document() {
    return new Envelope("TEST", 1).wrap(new byte[1]);
  }
}
