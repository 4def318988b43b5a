package dev.freshet.storage.change;

import static dev.freshet.storage.change.ChangeType.DELETE;
import static dev.freshet.storage.change.ChangeType.INSERT;
import static dev.freshet.storage.change.ChangeType.UPSERT;
import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.STRING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.storage.blob.DirectoryStore;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.key.Sequences;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Positions;
import dev.freshet.storage.vector.Batch;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// What only a group of requests, or a second owner, can show. `ChangeModelTest` has the rules.
class DatasetWriterTest {
  private static final DatasetName NAME = new DatasetName("p", "d");
  private static final Outcome COMMITTED = new Outcome.Committed(false);
  private static final Layout LAYOUT =
      new Layout(List.of(), null, List.of())
          .plusColumn(Field.of("id", INT64))
          .plusColumn(Field.of("v", STRING))
          .withPrimaryKey(List.of(0));

  @TempDir Path folder;
  private Segments segments;
  private Catalog catalog;
  private DatasetWriter writer;
  private DatasetWriter rival;

  /// Run one at each reading of the clock, which a commit does after it has read the log.
  private final Deque<Runnable> onClock = new ArrayDeque<>();

  @BeforeEach
  void open() {
    segments = new Segments(new DirectoryStore(folder.resolve("store")));
    catalog = new Catalog(segments.store(), this::now, Runnable::run);
    catalog.update(
        NAME,
        transaction -> {
          transaction.createDataset(Metadata.NONE);
          return transaction.createTable("t", LAYOUT, Metadata.NONE);
        });
    writer = new DatasetWriter(catalog, segments, NAME, folder, new WriteCounters());
    rival =
        new DatasetWriter(
            new Catalog(segments.store()), segments, NAME, folder, new WriteCounters());
  }

  private Instant now() {
    if (!onClock.isEmpty()) {
      onClock.remove().run();
    }
    return Instant.now();
  }

  @AfterEach
  void close() {
    writer.close();
    rival.close();
    segments.store().close();
  }

  @Test
  void aRefusedRequestLeavesNoTraceForTheRestOfItsGroup() {
    List<Outcome> outcomes =
        writer.commit(
            List.of(
                request(row(UPSERT, 1, "kept", null)),
                request(row(UPSERT, 2, "lost", null), row(DELETE, 1, null, null), unchanged(9)),
                request(unchanged(2)),
                request(unchanged(1)),
                request(new TableWrite.Truncate("absent"))));

    String cause = "The change leaves columns unchanged, but the table has no row with its key";
    assertThat(outcomes)
        .containsExactly(
            COMMITTED,
            new Outcome.Refused(List.of(new BadRow(2, 0, "", cause))),
            new Outcome.Refused(List.of(new BadRow(0, 0, "", cause))),
            COMMITTED,
            new Outcome.Failed(Reason.NOT_FOUND, "Not found: Table p:d.absent"));
    assertThat(rows()).containsExactly("[1, kept]");
  }

  @Test
  void aRequestAndItsRetryInOneGroupCountOnce() {
    long epoch = Senders.claim(catalog, NAME, "s").epoch();
    ChangeRequest first = advancing(epoch, "", "a", row(INSERT, 1, "x", null));
    ChangeRequest second = advancing(epoch, "a", "b", row(INSERT, 2, "y", null));

    assertThat(writer.commit(List.of(first, first, second, first)))
        .containsExactly(
            COMMITTED, new Outcome.Committed(true), COMMITTED, new Outcome.OutOfStep("b"));
    assertThat(rows()).containsExactly("[1, x]", "[2, y]");
  }

  @Test
  void anOwnerThatLosesARaceDecidesAgain() {
    writer.commit(List.of(request(row(UPSERT, 1, "first", "1"), row(UPSERT, 2, "first", "1"))));
    loseTo(
        request(
            row(DELETE, 1, null, "5"), row(UPSERT, 2, "rival", "2"), row(UPSERT, 3, "rival", "1")));

    writer.commit(
        List.of(request(row(UPSERT, 1, "stale", "4"), unchanged(2), row(UPSERT, 3, "last", "2"))));

    assertThat(rows()).containsExactly("[2, rival]", "[3, last]");
    assertThat(segments.store().list("")).filteredOn(key -> key.endsWith(".seg")).hasSize(3);
  }

  @Test
  void aRequestThatAnotherOwnerCommitsFirstIsNotAppliedAgain() {
    long epoch = Senders.claim(catalog, NAME, "s").epoch();
    ChangeRequest request = advancing(epoch, "", "a", row(INSERT, 1, "x", null));
    loseTo(request);

    assertThat(writer.commit(List.of(request))).containsExactly(new Outcome.Committed(true));
    assertThat(rows()).containsExactly("[1, x]");
  }

  @Test
  void aFileThatComesBackFromThePastBringsItsRows() {
    writer.commit(List.of(request(row(UPSERT, 1, "old", "1"), row(UPSERT, 2, "old", "1"))));
    Entity.Table past = table();
    long version = catalog.dataset(NAME).orElseThrow().version();
    writer.commit(List.of(request(row(UPSERT, 1, "new", "9"))));
    writer.commit(List.of(request(row(UPSERT, 3, "new", "9"))));
    catalog.update(
        NAME,
        transaction -> {
          transaction.truncate(past.id());
          transaction.share(past.id(), past, version);
          return null;
        });

    writer.commit(List.of(request(row(UPSERT, 1, "newest", "2"))));

    assertThat(rows()).containsExactly("[1, newest]", "[2, old]");
  }

  /// Has the rival commit between the next commit's reading of the log and its entry.
  private void loseTo(ChangeRequest request) {
    onClock.add(() -> {});
    onClock.add(() -> assertThat(rival.commit(List.of(request))).containsExactly(COMMITTED));
  }

  private Entity.Table table() {
    return TableWrite.target(catalog.dataset(NAME).orElseThrow(), "t");
  }

  private List<String> rows() {
    List<String> rows = new ArrayList<>();
    for (DataFile file : table().files()) {
      int[] live =
          Positions.range(0, (int) (file.rows() - file.tombstones()))
              .minus(table().deleted(file))
              .toArray();
      Batch batch = segments.open(file).read(LAYOUT.columns(), live, live.length);
      for (int row = 0; row < batch.size(); row++) {
        rows.add(batch.row(row).toString());
      }
    }
    return rows.stream().sorted().toList();
  }

  private static ChangeRequest request(TableWrite... writes) {
    return new ChangeRequest(NAME, List.of(writes), null);
  }

  private static ChangeRequest advancing(long epoch, String from, String to, TableWrite write) {
    return new ChangeRequest(
        NAME, List.of(write), new ChangeRequest.Advance("s", epoch, from, to, false));
  }

  private static TableWrite row(ChangeType type, long id, String value, String sequence) {
    return row(type, id, value, sequence, new BitSet());
  }

  private static TableWrite unchanged(long id) {
    return row(UPSERT, id, null, null, BitSet.valueOf(new long[] {0b10}));
  }

  private static TableWrite row(
      ChangeType type, long id, String value, String sequence, BitSet unchanged) {
    var marks = new Marks.Builder();
    marks.add(type, sequence == null ? null : Sequences.parse(sequence), unchanged, null);
    Batch values = Batch.of(List.of(INT64, STRING), List.of(Arrays.asList(id, value)));
    return new TableWrite.Rows("t", LAYOUT, values, marks.build(), null);
  }
}
