package dev.freshet.server.information;

import static dev.freshet.storage.type.ScalarType.BOOL;
import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.STRING;
import static dev.freshet.storage.type.ScalarType.TIMESTAMP;

import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.catalog.StoredTables;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Entity;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/// TABLE_STORAGE: a row for each name that has files. Those of a replaced table count as the past
/// of the one that has its name now.
final class TableStorage {
  static final View<?> VIEW =
      View.of(View.Level.DATASET, TableStorage::all)
          .column("project_id", STRING, it -> it.table().name().dataset().project())
          .absent(INT64, "project_number")
          .tableName(it -> it.table().name())
          .column(
              "creation_time",
              TIMESTAMP,
              it -> Instant.ofEpochMilli(it.table().times().createdMillis()))
          .column("total_rows", INT64, it -> it.partitions().mapToLong(Partitions.Row::rows).sum())
          .column(
              "total_partitions",
              INT64,
              it -> it.partitions().filter(p -> !p.id().isEmpty()).count())
          .column("total_logical_bytes", INT64, Row::logicalBytes)
          .column("active_logical_bytes", INT64, Row::logicalBytes)
          .column("long_term_logical_bytes", INT64, _ -> 0L)
          .column("current_physical_bytes", INT64, Row::currentBytes)
          .column("total_physical_bytes", INT64, Row::storedBytes)
          .column("active_physical_bytes", INT64, Row::storedBytes)
          .column("long_term_physical_bytes", INT64, _ -> 0L)
          .column("time_travel_physical_bytes", INT64, it -> it.storedBytes() - it.currentBytes())
          .column(
              "storage_last_modified_time",
              TIMESTAMP,
              it -> Instant.ofEpochMilli(it.table().times().modifiedMillis()))
          .column("deleted", BOOL, Row::deleted)
          .constant("table_type", "BASE TABLE")
          .column("fail_safe_physical_bytes", INT64, _ -> 0L);

  private record Row(Subject subject, Entity.Table table, boolean deleted, Set<DataFile> files) {
    Stream<Partitions.Row> partitions() {
      return deleted ? Stream.empty() : Partitions.of(subject, table).stream();
    }

    long logicalBytes() {
      return partitions().mapToLong(Partitions.Row::bytes).sum();
    }

    long currentBytes() {
      return deleted ? 0 : table.files().stream().mapToLong(DataFile::bytes).sum();
    }

    long storedBytes() {
      return files.stream().mapToLong(DataFile::bytes).sum();
    }
  }

  private TableStorage() {}

  private static Stream<Row> all(Subject subject) {
    return subject.datasets().stream().flatMap(dataset -> of(subject, dataset));
  }

  private static Stream<Row> of(Subject subject, Dataset dataset) {
    List<StoredTables.Stored> stored = new ArrayList<>(StoredTables.of(subject.catalog(), dataset));
    stored.sort(Comparator.comparingLong(it -> -it.table().times().createdMillis()));
    Map<String, Row> byName = new TreeMap<>();
    for (StoredTables.Stored one : stored) {
      byName
          .computeIfAbsent(
              one.table().name().table(),
              name ->
                  dataset.find(name).orElse(null) instanceof Entity.Table current
                      ? new Row(subject, current, false, new HashSet<>())
                      : new Row(subject, one.table(), true, new HashSet<>()))
          .files()
          .addAll(one.files());
    }
    return byName.values().stream().filter(row -> !row.deleted() || !row.files().isEmpty());
  }
}
