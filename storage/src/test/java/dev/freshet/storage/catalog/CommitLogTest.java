package dev.freshet.storage.catalog;

import static dev.freshet.storage.type.ScalarType.INT64;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.blob.DirectoryStore;
import dev.freshet.storage.blob.Envelope;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.StoreKeys;
import dev.freshet.storage.table.TableColumn;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommitLogTest {
  private static final DatasetName SHOP = new DatasetName("local", "shop");

  private final AtomicInteger runs = new AtomicInteger();
  private BlobStore store;
  private FaultyStore faulty;
  private String tableId;

  @BeforeEach
  void createTable(@TempDir Path directory) {
    store = new DirectoryStore(directory);
    faulty = new FaultyStore(store);
    Layout layout = new Layout(List.of(new TableColumn(1, Field.of("a", INT64))), null, List.of());
    tableId =
        new Catalog(store)
            .update(
                SHOP,
                transaction -> {
                  transaction.createDataset(Metadata.NONE);
                  return transaction.createTable("t", layout, Metadata.NONE).id();
                });
  }

  @Test
  void racingCatalogsCommitEveryWriteOnce() throws Exception {
    List<String> expected = appendInParallel(List.of(new Catalog(store), new Catalog(store)));
    assertThat(files(new Catalog(store))).containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void writersInOneProcessTakeTurns() throws Exception {
    assertThat(appendInParallel(List.of(new Catalog(store)))).hasSize(runs.get());
  }

  @Test
  void loserRunsAgainOnTheWinnersVersion() {
    faultOnce(
        create -> {
          append(new Catalog(store), "winner");
          return create.get();
        });
    append(new Catalog(faulty), "loser");
    assertThat(files(new Catalog(store))).containsExactly("winner", "loser");
  }

  @Test
  void createThatFailedAfterLandingCountsOnce() {
    faultOnce(create -> timeOut("landed: " + create.get()));
    append(new Catalog(faulty), "a");
    assertThat(files(new Catalog(store))).containsExactly("a");
  }

  @Test
  void createThatFailedAndLostIsNotTakenForAWin() {
    faultOnce(
        _ -> {
          append(new Catalog(store), "rival");
          return timeOut("lost");
        });
    append(new Catalog(faulty), "a");
    assertThat(files(new Catalog(store))).containsExactly("rival", "a");
  }

  @Test
  void unknownOutcomeIsNeverAcknowledged() {
    faulty.onCreate = _ -> timeOut("down");
    assertThatThrownBy(() -> append(new Catalog(faulty), "a"))
        .hasMessageContaining("may or may not have been committed");
  }

  @Test
  void interruptStopsAWriteOnlyBeforeItsCommit() {
    faultOnce(
        create -> {
          Thread.currentThread().interrupt();
          return create.get();
        });
    Catalog catalog = new Catalog(faulty);
    try {
      append(catalog, "during");
      assertThatThrownBy(() -> append(catalog, "before")).hasMessageContaining("cancelled");
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
    assertThat(files(catalog)).containsExactly("during");
  }

  @Test
  void readersCatchUpFromCheckpoints() {
    Catalog behind = new Catalog(faulty);
    assertThat(files(behind)).isEmpty();
    Catalog writer = new Catalog(store);
    List<String> expected =
        IntStream.rangeClosed(1, 2 * CommitLog.CHECKPOINT_INTERVAL).mapToObj(i -> "f" + i).toList();
    expected.forEach(key -> append(writer, key));

    assertThat(readsToSee(expected, new Catalog(faulty))).isLessThan(10);
    assertThat(readsToSee(expected, behind)).isLessThan(CommitLog.CHECKPOINT_INTERVAL + 10);
    assertThat(readsToSee(expected, behind)).as("the next entry, and the floor").isEqualTo(2);
    store.list(StoreKeys.folder(SHOP) + "checkpoints/").forEach(store::delete);
    assertThat(files(new Catalog(store))).isEqualTo(expected);
  }

  @Test
  void badEntryIsReportedAndNeverSkipped() {
    append(new Catalog(store), "a");
    append(new Catalog(store), "b");
    List<String> keys = store.list("");
    String key = keys.get(1);
    byte[] flipped = store.read(key).orElseThrow();
    flipped[20] ^= 1;

    assertUnreadable(key, flipped, "expected checksum");
    assertUnreadable(key, new byte[0], "found 0 bytes");
    assertUnreadable(key, store.read(keys.get(2)).orElseThrow(), "found version 3");
    assertUnreadable(key, new Envelope("FLOG", 3).wrap(new byte[0]), "too new");
    store.delete(key);
    assertThatThrownBy(() -> append(new Catalog(store), "c"))
        .hasMessageContainingAll(key, "found no object");
  }

  private void assertUnreadable(String key, byte[] content, String message) {
    store.delete(key);
    store.createIfAbsent(key, content);
    assertThatThrownBy(() -> files(new Catalog(store))).hasMessageContainingAll(key, message);
  }

  private int readsToSee(List<String> expected, Catalog catalog) {
    faulty.reads = 0;
    assertThat(files(catalog)).isEqualTo(expected);
    return faulty.reads;
  }

  private List<String> appendInParallel(List<Catalog> catalogs) throws Exception {
    List<Callable<String>> writes =
        IntStream.range(0, 40)
            .<Callable<String>>mapToObj(
                i -> () -> append(catalogs.get(i % catalogs.size()), "f" + i))
            .toList();
    try (ExecutorService pool = Executors.newFixedThreadPool(6)) {
      return pool.invokeAll(writes).stream().map(Future::resultNow).toList();
    }
  }

  private void faultOnce(Function<Supplier<Boolean>, Boolean> fault) {
    faulty.onCreate =
        create -> {
          faulty.onCreate = Supplier::get;
          return fault.apply(create);
        };
  }

  private static boolean timeOut(String message) {
    throw new UncheckedIOException(new IOException(message));
  }

  private String append(Catalog catalog, String key) {
    return catalog.update(
        SHOP,
        transaction -> {
          runs.incrementAndGet();
          transaction.append(tableId, List.of(new DataFile(key, 1, 1)));
          return key;
        });
  }

  private static List<String> files(Catalog catalog) {
    Entity table = catalog.dataset(SHOP).orElseThrow().find("t").orElseThrow();
    return ((Entity.Table) table).files().stream().map(DataFile::key).toList();
  }
}
