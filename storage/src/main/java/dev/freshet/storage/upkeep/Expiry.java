package dev.freshet.storage.upkeep;

import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.catalog.Move;
import dev.freshet.storage.catalog.SenderPosition;
import dev.freshet.storage.catalog.Transaction;
import dev.freshet.storage.segment.ExpiredRows;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.HiddenColumns;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Option;
import dev.freshet.storage.table.Positions;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.LongVector;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/// Deletes the partitions and tombstones whose time has come. Each is found outside the
/// transaction, which checks only that the reason still holds.
public record Expiry(Catalog catalog, Segments segments) {
  static final Duration TOMBSTONE_LIFE = Duration.ofDays(2);

  /// Comes before a table is given this layout and metadata. If they change what expires, it
  /// deletes what has expired so far, which readers would otherwise see again.
  public static void settle(
      Segments segments,
      Transaction transaction,
      String tableId,
      Layout layout,
      Metadata metadata) {
    Entity.Table table = transaction.table(tableId);
    Option life = Option.PARTITION_EXPIRATION_MILLIS;
    if (table.metadata().option(life).equals(metadata.option(life))
        && Objects.equals(table.layout().partitioning(), layout.partitioning())) {
      return;
    }
    Map<DataFile, Positions> expired =
        ExpiredRows.of(segments, table, Instant.ofEpochMilli(transaction.timeMillis()));
    if (!expired.isEmpty()) {
      transaction.delete(tableId, expired);
    }
  }

  void deletePartitions(Entity.Table table) {
    Map<DataFile, Positions> expired = ExpiredRows.of(segments, table, catalog.clock().instant());
    if (expired.isEmpty()) {
      return;
    }
    catalog.update(
        table.name().dataset(),
        transaction -> {
          Optional<Entity.Table> current = transaction.base().tableWithId(table.id());
          current
              .filter(it -> it.metadata().equals(table.metadata()))
              .filter(it -> it.layout().equals(table.layout()))
              .ifPresent(it -> transaction.delete(it.id(), stillLive(it, expired)));
          return null;
        });
  }

  void dropTombstones(Dataset dataset, Entity.Table table) {
    if (isHeld(dataset)) {
      return;
    }
    long beforeMicros =
        TimeUnit.MILLISECONDS.toMicros(catalog.clock().millis() - TOMBSTONE_LIFE.toMillis());
    for (DataFile file : table.files()) {
      List<Move.Source> old = olderTombstones(file, table.deleted(file), beforeMicros);
      if (old.isEmpty()) {
        continue;
      }
      catalog.update(
          dataset.name(),
          transaction -> {
            Dataset current = transaction.base();
            if (!isHeld(current)) {
              current
                  .tableWithId(table.id())
                  .ifPresent(
                      it -> transaction.move(it.id(), new Move(it.layout(), old, List.of())));
            }
            return null;
          });
    }
  }

  private List<Move.Source> olderTombstones(DataFile file, Positions deleted, long beforeMicros) {
    int[] live = file.liveTombstones(deleted).toArray();
    List<Move.Source> sources = new ArrayList<>();
    for (int from = 0; from < live.length; from += Batch.ROWS) {
      int[] some = Arrays.copyOfRange(live, from, Math.min(from + Batch.ROWS, live.length));
      Batch rows =
          segments.open(file).read(List.of(HiddenColumns.TOMBSTONE_TIME), some, some.length);
      long[] times = ((LongVector) rows.column(0)).values();
      int[] old =
          IntStream.range(0, some.length)
              .filter(i -> times[i] < beforeMicros)
              .map(i -> some[i])
              .toArray();
      if (old.length > 0) {
        long[] nowhere = new long[old.length];
        Arrays.fill(nowhere, Move.DROPPED);
        sources.add(new Move.Source(file, old, nowhere));
      }
    }
    return sources;
  }

  private static boolean isHeld(Dataset dataset) {
    return dataset.positions().values().stream().anyMatch(SenderPosition::hold);
  }

  /// Rows that have moved since are left for the next time.
  private static Map<DataFile, Positions> stillLive(
      Entity.Table table, Map<DataFile, Positions> positions) {
    Map<DataFile, Positions> live = new HashMap<>(positions);
    live.keySet().retainAll(Set.copyOf(table.files()));
    live.replaceAll((file, some) -> some.minus(table.deleted(file)));
    return live;
  }
}
