package dev.freshet.shard.owner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.storage.blob.DirectoryStore;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.change.ChangeRequest;
import dev.freshet.storage.change.ChangeType;
import dev.freshet.storage.change.DatasetWriter;
import dev.freshet.storage.change.Marks;
import dev.freshet.storage.change.Outcome;
import dev.freshet.storage.change.TableWrite;
import dev.freshet.storage.change.WriteCounters;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.Batch;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.DoubleSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The owner runs on the test's thread, so a request arrives "meanwhile" from within its callbacks.
class DatasetOwnerTest {
  private static final DatasetName NAME = new DatasetName("p", "d");
  private static final Layout LAYOUT =
      new Layout(List.of(), null, List.of()).plusColumn(Field.of("n", ScalarType.INT64));

  private final List<String> events = new ArrayList<>();
  private DoubleSupplier backlog = () -> 0;
  private Segments segments;
  private Catalog catalog;
  private DatasetOwner owner;

  @BeforeEach
  void open(@TempDir Path folder) {
    segments = new Segments(new DirectoryStore(folder));
    catalog = new Catalog(segments.store());
    catalog.update(
        NAME,
        transaction -> {
          transaction.createDataset(Metadata.NONE);
          return transaction.createTable("t", LAYOUT, Metadata.NONE);
        });
    var compaction =
        new DatasetOwner.Compaction(
            () -> backlog.getAsDouble(),
            () -> {
              events.add("paused");
              return () -> events.add("resumed");
            });
    var writer = new DatasetWriter(catalog, segments, NAME, folder, new WriteCounters());
    owner = new DatasetOwner(NAME, writer, compaction, () -> true, Runnable::run);
  }

  @AfterEach
  void close() {
    owner.close();
    segments.store().close();
  }

  @Test
  void sendersWaitWhileCompactionLagsAndThenShareOneFile() {
    backlog =
        () -> {
          events.add("asked at " + table().liveRows());
          send();
          return events.size() < 3 ? 1.5 : 0.9;
        };

    send();

    assertThat(String.join(", ", events))
        .isEqualTo(
            "asked at 0, asked at 0, asked at 0, committed, committed, committed, committed");
    assertThat(table().liveRows()).isEqualTo(4);
    assertThat(table().files()).hasSize(1);
  }

  @Test
  void aHoldThatIsNeverReleasedOnlyDelaysChanges() {
    owner.submit(new DatasetQueue.Hold(Duration.ofMillis(1), this::send, new CountDownLatch(1)));

    assertThat(events).containsExactly("paused", "resumed", "committed");
  }

  private void send() {
    var marks = new Marks.Builder();
    marks.add(ChangeType.INSERT, null, new BitSet(), null);
    Batch row = Batch.of(List.of(ScalarType.INT64), List.of(List.of(1L)));
    owner.submit(
        new ChangeRequest(
            NAME, List.of(new TableWrite.Rows("t", LAYOUT, row, marks.build(), null)), null),
        outcome ->
            events.add(outcome instanceof Outcome.Committed ? "committed" : outcome.toString()));
  }

  private Entity.Table table() {
    return TableWrite.target(catalog.dataset(NAME).orElseThrow(), "t");
  }
}
