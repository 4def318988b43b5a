package dev.freshet.server.information;

import static dev.freshet.storage.type.ScalarType.STRING;
import static dev.freshet.storage.type.ScalarType.TIMESTAMP;

import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.TableName;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// TABLES, TABLE_OPTIONS and VIEWS.
final class Tables {
  static final View<Entity> VIEW =
      View.ofTables(Subject::entities, Entity::name)
          .column("table_type", STRING, it -> it instanceof Entity.View ? "VIEW" : "BASE TABLE")
          .column("is_insertable_into", STRING, it -> View.yesOrNo(it instanceof Entity.Table))
          .constant("is_typed", "NO")
          .column(
              "creation_time", TIMESTAMP, it -> Instant.ofEpochMilli(it.times().createdMillis()))
          .absent(STRING, "base_table_catalog", "base_table_schema", "base_table_name")
          .absent(TIMESTAMP, "snapshot_time_ms")
          .column("ddl", STRING, Ddl::of)
          .absent(STRING, "default_collation_name")
          .column("upsert_stream_apply_watermark", TIMESTAMP, Tables::watermark);

  static final View<?> OPTIONS =
      View.ofTables(Tables::options, Row::table)
          .column("option_name", STRING, it -> it.setting().name())
          .column("option_type", STRING, it -> it.setting().type())
          .column("option_value", STRING, it -> it.setting().value());

  static final View<Entity.View> VIEWS =
      View.ofTables(Tables::views, Entity::name)
          .column("view_definition", STRING, Entity.View::sql)
          .absent(STRING, "check_option")
          .constant("use_standard_sql", "YES");

  private record Row(TableName table, Setting setting) {}

  private Tables() {}

  /// A change is applied by the commit that acknowledges it.
  private static @Nullable Instant watermark(Entity entity) {
    return entity instanceof Entity.Table table && !table.layout().primaryKey().isEmpty()
        ? Instant.ofEpochMilli(table.times().modifiedMillis())
        : null;
  }

  private static Stream<Row> options(Subject subject) {
    return subject
        .entities()
        .flatMap(it -> Setting.of(it.metadata()).stream().map(one -> new Row(it.name(), one)));
  }

  private static Stream<Entity.View> views(Subject subject) {
    return subject.entities().filter(Entity.View.class::isInstance).map(Entity.View.class::cast);
  }
}
