package dev.freshet.server.information;

import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.STRING;

import dev.freshet.storage.segment.TableRows;
import dev.freshet.storage.table.Entity;
import java.util.Optional;

/// `__TABLES__` and `__TABLES_SUMMARY__`.
final class TableSizes {
  static final View<?> VIEW =
      named()
          .column("last_modified_time", INT64, it -> it.entity().times().modifiedMillis())
          .column("row_count", INT64, it -> it.rows().map(TableRows::count).orElse(0L))
          .column("size_bytes", INT64, it -> it.rows().map(TableRows::logicalBytes).orElse(0L))
          .column("type", INT64, Row::type);

  static final View<?> SUMMARY = named().column("type", INT64, Row::type);

  private record Row(Subject subject, Entity entity) {
    Optional<TableRows> rows() {
      return entity instanceof Entity.Table table
          ? Optional.of(TableRows.of(subject.segments(), subject.visible(table)))
          : Optional.empty();
    }

    long type() {
      return entity instanceof Entity.View ? 2 : 1;
    }
  }

  private TableSizes() {}

  private static View<Row> named() {
    return View.<Row>of(
            View.Level.DATASET, subject -> subject.entities().map(it -> new Row(subject, it)))
        .column("project_id", STRING, it -> it.entity().name().dataset().project())
        .column("dataset_id", STRING, it -> it.entity().name().dataset().dataset())
        .column("table_id", STRING, it -> it.entity().name().table())
        .column("creation_time", INT64, it -> it.entity().times().createdMillis());
  }
}
