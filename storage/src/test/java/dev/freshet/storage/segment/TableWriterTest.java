package dev.freshet.storage.segment;

import static dev.freshet.storage.type.ScalarType.BOOL;
import static dev.freshet.storage.type.ScalarType.DATE;
import static dev.freshet.storage.type.ScalarType.DATETIME;
import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.STRING;
import static dev.freshet.storage.type.ScalarType.TIMESTAMP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.blob.DirectoryStore;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.HiddenColumns;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.RowAddress;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.ConstantVector;
import dev.freshet.storage.vector.Vector;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableWriterTest {
  private BlobStore store;
  private Segments segments;

  @BeforeEach
  void openStore(@TempDir Path directory) {
    store = new DirectoryStore(directory);
    segments = new Segments(store);
  }

  @Test
  void noRowsMakeNoFile() {
    assertThat(Tables.write(store, Tables.plain(INT64), List.of())).isEmpty();
    Layout sorted = new Layout(Tables.columns(INT64), range(0, 9, 3), List.of(10));
    assertThat(Tables.write(store, sorted, List.of())).isEmpty();
    assertThat(store.list("")).isEmpty();
  }

  @Test
  void rowsFillRowGroupsAndKeepTheirOrderWhereSortingDoesNotPay() {
    Random random = new Random(1);
    List<List<Object>> rows =
        LongStream.range(0, 70_000).mapToObj(id -> Tables.row(id, random.nextBoolean())).toList();
    Layout layout = Tables.plain(INT64, BOOL);
    Segment segment = write(layout, rows);
    assertThat(List.of(segment.rows(0), segment.rows(1))).containsExactly(65_536, 4_464);
    assertThat(segment.partition(1)).isEmpty();
    assertThat(Tables.read(segment, layout.columns())).isEqualTo(rows);
  }

  @Test
  void reorderingShrinksRowGroupsAndKeepsRowsWhole() {
    Random random = new Random(2);
    List<List<Object>> rows = new ArrayList<>();
    for (int i = 0; i < 20_000; i++) {
      long shop = random.nextInt(16);
      String city = shop == 3 ? null : "city " + shop / 2;
      rows.add(Tables.row((long) random.nextInt(5000), shop, city, List.of(shop, shop)));
    }
    Layout layout = Tables.plain(INT64, INT64, STRING, new ArrayType(INT64));
    Segment segment = write(layout, rows);
    assertThat(segment.reader(0, layout.columns().get(1)).bytes(20_000)).isLessThan(200);
    assertThat(counts(Tables.read(segment, layout.columns()))).isEqualTo(counts(rows));
  }

  @Test
  void sortsByPartitionAndThenByClustering() {
    Layout layout = new Layout(Tables.columns(INT64, STRING), range(0, 100, 10), List.of(11));
    Segment segment =
        write(
            layout,
            List.of(
                Tables.row(15L, "b"),
                Tables.row(100L, "x"),
                Tables.row(19L, "a"),
                Tables.row(null, "n"),
                Tables.row(-1L, "w"),
                Tables.row(10L, null),
                Tables.row(0L, "z")));
    assertThat(segment.partitioning()).isEqualTo(layout.partitioning());
    assertThat(IntStream.range(0, segment.rangeCount()).mapToObj(segment::partition))
        .containsExactly("__NULL__", "0", "10", "__UNPARTITIONED__");
    assertThat(Tables.read(segment, 2, layout.columns()))
        .containsExactly(Tables.row(10L, null), Tables.row(19L, "a"), Tables.row(15L, "b"));
    assertThat(Tables.read(segment, 3, layout.columns()))
        .containsExactly(Tables.row(-1L, "w"), Tables.row(100L, "x"));
  }

  @Test
  void smallPartitionsShareARowGroupAndKeepTheirOwnStatistics() {
    Layout layout = new Layout(Tables.columns(INT64), range(0, 40, 10), List.of());
    List<List<Object>> rows = new ArrayList<>(Collections.nCopies(5000, Tables.row(25L)));
    LongStream.of(13, 2, 31, 17).forEach(value -> rows.add(Tables.row(value)));
    Segment segment = write(layout, rows);
    assertThat(IntStream.range(0, 4).mapToObj(segment::startsRowGroup))
        .containsExactly(true, false, true, true);
    ColumnStatistics statistics = segment.statistics(layout.columns().getFirst());
    assertThat(Tables.boxed(statistics.min())).containsExactly(2L, 13L, 25L, 31L);
    assertThat(Tables.boxed(statistics.max())).containsExactly(2L, 17L, 25L, 31L);
    assertThat(statistics.logicalBytes()).containsExactly(8, 16, 40_000, 8);
    assertThat(Tables.boxed(segment.read(layout.columns(), new int[] {2, 3, 5003}, 3).column(0)))
        .containsExactly(17L, 25L, 31L);
  }

  @ParameterizedTest
  @CsvSource({"true, true", "true, false", "false, true", "false, false"})
  void everyRowAndTombstoneIsWhereItsAddressSays(boolean partitioned, boolean clustered) {
    Field required = new Field("shop", INT64, true, 0, 0, List.of(), null);
    List<TableColumn> columns = new ArrayList<>(Tables.columns(INT64, INT64));
    columns.add(new TableColumn(12, required));
    Layout layout =
        new Layout(
            columns, partitioned ? range(0, 50, 1) : null, clustered ? List.of(11) : List.of());
    List<TableColumn> hidden = List.of(HiddenColumns.TOMBSTONE_TIME);
    TableWriter writer = new TableWriter(store, Tables.DATASET, layout, hidden).trackRows();
    Random random = new Random(3);
    List<List<Object>> rows = new ArrayList<>();
    for (int i = 0; i < 12_000; i++) {
      long key = random.nextInt(200);
      long shop = random.nextInt(8) * 1_000_003L + random.nextInt(2);
      rows.add(
          i % 10 == 0
              ? Tables.row(key, null, null, Instant.ofEpochSecond(i))
              : Tables.row(key, (long) random.nextInt(8), shop, null));
    }
    List<Type> types = List.of(INT64, INT64, INT64, TIMESTAMP);
    writer.append(Batch.of(types, rows.subList(0, 2000)));
    writer.flush();
    writer.append(Batch.of(types, rows.subList(2000, 12_000)));
    List<DataFile> files = writer.finish();

    assertThat(files).extracting(DataFile::rows).containsExactly(2000L, 10_000L);
    assertThat(files).extracting(DataFile::tombstones).containsExactly(200L, 1000L);
    columns.addAll(segments.open(files.getFirst()).hiddenColumns());
    assertThat(Tables.read(segments.open(files.getLast()), columns)).hasSize(9000);
    List<Batch> stored =
        files.stream().map(it -> segments.open(it).read(columns, 0, (int) it.rows())).toList();
    assertThat(
            LongStream.of(writer.addresses())
                .mapToObj(it -> stored.get(RowAddress.file(it)).row(RowAddress.position(it))))
        .isEqualTo(rows);
  }

  @Test
  void ingestionTimeIsTheStartOfItsPartition() {
    List<TableColumn> time = List.of(HiddenColumns.INGESTION_TIME);
    Partitioning monthly = new Partitioning.ByTime(time.getFirst().id(), Partitioning.Unit.MONTH);
    Layout layout = new Layout(Tables.columns(INT64), monthly, List.of());
    TableWriter writer = new TableWriter(store, Tables.DATASET, layout, time);
    Instant given = Instant.parse("2024-02-29T12:00:00Z");
    writer.append(Batch.of(List.of(INT64, TIMESTAMP), List.of(Tables.row(1L, given))));
    Segment segment = segments.open(writer.finish().getFirst());
    assertThat(segment.partition(0)).isEqualTo("202402");
    assertThat(segment.read(time, 0, 1).row(0))
        .containsExactly(Instant.parse("2024-02-01T00:00:00Z"));

    Instant stamped =
        (Instant) write(layout, List.of(Tables.row(1L))).read(time, 0, 1).row(0).get(0);
    assertThat(stamped).isBetween(Instant.now().minus(Duration.ofDays(32)), Instant.now());
  }

  @Test
  void clusteringSortsAcrossRowGroups() {
    Layout layout = new Layout(Tables.columns(INT64), null, List.of(10));
    Segment segment =
        write(layout, LongStream.range(0, 70_000).mapToObj(i -> Tables.row(69_999 - i)).toList());
    ColumnStatistics statistics = segment.statistics(layout.columns().getFirst());
    assertThat(Tables.boxed(statistics.min())).containsExactly(0L, 35_000L);
    assertThat(Tables.boxed(statistics.max())).containsExactly(34_999L, 69_999L);
  }

  @ParameterizedTest
  @CsvSource({
    "HOUR, 2024-02-29T23:59:59.999999, 2024022923",
    "HOUR, 1969-12-31T23:59:59.999999, 1969123123",
    "DAY, 1969-12-31T00:00:00, 19691231",
    "DAY, 1960-01-01T00:00:00, 19600101",
    "DAY, 1959-12-31T23:59:59.999999, __UNPARTITIONED__",
    "MONTH, 2024-02-29T12:00:00, 202402",
    "YEAR, 2159-12-31T23:59:59.999999, 2159",
    "YEAR, 2160-01-01T00:00:00, __UNPARTITIONED__"
  })
  void namesTimePartitions(Partitioning.Unit unit, LocalDateTime time, String id) {
    Partitioning partitioning = new Partitioning.ByTime(10, unit);
    assertThat(partitionOf(partitioning, DATETIME, time)).isEqualTo(id);
    assertThat(partitionOf(partitioning, TIMESTAMP, time.toInstant(ZoneOffset.UTC))).isEqualTo(id);
    if (unit != Partitioning.Unit.HOUR) {
      assertThat(partitionOf(partitioning, DATE, time.toLocalDate())).isEqualTo(id);
    }
  }

  @Test
  void namesRangePartitionsWithoutOverflow() {
    assertThat(partitionOf(range(-25, 25, 10), INT64, -6L)).isEqualTo("-15");
    Partitioning widest = range(Long.MIN_VALUE, Long.MAX_VALUE, 1L << 62);
    assertThat(partitionOf(widest, INT64, Long.MIN_VALUE)).isEqualTo("-9223372036854775808");
    assertThat(partitionOf(widest, INT64, Long.MAX_VALUE - 1)).isEqualTo("4611686018427387904");
    assertThat(partitionOf(widest, INT64, Long.MAX_VALUE)).isEqualTo("__UNPARTITIONED__");
  }

  @Test
  void bufferStaysBoundedAndLosesNothing() {
    Layout layout = new Layout(Tables.columns(INT64, STRING), range(0, 2, 1), List.of());
    TableWriter writer = new TableWriter(store, Tables.DATASET, layout);
    Vector text = ConstantVector.of(STRING, "x".repeat(100_000), 50);
    for (long i = 0; i < 20; i++) {
      writer.append(new Batch(50, List.of(ConstantVector.of(INT64, i % 2, 50), text)));
      assertThat(writer.retainedBytes()).isLessThan(65 << 20);
    }
    DataFile file = writer.finish().getFirst();
    assertThat(file.rows()).isEqualTo(1000);
    assertThat(segments.open(file).rangeCount()).isGreaterThan(2);
  }

  @Test
  void manyRangesRollOverToAnotherFile() {
    Type[] types = Collections.nCopies(40, INT64).toArray(Type[]::new);
    Layout layout = new Layout(Tables.columns(types), range(0, 1100, 1), List.of());
    List<List<Object>> rows =
        LongStream.range(0, 1100).mapToObj(i -> Collections.<Object>nCopies(40, i)).toList();
    List<DataFile> files = Tables.write(store, layout, rows);
    assertThat(files).hasSize(2);
    assertThat(
            files.stream().flatMap(f -> Tables.read(segments.open(f), layout.columns()).stream()))
        .isEqualTo(rows);
  }

  @Test
  void abortLeavesNothingUnlessTheFilesWereHandedOver() {
    Batch rows = new Batch(70_000, List.of(ConstantVector.of(INT64, 1L, 70_000)));
    TableWriter aborted = new TableWriter(store, Tables.DATASET, Tables.plain(INT64));
    aborted.append(rows);
    aborted.abort();
    assertThat(store.list("")).isEmpty();

    TableWriter finished = new TableWriter(store, Tables.DATASET, Tables.plain(INT64));
    finished.append(rows);
    String key = finished.finish().getFirst().key();
    finished.abort();
    assertThat(store.list("")).containsExactly(key);
  }

  @Test
  void enforcesTheColumnsLimits() {
    Field required = new Field("id", INT64, true, 0, 0, List.of(), null);
    Layout layout = new Layout(List.of(new TableColumn(1, required)), null, List.of());
    assertThatThrownBy(() -> write(layout, List.of(Tables.row((Object) null))))
        .hasMessage("Required field id cannot be null");
  }

  private static Partitioning range(long start, long end, long interval) {
    return new Partitioning.ByRange(10, start, end, interval);
  }

  private String partitionOf(Partitioning partitioning, Type type, Object value) {
    Layout layout = new Layout(Tables.columns(type), partitioning, List.of());
    return write(layout, List.of(Tables.row(value))).partition(0);
  }

  private Segment write(Layout layout, List<List<Object>> rows) {
    List<DataFile> files = Tables.write(store, layout, rows);
    assertThat(files).hasSize(1);
    return segments.open(files.getFirst());
  }

  private static Map<List<Object>, Long> counts(List<List<Object>> rows) {
    return rows.stream().collect(Collectors.groupingBy(row -> row, Collectors.counting()));
  }
}
