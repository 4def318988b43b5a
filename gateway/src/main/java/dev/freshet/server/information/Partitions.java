package dev.freshet.server.information;

import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.STRING;
import static dev.freshet.storage.type.ScalarType.TIMESTAMP;

import dev.freshet.storage.segment.LiveRange;
import dev.freshet.storage.table.Entity;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/// PARTITIONS: those that have live rows. A table with no partitioning has one, with no id.
final class Partitions {
  static final View<?> VIEW =
      View.ofTables(Partitions::all, it -> it.table().name())
          .column("partition_id", STRING, it -> it.id().isEmpty() ? null : it.id())
          .column("total_rows", INT64, Row::rows)
          .column("total_logical_bytes", INT64, Row::bytes)
          .column("total_billable_bytes", INT64, Row::bytes)
          .column(
              "last_modified_time",
              TIMESTAMP,
              it -> Instant.ofEpochMilli(it.table().times().modifiedMillis()))
          .constant("storage_tier", "ACTIVE");

  record Row(Entity.Table table, String id, List<LiveRange> ranges) {
    long rows() {
      return ranges.stream().mapToLong(LiveRange::liveRows).sum();
    }

    long bytes() {
      return ranges.stream().mapToLong(it -> it.logicalBytes(table.layout().columns())).sum();
    }
  }

  private Partitions() {}

  static List<Row> of(Subject subject, Entity.Table table) {
    Map<String, List<LiveRange>> byId = new TreeMap<>();
    if (table.layout().partitioning() == null) {
      byId.put("", new ArrayList<>());
    }
    LiveRange.forEach(
        subject.segments(),
        subject.visible(table),
        range -> {
          if (range.liveRows() > 0) {
            byId.computeIfAbsent(range.partition(), _ -> new ArrayList<>()).add(range);
          }
        });
    return byId.entrySet().stream().map(it -> new Row(table, it.getKey(), it.getValue())).toList();
  }

  private static Stream<Row> all(Subject subject) {
    return subject.tables().flatMap(table -> of(subject, table).stream());
  }
}
