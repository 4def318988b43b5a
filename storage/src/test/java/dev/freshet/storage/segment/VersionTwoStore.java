package dev.freshet.storage.segment;

import static dev.freshet.storage.segment.Tables.DATASET;
import static dev.freshet.storage.segment.Tables.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Cleaner;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.catalog.SenderPosition;
import dev.freshet.storage.catalog.Transaction;
import dev.freshet.storage.key.Sequences;
import dev.freshet.storage.table.ColumnRounding;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.HiddenColumns;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Option;
import dev.freshet.storage.table.Origin;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.Positions;
import dev.freshet.storage.table.Routine;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.table.Times;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.Bytes;
import dev.freshet.storage.type.Interval;
import dev.freshet.storage.type.JsonValue;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.Batch;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// A store with what segment 2 and log 2 added: how it is written, and what it must hold. Its log
/// is trimmed to a checkpoint, and the entries after that have each new kind of change.
final class VersionTwoStore {
  private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
  private static final Instant LATER = START.plusSeconds(120);
  private static final LocalDate DAY = LocalDate.of(2025, 6, 1);
  private static final SenderPosition POSITION = new SenderPosition(3, "BD/A0007310", true);
  private static final Metadata SHOP =
      Metadata.NONE.with(Option.RETENTION_SECONDS, 60L).with(Option.MAX_TIME_TRAVEL_HOURS, 48L);
  private static final Metadata SHOP_LATER =
      SHOP.with(Option.DEFAULT_TABLE_EXPIRATION_MILLIS, 1L << 45)
          .with(Option.DEFAULT_PARTITION_EXPIRATION_MILLIS, 1L << 44);
  private static final Metadata OPTIONS =
      Metadata.NONE
          .with(Option.EXPIRATION_MILLIS, 1L << 47)
          .with(Option.PARTITION_EXPIRATION_MILLIS, 1L << 43)
          .with(Option.REQUIRE_PARTITION_FILTER, 1L)
          .withMaxStaleness("0-0 0 0:15:0")
          .withExtra("{\"a\":1}");
  private static final Field AMOUNT =
      Field.of("amount", ScalarType.BIGNUMERIC)
          .withDefault("0")
          .withRounding(ColumnRounding.ROUND_HALF_EVEN);
  private static final Layout ORDERS =
      new Layout(
          List.of(
              new TableColumn(0, Field.of("id", ScalarType.INT64)),
              new TableColumn(1, Field.of("day", ScalarType.DATE)),
              new TableColumn(2, AMOUNT),
              new TableColumn(3, Field.of("notes", ScalarType.JSON)),
              new TableColumn(4, Field.of("wait", ScalarType.INTERVAL))),
          new Partitioning.ByTime(1, Partitioning.Unit.DAY),
          List.of(0),
          List.of(0),
          7);
  private static final Layout EVENTS =
      Tables.plain(ScalarType.INT64)
          .withPartitioning(
              new Partitioning.ByTime(Partitioning.INGESTION_TIME, Partitioning.Unit.DAY));
  private static final Layout WIDENED = EVENTS.withColumns(Tables.columns(ScalarType.FLOAT64));
  private static final List<TableColumn> OF_CHANGES =
      List.of(HiddenColumns.SEQUENCE, HiddenColumns.TOMBSTONE_TIME);
  private static final List<TableColumn> OF_EVENTS = List.of(HiddenColumns.INGESTION_TIME);

  private static final Origin ORIGIN =
      new Origin(Origin.Kind.SNAPSHOT, DATASET.table("orders"), START.toEpochMilli());
  private static final Entity.View TOTALS =
      new Entity.View(
              DATASET.table("totals"),
              "SELECT * FROM orders",
              List.of(AMOUNT),
              DATASET,
              Metadata.NONE
                  .with(Option.ENABLE_REFRESH, 0L)
                  .with(Option.REFRESH_INTERVAL_MILLIS, 60_000L)
                  .with(Option.ALLOW_NON_INCREMENTAL_DEFINITION, 1L),
              false)
          .withMaterialized(ORDERS);

  private VersionTwoStore() {}

  static void write(BlobStore store) {
    Catalog first = catalog(store, START);
    List<List<Object>> changes = new ArrayList<>(orders(1, 2, 3, 4));
    changes.add(tombstone());
    DataFile file = file(store, ORDERS, OF_CHANGES, changes);
    commit(
        first,
        t -> {
          t.createDataset(SHOP);
          String id = t.createTable("orders", ORDERS, OPTIONS).id();
          t.append(id, List.of(file));
          t.delete(id, Map.of(file, Positions.of(0)));
          t.setPosition("postgres", POSITION);
          t.setPosition("finished", POSITION);
          String saved = t.createTable("order_snapshot", ORDERS, Metadata.NONE).id();
          t.share(saved, t.table(id), 0);
          t.setOrigin(saved, ORIGIN);
          t.createView(TOTALS);
          Stream.of(Routine.Kind.values()).forEach(kind -> t.putRoutine(routine(kind)));
          t.createTable("log", EVENTS, Metadata.NONE);
          t.append(table(t, "log").id(), List.of(event(store, 1)));
        });
    commit(first, t -> t.truncate(table(t, "log").id()));

    Catalog later = catalog(store, LATER);
    new Cleaner(later, store, DATASET).deletePast();
    commit(
        later,
        t -> {
          t.delete(table(t, "orders").id(), Map.of(file, Positions.of(2)));
          t.append(table(t, "orders").id(), List.of(file(store, ORDERS, OF_CHANGES, orders(5))));
          t.rename("log", "events");
          t.truncate(table(t, "events").id());
          t.append(table(t, "events").id(), List.of(event(store, 2)));
          t.setLayout(table(t, "events").id(), WIDENED);
          t.setDatasetMetadata(SHOP_LATER);
          t.removePosition("finished");
          t.dropRoutine("PROCEDURE");
        });
  }

