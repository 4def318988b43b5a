package dev.freshet.server.result;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.server.access.User;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.blob.DirectoryStore;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.TableName;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.Batch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoredResultsTest {
  /// Only a result can have a column with this prefix.
  private static final List<Field> FIELDS = List.of(Field.of("_TABLE_n", ScalarType.INT64));

  @TempDir Path directory;
  private Instant now = Instant.now();
  private BlobStore store;
  private Catalog catalog;
  private ResultPacks packs;
  private StoredResults results;

  @BeforeEach
  void open() {
    store = new DirectoryStore(directory);
    catalog = new Catalog(store, () -> now, Runnable::run);
    packs = new ResultPacks(store, () -> now);
    results = new StoredResults(catalog, new Segments(store), packs, () -> {}, () -> now);
  }

  @Test
  void aSmallResultIsReadyBeforeTheStoreIsTouchedAndOtherGatewaysCanAskForIt() {
    TableName name = write(10);
    assertThat(store.list("")).isEmpty();

    var elsewhere = new ResultPacks(store, () -> now);
    var other = new StoredResults(catalog, new Segments(store), elsewhere, packs::flush, () -> now);
    assertThat(values(other.read(name, null, 7, 2))).containsExactly(valueAt(7), valueAt(8));
  }

  @Test
  void aLargeResultKeepsItsOrder() {
    TableName name = write(100_000);

    assertThat(store.list("jobs/")).isEmpty();
    assertThat(values(results.read(name, null, 0, Long.MAX_VALUE)))
        .isEqualTo(IntStream.range(0, 100_000).mapToObj(StoredResultsTest::valueAt).toList());
  }

  @Test
  void resultsThatCannotWaitInMemoryAreWrittenAtOnce() {
    List<TableName> names = Stream.generate(() -> write(50_000)).limit(12).toList();

    assertThat(catalog.dataset(names.getLast().dataset()).orElseThrow().entities())
        .extracting(Entity::name)
        .contains(names.getLast())
        .doesNotContain(names.getFirst());
  }

  @Test
  void resultsExpire() {
    List<TableName> names = List.of(write(1), write(100_000));
    results.materialize(names.getFirst());
    packs.flush();
    now = now.plus(StoredResults.LIFETIME).plusSeconds(1);
    packs.flush();

    assertThat(store.list("jobs/")).isEmpty();
    for (TableName name : names) {
      assertThatThrownBy(() -> results.read(name, null, 0, 1)).hasMessageContaining("has expired");
    }
  }

  /// The fixture's bytes never change, and neither may the values expected here.
  @Test
  void aPackOfVersionOneIsRead() throws IOException {
    String pack = "anon1798220620346_fe80f721fdb94391a1923f1e9fbc8b99";
    byte[] file = Files.readAllBytes(Path.of("src/test/resources/result-v1.rows"));
    store.createIfAbsent("jobs/results/" + pack + "." + file.length + ".rows", file);
    now = Instant.ofEpochMilli(ResultNames.millis(pack));

    TableName name = new DatasetName("local", StoredResults.DATASET).table(pack + "_0");
    StoredResults.Page page = results.read(name, null, 0, 9);
    assertThat(page.totalRows()).isEqualTo(1);
    assertThat(
            IntStream.range(0, page.fields().size())
                .mapToObj(
                    i ->
                        page.fields().get(i).name()
                            + " "
                            + page.fields().get(i).type()
                            + " "
                            + page.rows().getFirst().column(i).get(0)))
        .containsExactly(
            "a INT64 1",
            "b FLOAT64 NaN",
            "c NUMERIC 1.5",
            "d BIGNUMERIC 2.5",
            "e BOOL true",
            "f STRING é",
            "g BYTES 61",
            "h DATE 2026-01-31",
            "i TIME 01:02:03.500",
            "j DATETIME 2026-01-31T01:02:03",
            "k TIMESTAMP 2026-01-31T01:02:03.000004Z",
            "l INTERVAL 0-0 1 0:0:0",
            "m JSON null",
            "n JSON null",
            "o ARRAY<STRUCT<x INT64, _field_2 STRING>> [[1, y]]",
            "p JSON {\"a\":1.5}",
            "q FLOAT64 -0.0");
    assertThat(page.rows().getFirst().column(12).isNull(0)).as("JSON's own null").isFalse();
    assertThat(page.rows().getFirst().column(13).isNull(0)).isTrue();
  }

  private TableName write(int rows) {
    try (ResultWriter writer = results.writer(User.ANONYMOUS, "p", FIELDS)) {
      for (int from = 0; from < rows; from += Batch.ROWS) {
        writer.append(
            Batch.of(
                List.of(ScalarType.INT64),
                IntStream.range(from, Math.min(rows, from + Batch.ROWS))
                    .mapToObj(row -> List.of(valueAt(row)))
                    .toList()));
      }
      return writer.finish();
    }
  }

  /// So few values that a writer would gain by sorting them.
  private static Object valueAt(int row) {
    return row % 3L;
  }

  private static List<Object> values(StoredResults.Page page) {
    return page.rows().stream()
        .flatMap(batch -> IntStream.range(0, batch.size()).mapToObj(batch.column(0)::get))
        .toList();
  }
}
