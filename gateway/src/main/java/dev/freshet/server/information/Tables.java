package dev.freshet.server.information;

import static dev.freshet.storage.type.ScalarType.STRING;
import static dev.freshet.storage.type.ScalarType.TIMESTAMP;

import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Origin;
import dev.freshet.storage.table.TableName;
import java.time.Instant;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// TABLES, TABLE_OPTIONS, TABLE_SNAPSHOTS, VIEWS and MATERIALIZED_VIEWS.
final class Tables {
  static final View<Entity> VIEW =
      View.ofTables(Subject::entities, Entity::name)
          .column("table_type", STRING, Tables::type)
          .column("is_insertable_into", STRING, it -> View.yesOrNo(it.kind() == Entity.Kind.TABLE))
          .constant("is_typed", "NO")
          .column(
              "creation_time", TIMESTAMP, it -> Instant.ofEpochMilli(it.times().createdMillis()))
          .column("base_table_catalog", STRING, origin(it -> it.base().dataset().project()))
          .column("base_table_schema", STRING, origin(it -> it.base().dataset().dataset()))
          .column("base_table_name", STRING, origin(it -> it.base().table()))
          .column(
              "snapshot_time_ms", TIMESTAMP, origin(it -> Instant.ofEpochMilli(it.timeMillis())))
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

  static final View<Entity> SNAPSHOTS =
      View.ofTables(subject -> ofKind(subject, Entity.Kind.SNAPSHOT_TABLE), Entity::name)
          .column("base_table_catalog", STRING, origin(it -> it.base().dataset().project()))
          .column("base_table_schema", STRING, origin(it -> it.base().dataset().dataset()))
          .column("base_table_name", STRING, origin(it -> it.base().table()))
          .column("snapshot_time", TIMESTAMP, origin(it -> Instant.ofEpochMilli(it.timeMillis())));

  static final View<Entity> MATERIALIZED_VIEWS =
      View.ofTables(subject -> ofKind(subject, Entity.Kind.MATERIALIZED_VIEW), Entity::name)
          .absent(TIMESTAMP, "last_refresh_time", "refresh_watermark");

  private record Row(TableName table, Setting setting) {}

  private Tables() {}

  private static String type(Entity entity) {
    return switch (entity) {
      case Entity.Table table ->
          table.origin() == null ? "BASE TABLE" : table.origin().kind().name();
      case Entity.View view -> view.materialized() == null ? "VIEW" : "MATERIALIZED VIEW";
    };
  }

  private static Function<Entity, @Nullable Object> origin(Function<Origin, Object> part) {
    return entity ->
        entity instanceof Entity.Table table && table.origin() != null
            ? part.apply(table.origin())
            : null;
  }

  private static Stream<Entity> ofKind(Subject subject, Entity.Kind kind) {
    return subject.entities().filter(it -> it.kind() == kind);
  }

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
    return ofKind(subject, Entity.Kind.VIEW).map(Entity.View.class::cast);
  }
}