  static void check(BlobStore store) {
    Catalog catalog = catalog(store, LATER);
    Dataset dataset = catalog.dataset(DATASET).orElseThrow();
    Times times = new Times(START.toEpochMilli(), LATER.toEpochMilli());
    assertThat(dataset.version()).isEqualTo(4);
    assertThat(dataset.metadata()).isEqualTo(SHOP_LATER);
    assertThat(dataset.times()).isEqualTo(times);
    assertThat(dataset.positions()).isEqualTo(Map.of("postgres", POSITION));
    assertThat(dataset.tables())
        .extracting(it -> it.name().table())
        .containsExactly("events", "order_snapshot", "orders");

    Times atStart = new Times(START.toEpochMilli(), START.toEpochMilli());
    Entity.Table snapshot = dataset.tables().get(1);
    assertThat(snapshot.origin()).isEqualTo(ORIGIN);
    assertThat(read(store, snapshot, OF_CHANGES))
        .containsExactly(order(2), order(3), order(4), tombstone());
    assertThat(dataset.find("totals"))
        .contains(TOTALS.with(TOTALS.name(), TOTALS.metadata(), atStart));
    assertThat(dataset.routines())
        .containsExactly(
            routine(Routine.Kind.SCALAR_FUNCTION).with(atStart),
            routine(Routine.Kind.TABLE_VALUED_FUNCTION).with(atStart));

    Entity.Table orders = dataset.tables().getLast();
    assertThat(orders.layout()).isEqualTo(ORDERS);
    assertThat(orders.metadata()).isEqualTo(OPTIONS);
    assertThat(orders.times()).isEqualTo(times);
    assertThat(orders.liveRows()).isEqualTo(3);
    assertThat(read(store, orders, OF_CHANGES))
        .containsExactly(order(2), order(4), tombstone(), order(5));
    Segment mixed = new Segments(store).open(orders.files().getFirst());
    assertThat(IntStream.range(0, mixed.rangeCount()).mapToObj(mixed::partition))
        .containsExactly("20250601", "20250602", "20250603");
    assertThat(Tables.boxed(mixed.statistics(ORDERS.columns().getFirst()).max()))
        .containsExactly(1L, 3L, 4L);

    Entity.Table events = dataset.tables().getFirst();
    assertThat(events.layout()).isEqualTo(WIDENED);
    assertThat(read(store, events, OF_EVENTS)).containsExactly(row(2.0, START));

    Dataset before = catalog.dataset(DATASET, LATER.minusSeconds(1)).orElseThrow();
    assertThat(read(store, before.tables().getLast(), OF_CHANGES))
        .containsExactly(order(2), order(3), order(4), tombstone());
    assertThat(Sequences.parse("A/2")).isEqualTo(sequence(2));
  }

  private static Routine routine(Routine.Kind kind) {
    List<Routine.Parameter> parameters =
        List.of(
            new Routine.Parameter("any", null, null),
            new Routine.Parameter("days", new ArrayType(ScalarType.DATE), Routine.Mode.INOUT));
    return new Routine(
        DATASET.table(kind.name()),
        kind,
        parameters,
        ScalarType.INT64,
        List.of(AMOUNT),
        "1",
        DATASET,
        "One",
        Times.NONE);
  }

  private static List<List<Object>> orders(int... ids) {
    return IntStream.of(ids).mapToObj(VersionTwoStore::order).toList();
  }

  private static List<Object> order(int id) {
    return row(
        (long) id,
        DAY.plusDays(id / 2),
        new BigDecimal("-1234567890123456789012345678901234.000000000000000000000" + id),
        JsonValue.parse("{\"n\":[" + id + ",null]}", false),
        new Interval(id, -2, 3),
        new Bytes(sequence(id)),
        null);
  }

  private static List<Object> tombstone() {
    return row(9L, null, null, null, null, new Bytes(sequence(9)), START);
  }

  private static byte[] sequence(int last) {
    return HexFormat.of().parseHex("000000000000000a000000000000000" + last);
  }

  private static DataFile event(BlobStore store, long number) {
    return file(store, EVENTS, OF_EVENTS, List.of(row(number, START)));
  }

  private static DataFile file(
      BlobStore store, Layout layout, List<TableColumn> hidden, List<List<Object>> rows) {
    TableWriter writer = new TableWriter(store, DATASET, layout, hidden);
    writer.append(Batch.of(columns(layout, hidden).stream().map(TableColumn::type).toList(), rows));
    return writer.finish().getFirst();
  }

  private static List<List<Object>> read(
      BlobStore store, Entity.Table table, List<TableColumn> hidden) {
    List<List<Object>> rows = new ArrayList<>();
    for (DataFile file : table.files()) {
      int[] live = Positions.range(0, (int) file.rows()).minus(table.deleted(file)).toArray();
      Batch batch =
          new Segments(store).open(file).read(columns(table.layout(), hidden), live, live.length);
      IntStream.range(0, live.length).mapToObj(batch::row).forEach(rows::add);
    }
    return rows;
  }

  private static List<TableColumn> columns(Layout layout, List<TableColumn> hidden) {
    return Stream.concat(layout.columns().stream(), hidden.stream()).toList();
  }

  private static Entity.Table table(Transaction transaction, String name) {
    return (Entity.Table) transaction.find(name).orElseThrow();
  }

  private static Catalog catalog(BlobStore store, Instant now) {
    return new Catalog(store, () -> now, Runnable::run);
  }

  private static void commit(Catalog catalog, Consumer<Transaction> work) {
    catalog.update(
        DATASET,
        transaction -> {
          work.accept(transaction);
          return null;
        });
  }
}
