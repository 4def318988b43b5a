package dev.freshet.storage.catalog;

import static dev.freshet.storage.catalog.Ledger.NAME;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.storage.blob.MemoryStore;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Option;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class CleanerTest {
  private static final long OVER_A_DAY = Cleaner.ABANDONED_AFTER.toSeconds() + 1;

  private final MemoryStore store = new MemoryStore();
  private final Ledger ledger = new Ledger(store);

  @Test
  void aFileGoesAWindowAfterItLeftAndThenNothingMoreIsWritten() {
    DataFile old = ledger.append();
    ledger.pass(100);
    DataFile current = ledger.replace();
    ledger.pass(59);
    assertThat(ledger.cleanUp()).isZero();
    ledger.pass(1);
    assertThat(ledger.cleanUp()).isEqualTo(old.bytes());
    assertThat(ledger.keys("data")).containsExactly(current.key());

    List<String> atRest = store.list("");
    ledger.pass(1000);
    ledger.cleanUp();
    assertThat(store.list("")).isEqualTo(atRest);
    assertThat(ledger.table().files()).containsExactly(current);
  }

  @Test
  void theStoreLevelsOffUnderSteadyWrites() {
    for (int second = 1; second <= 400; second++) {
      ledger.pass(1);
      ledger.replace();
      if (second % 10 == 0) {
        ledger.cleanUp();
        assertThat(ledger.keys("data")).hasSizeLessThan(75);
        assertThat(store.list("")).hasSizeLessThan(240);
      }
    }
  }

  @Test
  void aCheckpointWithNothingToDeleteBeforeItIsPassed() {
    for (int i = 0; i < CommitLog.CHECKPOINT_INTERVAL; i++) {
      ledger.append();
      if (i == 50) {
        trimLog();
      }
    }
    DataFile current = ledger.replace();
    ledger.pass(60);
    ledger.cleanUp();
    ledger.cleanUp();
    assertThat(ledger.keys("data")).containsExactly(current.key());
  }

  @Test
  void theFilesOfExpiredTablesAndDroppedDatasetsGo() {
    ledger.append();
    long soon = ledger.now.toEpochMilli() + 1000;
    ledger.update(t -> t.setMetadata("t", Metadata.NONE.with(Option.EXPIRATION_MILLIS, soon)));
    for (int round = 0; round < 2; round++) {
      ledger.pass(60);
      ledger.cleanUp();
    }
    assertThat(ledger.keys("data")).isEmpty();

    DataFile file = ledger.write();
    ledger.update(
        t -> t.append(t.createTable("u", Ledger.LAYOUT, Metadata.NONE).id(), List.of(file)));
    ledger.update(t -> t.dropDataset(true));
    ledger.pass(3600);
    ledger.cleanUp();
    assertThat(ledger.keys("data")).isEmpty();
  }

  @Test
  void aSharedFileStaysWhileAnyTableHasIt() {
    DataFile file = ledger.append();
    copy(ledger.dataset());
    ledger.update(t -> t.drop("t"));
    ledger.pass(60);
    ledger.cleanUp();
    assertThat(ledger.keys("data")).containsExactly(file.key());
  }

  @Test
  void aFileRestoredJustBeforeTheHorizonStaysAndJustAfterIsRefused() {
    DataFile file = ledger.append();
    Dataset then = ledger.dataset();
    ledger.update(t -> t.drop("t"));
    ledger.pass(60);
    store.before(call -> call.startsWith("create") && call.contains("/log/"), () -> copy(then));
    ledger.cleanUp();
    assertThat(ledger.keys("data")).containsExactly(file.key());

    ledger.update(t -> t.drop("copy"));
    ledger.pass(60);
    ledger.cleanUp();
    assertThat(ledger.keys("data")).isEmpty();
    assertThatThrownBy(() -> copy(then)).hasMessageContaining("retention window");
  }

  @Test
  void aSlowCleanerSparesAFileWhoseRestorationAFasterOneHasPassed() {
    DataFile file = ledger.append();
    Dataset then = ledger.dataset();
    ledger.update(t -> t.drop("t"));
    ledger.pass(60);
    store.before(
        call -> call.startsWith("create") && call.contains("/checkpoints/"),
        () -> {
          copy(then);
          ledger.update(
              t ->
                  t.append(
                      t.createTable("u", Ledger.LAYOUT, Metadata.NONE).id(),
                      List.of(ledger.write())));
          ledger.update(t -> t.drop("u"));
          ledger.pass(60);
          ledger.cleanUp();
        });
    ledger.cleanUp();
    assertThat(ledger.keys("data")).containsExactly(file.key());
  }

  @Test
  void aWindowMadeLongerSavesWhatIsNotYetBehindTheHorizon() {
    DataFile old = ledger.append();
    Instant then = ledger.now;
    ledger.pass(1);
    ledger.replace();
    ledger.pass(60);
    store.before(
        call -> call.startsWith("create"),
        () -> ledger.update(t -> t.setDatasetMetadata(Metadata.NONE)));
    ledger.cleanUp();
    assertThat(ledger.keys("data")).contains(old.key());
    assertThat(ledger.catalog.dataset(NAME, then).orElseThrow().files()).containsExactly(old);
  }

  @Test
  void anAbandonedFileGoesAfterADayAndCanThenNotBeCommitted() {
    DataFile kept = ledger.append();
    DataFile abandoned = ledger.write();
    DataFile late = ledger.write();
    ledger.pass(OVER_A_DAY);
    DataFile young = ledger.write();
    ledger.update(t -> t.truncate(ledger.id));
    store.before(
        call -> call.startsWith("create"),
        () -> ledger.update(t -> t.append(ledger.id, List.of(late))));
    new Cleaner(ledger.connect(), store, NAME).deleteAbandoned();

    assertThat(ledger.keys("data")).containsExactlyInAnyOrder(kept.key(), late.key(), young.key());
    assertThatThrownBy(() -> ledger.update(t -> t.append(ledger.id, List.of(abandoned))))
        .hasMessageContaining("cleaned up as abandoned");
  }

  @Test
  void aReaderFromBeforeTheFloorDoesNotTakeTheGapForTheEnd() {
    Catalog stale = ledger.connect();
    stale.dataset(NAME);
    DataFile current = trimLog();
    assertThat(stale.dataset(NAME).orElseThrow().files()).containsExactly(current);
  }

  @Test
  void aWriterThatCreatesATrimmedEntryCommitsAgainAndNoReaderBelievesTheFirst() {
    Catalog stale = ledger.connect();
    stale.dataset(NAME);
    DataFile file = ledger.write();
    store.before(call -> call.startsWith("create"), this::trimLog);
    Ledger.update(ledger.connect(), t -> t.append(ledger.id, List.of(file)));

    assertThat(ledger.table().files()).hasSize(2).endsWith(file);
    assertThat(stale.dataset(NAME).orElseThrow().files()).isEqualTo(ledger.table().files());
  }

  @Test
  void aWriterWhoseEntryIsTrimmedBeforeItHearsCommitsOnce() {
    DataFile file = ledger.write();
    afterNextEntry(this::trimLog);
    Ledger.update(ledger.connect(), t -> t.append(ledger.id, List.of(file)));
    assertThat(ledger.table().files()).hasSize(1).doesNotContain(file);
  }

  @Test
  void anOutcomeThatTheLogHasForgottenIsNotAcknowledged() {
    DataFile file = ledger.write();
    afterNextEntry(
        () -> {
          for (int i = 0; i < 150; i++) {
            ledger.replace();
          }
          ledger.pass(60);
          ledger.cleanUp();
        });
    assertThatThrownBy(
            () -> Ledger.update(ledger.connect(), t -> t.append(ledger.id, List.of(file))))
        .hasMessageContaining("may or may not")
        .isInstanceOfSatisfying(
            FreshetException.class, e -> assertThat(e.reason()).isEqualTo(Reason.BACKEND_ERROR));
  }

  private void afterNextEntry(Runnable event) {
    store.before(call -> call.startsWith("create"), () -> store.before(_ -> true, event));
  }

  private DataFile trimLog() {
    ledger.append();
    DataFile current = ledger.replace();
    ledger.pass(60);
    ledger.cleanUp();
    assertThat(ledger.keys("log")).hasSize(2);
    return current;
  }

  private void copy(Dataset from) {
    Entity.Table source = from.tableWithId(ledger.id).orElseThrow();
    ledger.update(
        t ->
            t.share(
                t.createTable("copy", Ledger.LAYOUT, Metadata.NONE).id(), source, from.version()));
  }
}
