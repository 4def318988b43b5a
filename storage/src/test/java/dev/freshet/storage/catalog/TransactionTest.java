package dev.freshet.storage.catalog;

import static dev.freshet.storage.catalog.Ledger.LAYOUT;
import static dev.freshet.storage.catalog.Ledger.NAME;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.storage.blob.MemoryStore;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Option;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.Positions;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.table.Times;
import dev.freshet.storage.type.ScalarType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class TransactionTest {
  private final Ledger ledger = new Ledger(new MemoryStore());
  private final String id = ledger.id;

  @Test
  void aPositionIsDeletedOnceAndAnEmptyFileLeaves() {
    DataFile file = ledger.append();
    ledger.update(t -> t.delete(id, Map.of(file, Positions.of(3, 1))));
    assertThat(ledger.table().deleted(file)).isEqualTo(Positions.of(1, 3));
    assertConflict(t -> t.delete(id, Map.of(file, Positions.of(2, 3))));
    assertThat(ledger.table().liveRows()).isEqualTo(8);

    ledger.update(t -> t.delete(id, Map.of(file, Positions.of(0, 2, 4, 5, 6, 7, 8, 9))));
    assertThat(ledger.table().files()).isEmpty();
    assertConflict(t -> t.delete(id, Map.of(file, Positions.of(0))));
  }

  @Test
  void addedRowsConflictWithAMergeAndMovedOnesWithADelete() {
    DataFile file = ledger.append();
    long read = ledger.dataset().version();
    Move.Source first = new Move.Source(file, new int[] {0}, new long[] {0});
    ledger.update(t -> t.move(id, new Move(LAYOUT, List.of(first), List.of(ledger.write()))));
    ledger.update(t -> t.requireNoneAdded(id, read, _ -> true));
    assertConflict(t -> t.delete(id, Map.of(file, Positions.of(0))));

    DataFile added = ledger.append();
    ledger.update(t -> t.requireNoneAdded(id, read, file::equals));
    assertConflict(t -> t.requireNoneAdded(id, read, added::equals));
  }

  @Test
  void changesAreTheSameFromMemoryAndFromTheLogUntilItIsTrimmed() {
    long start = ledger.dataset().version();
    DataFile file = ledger.append();
    ledger.update(t -> t.delete(id, Map.of(file, Positions.range(0, 10))));
    ledger.update(t -> t.rename("t", "u"));
    ledger.update(t -> t.truncate(id));
    List<TableChange> expected =
        List.of(
            new TableChange.Rows(id, List.of(file), Map.of(), List.of(), false),
            new TableChange.Rows(
                id, List.of(), Map.of(file, Positions.range(0, 10)), List.of(file), false),
            new TableChange.Altered(id),
            new TableChange.Reset(id));
    assertThat(ledger.catalog.changes(NAME, start, start + 4)).contains(expected);
    assertThat(ledger.connect().changes(NAME, start, start + 4)).contains(expected);
    ledger.pass(60);
    ledger.cleanUp();
    assertThat(ledger.connect().changes(NAME, start, start + 4)).isEmpty();
  }

  @Test
  void aColumnIdIsNeverUsedAgain() {
    ledger.append();
    Layout wider = LAYOUT.plusColumn(Field.of("b", ScalarType.STRING));
    ledger.update(t -> t.setLayout(id, wider));
    ledger.update(t -> t.setLayout(id, LAYOUT));
    assertConflict(t -> t.setLayout(id, wider));
    assertThat(ledger.table().layout().plusColumn(Field.of("b", ScalarType.BOOL)).columns())
        .extracting(TableColumn::id)
        .containsExactly(0, 2);
  }

  @Test
  void filesFitAfterAColumnIsAddedButNotAfterATypeOrKeyChanges() {
    List<DataFile> files = List.of(ledger.write());
    ledger.update(t -> t.setLayout(id, LAYOUT.plusColumn(Field.of("b", ScalarType.STRING))));
    assertConflict(t -> t.append(id, LAYOUT.withPrimaryKey(List.of(0)), files));
    Layout other = LAYOUT.withColumns(List.of(new TableColumn(0, Field.of("a", ScalarType.DATE))));
    assertConflict(t -> t.append(id, other, files));
    ledger.update(t -> t.append(id, LAYOUT, files));
    assertThat(ledger.table().files()).isEqualTo(files);
  }

  @Test
  void aSenderThatWasTakenOverCommitsNothing() {
    SenderPosition second = new SenderPosition(2, "b", false);
    ledger.update(t -> t.setPosition("pg", second));
    Consumer<Transaction> late =
        t -> {
          t.append(id, List.of(ledger.write()));
          t.setPosition("pg", new SenderPosition(1, "a", false));
        };
    assertThatThrownBy(() -> ledger.update(late)).hasMessageContaining("epoch 2 has taken over");
    assertThat(ledger.dataset().positions()).isEqualTo(Map.of("pg", second));
    assertThat(ledger.table().files()).isEmpty();
  }

  @Test
  void tablesTakeTheDatasetsDefaultsAndAnExpiredOneFreesItsName() {
    ledger.update(
        t -> {
          t.setDatasetMetadata(
              Metadata.NONE
                  .with(Option.DEFAULT_TABLE_EXPIRATION_MILLIS, 5000L)
                  .with(Option.DEFAULT_PARTITION_EXPIRATION_MILLIS, 7L));
          t.createTable("brief", LAYOUT, Metadata.NONE);
          Partitioning daily =
              new Partitioning.ByTime(Partitioning.INGESTION_TIME, Partitioning.Unit.DAY);
          assertThat(
                  t.createTable("daily", LAYOUT.withPartitioning(daily), Metadata.NONE)
                      .metadata()
                      .options())
              .isEqualTo(Map.of(Option.PARTITION_EXPIRATION_MILLIS, 7L));
        });
    ledger.pass(4);
    assertThat(ledger.dataset().find("brief")).isPresent();
    ledger.pass(1);
    assertThat(ledger.dataset().find("brief")).isEmpty();
    ledger.update(t -> t.createTable("brief", LAYOUT, Metadata.NONE));
    assertThat(ledger.dataset().find("brief")).isPresent();
    assertThatThrownBy(
            () ->
                ledger.update(
                    t -> t.setDatasetMetadata(Metadata.NONE.with(Option.RETENTION_SECONDS, -1L))))
        .hasMessage("retention_seconds must be from 0 to 604800, but is -1");
  }

  @Test
  void everyMomentOfTheWindowCanBeReadWithTablesSinceDropped() {
    Instant start = ledger.now;
    ledger.update(t -> t.setDatasetMetadata(Metadata.NONE));
    List<DataFile> files = new ArrayList<>();
    for (int second = 0; second < 220; second++) {
      files.add(ledger.append());
      ledger.pass(1);
    }
    ledger.update(t -> t.drop("t"));
    for (int second : List.of(0, 95, 96, 97, 196, 219)) {
      Entity.Table then =
          ledger
              .connect()
              .dataset(NAME, start.plusSeconds(second))
              .orElseThrow()
              .tables()
              .getFirst();
      assertThat(then.files()).isEqualTo(files.subList(0, second + 1));
      assertThat(then.times())
          .isEqualTo(new Times(start.toEpochMilli(), start.plusSeconds(second).toEpochMilli()));
    }
    assertThat(ledger.catalog.dataset(NAME, start.minusMillis(1))).isEmpty();
    assertThat(ledger.catalog.dataset(NAME, ledger.now).orElseThrow().tables()).isEmpty();
    assertThatThrownBy(() -> ledger.catalog.dataset(NAME, ledger.now.plusSeconds(1)))
        .hasMessageContaining("in the future");
    ledger.pass(3400);
    assertThatThrownBy(() -> ledger.catalog.dataset(NAME, start))
        .hasMessageContaining("retention window is 3600 seconds");
  }

  @Test
  void aTimeJustBeforeACommitInTheSameMillisecondDoesNotSeeIt() {
    Instant before = ledger.now.plusNanos(100_000);
    ledger.now = before.plusNanos(100_000);
    ledger.update(t -> t.drop("t"));
    assertThat(ledger.catalog.dataset(NAME, before).orElseThrow().find("t")).isPresent();
  }

  @Test
  void aLongerWindowDoesNotBringBackWhatWasCleanedUp() {
    ledger.append();
    Instant then = ledger.now;
    ledger.pass(1);
    ledger.replace();
    ledger.pass(60);
    ledger.cleanUp();
    ledger.update(t -> t.setDatasetMetadata(Metadata.NONE));
    assertThatThrownBy(() -> ledger.catalog.dataset(NAME, then)).hasMessageContaining("cleaned up");
  }

  @Test
  void listsDatasetsByTheirExactNames() {
    for (DatasetName name :
        List.of(
            new DatasetName("local", "Ledger"),
            new DatasetName("a.b:c", "x"),
            new DatasetName("gone", "x"))) {
      ledger.catalog.update(
          name,
          t -> {
            t.createDataset(Metadata.NONE);
            if (name.project().equals("gone")) {
              t.dropDataset(false);
            }
            return null;
          });
    }
    assertThat(ledger.connect().projects()).containsExactly("a.b:c", "local");
    assertThat(ledger.connect().datasets("local"))
        .extracting(it -> it.name().dataset())
        .containsExactly("Ledger", "ledger");
  }

  private void assertConflict(Consumer<Transaction> work) {
    assertThatThrownBy(() -> ledger.update(work)).isInstanceOf(Conflict.class);
  }
}
