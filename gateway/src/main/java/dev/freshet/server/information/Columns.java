package dev.freshet.server.information;

import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.STRING;
import static java.util.Objects.requireNonNullElse;

import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.HiddenColumns;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.table.TableName;
import dev.freshet.storage.type.ArrayType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// COLUMNS.
final class Columns {
  static final View<Row> VIEW =
      View.ofTables(Columns::all, Row::table)
          .column("column_name", STRING, it -> it.field().name())
          .column("ordinal_position", INT64, it -> oneBased(it.index()))
          .column("is_nullable", STRING, it -> View.yesOrNo(it.isNullable()))
          .column("data_type", STRING, it -> SqlText.type(it.field()))
          .constant("is_generated", "NEVER")
          .absent(STRING, "generation_expression", "is_stored")
          .column("is_hidden", STRING, it -> View.yesOrNo(it.isPseudo()))
          .absent(STRING, "is_updatable")
          .column("is_system_defined", STRING, it -> View.yesOrNo(it.isPseudo()))
          .column("is_partitioning_column", STRING, it -> View.yesOrNo(it.partitions()))
          .column("clustering_ordinal_position", INT64, it -> oneBased(it.clusteringIndex()))
          .absent(STRING, "collation_name")
          // BigQuery gives the text NULL, and tools compare with that.
          .column(
              "column_default", STRING, it -> requireNonNullElse(it.field().defaultValue(), "NULL"))
          .column("rounding_mode", STRING, it -> Objects.toString(it.field().rounding(), null));

  /// An index is -1 where the column has no place in that list.
  record Row(TableName table, Field field, int index, boolean partitions, int clusteringIndex) {
    boolean isPseudo() {
      return index < 0;
    }

    boolean isNullable() {
      return !field.required() && !(field.type() instanceof ArrayType);
    }
  }

  private Columns() {}

  static Stream<Row> all(Subject subject) {
    return subject
        .entities()
        .flatMap(
            entity ->
                switch (entity) {
                  case Entity.Table table -> ofTable(table).stream();
                  case Entity.View view ->
                      IntStream.range(0, view.fields().size())
                          .mapToObj(i -> new Row(view.name(), view.fields().get(i), i, false, -1));
                });
  }

  private static List<Row> ofTable(Entity.Table table) {
    Layout layout = table.layout();
    Partitioning partitioning = layout.partitioning();
    List<Row> rows = new ArrayList<>();
    for (TableColumn column : layout.columns()) {
      boolean partitions = partitioning != null && partitioning.columnId() == column.id();
      int clusteringIndex = layout.clustering().indexOf(column.id());
      rows.add(new Row(table.name(), column.field(), rows.size(), partitions, clusteringIndex));
    }
    if (partitioning != null && partitioning.byIngestionTime()) {
      rows.add(new Row(table.name(), HiddenColumns.INGESTION_TIME.field(), -1, true, -1));
    }
    return rows;
  }

  private static @Nullable Long oneBased(int index) {
    return index < 0 ? null : index + 1L;
  }
}
