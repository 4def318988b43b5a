package dev.freshet.storage.upkeep;

import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.STRING;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.storage.blob.MemoryStore;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Transaction;
import dev.freshet.storage.segment.Segment;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.segment.TableWriter;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.HiddenColumns;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.Positions;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.type.Bytes;
import dev.freshet.storage.vector.Batch;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// One keyed table in a store in memory, with a clock that moves only when told.
final class Shop {
  static final DatasetName DATASET = new DatasetName("local", "shop");
  static final Sizes SMALL = new Sizes(2048, 128, 16, 8);
  static final Layout BY_DAY =
      new Layout(
          List.of(
              new TableColumn(0, Field.of("id", INT64)),
              new TableColumn(1, Field.of("day", INT64)),
              new TableColumn(2, Field.of("note", STRING))),
          new Partitioning.ByRange(1, 0, 1000, 1),
          List.of(),
          List.of(0),
          0);

  private static final List<TableColumn> HIDDEN =
      List.of(HiddenColumns.SEQUENCE, HiddenColumns.TOMBSTONE_TIME);
  private static final List<TableColumn> COLUMNS =
      Stream.concat(BY_DAY.columns().stream(), HIDDEN.stream()).toList();

  final MemoryStore store = new MemoryStore();
  Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
  final Catalog catalog = connect();
  final Segments segments = new Segments(store);
  final Upkeep upkeep = new Upkeep(catalog, segments, SMALL);

  Shop() {
    this(BY_DAY, Metadata.NONE);
  }

  Shop(Layout layout, Metadata table) {
    update(
        transaction -> {
          transaction.createDataset(Metadata.NONE);
          transaction.createTable("orders", layout, table);
        });
  }

  /// The catalog of another process.
  Catalog connect() {
    return new Catalog(store, () -> now, Runnable::run);
  }

  void pass(Duration time) {
    now = now.plus(time);
  }

  void update(Consumer<Transaction> work) {
    catalog.update(
        DATASET,
        transaction -> {
          work.accept(transaction);
          return null;
        });
  }

  Entity.Table table() {
    return (Entity.Table) catalog.dataset(DATASET).orElseThrow().find("orders").orElseThrow();
  }

  static List<Object> order(long id, long day, long sequence) {
    return Arrays.asList(id, day, "note " + sequence, sequence(sequence), null);
  }

  List<Object> tombstone(long id, long sequence) {
    return Arrays.asList(id, null, null, sequence(sequence), now);
  }

  /// Commits rows or tombstones, each in place of whatever had its key.
  void change(List<List<Object>> rows) {
    Entity.Table table = table();
    Set<Object> keys = rows.stream().map(List::getFirst).collect(Collectors.toSet());
    Map<DataFile, Positions> replaced = new HashMap<>();
    for (DataFile file : table.files()) {
      int[] live = live(table, file);
      Batch ids = segments.open(file).read(COLUMNS.subList(0, 1), live, live.length);
      IntStream hits =
          IntStream.range(0, live.length).filter(i -> keys.contains(ids.column(0).get(i)));
      replaced.put(file, Positions.of(hits.map(i -> live[i]).toArray()));
    }
    TableWriter writer = new TableWriter(store, DATASET, table.layout(), HIDDEN);
    writer.append(Batch.of(COLUMNS.stream().map(TableColumn::type).toList(), rows));
    List<DataFile> files = writer.finish();
    update(
        transaction -> {
          transaction.append(table.id(), table.layout(), files);
          transaction.delete(table.id(), replaced);
        });
  }

  /// Rows and tombstones by key, read with nothing cached. A key that is there twice is an error.
  Map<Object, List<Object>> rows(Entity.Table table) {
    return read(table, COLUMNS).stream().collect(Collectors.toMap(List::getFirst, row -> row));
  }

  List<List<Object>> read(Entity.Table table, List<TableColumn> columns) {
    Segments cold = new Segments(store);
    List<List<Object>> rows = new ArrayList<>();
    for (DataFile file : table.files()) {
      int[] live = live(table, file);
      Batch batch = cold.open(file).read(columns, live, live.length);
      IntStream.range(0, live.length).mapToObj(batch::row).forEach(rows::add);
    }
    return rows;
  }

  /// The rows, dead or alive, of each split that a scan of a partition would read.
  List<Integer> splits(String partition) {
    Entity.Table table = table();
    List<Integer> splits = new ArrayList<>();
    for (DataFile file : table.files()) {
      Segment segment = segments.open(file);
      for (int range = 0; range < segment.rangeCount(); range++) {
        int dead = table.deleted(file).count(segment.firstRow(range), segment.firstRow(range + 1));
        if (segment.partition(range).equals(partition) && dead < segment.rows(range)) {
          splits.add(segment.rows(range));
        }
      }
    }
    return splits;
  }

  /// Compacts until nothing is due.
  void settle() {
    for (int rounds = 0; upkeep.compact(DATASET); rounds++) {
      if (rounds == 100) {
        throw new AssertionError("Compaction does not come to rest");
      }
    }
  }

  private static int[] live(Entity.Table table, DataFile file) {
    return Positions.range(0, (int) file.rows()).minus(table.deleted(file)).toArray();
  }

  private static Object sequence(long number) {
    return new Bytes(Long.toString(number).getBytes(UTF_8));
  }
}
