package dev.freshet.server.information;

import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.STRING;

import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.ForeignKey;
import dev.freshet.storage.table.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// TABLE_CONSTRAINTS and KEY_COLUMN_USAGE.
final class Constraints {
  static final View<?> VIEW =
      named(Constraints::keys, key -> key)
          .column("constraint_type", STRING, it -> it.foreign() ? "FOREIGN KEY" : "PRIMARY KEY")
          .constant("is_deferrable", "NO")
          .constant("initially_deferred", "NO")
          .constant("enforced", "NO");

  static final View<?> COLUMNS =
      named(Constraints::parts, Part::key)
          .column("column_name", STRING, it -> it.key().columns().get(it.index()))
          .column("ordinal_position", INT64, it -> it.index() + 1L)
          .column("position_in_unique_constraint", INT64, Part::placeInPrimaryKey);

  /// A key. `target` is the primary key that a foreign one refers to, in that key's own order.
  private record Key(
      TableName table,
      String name,
      List<String> columns,
      List<String> referenced,
      List<String> target) {
    boolean foreign() {
      return !referenced.isEmpty();
    }
  }

  private record Part(Key key, int index) {
    @Nullable Long placeInPrimaryKey() {
      for (int i = 0; key.foreign() && i < key.target().size(); i++) {
        if (key.target().get(i).equalsIgnoreCase(key.referenced().get(index))) {
          return i + 1L;
        }
      }
      return null;
    }
  }

  private Constraints() {}

  private static <T> View<T> named(Function<Subject, Stream<T>> source, Function<T, Key> key) {
    return View.of(View.Level.DATASET, source)
        .column("constraint_catalog", STRING, it -> key.apply(it).table().dataset().project())
        .column("constraint_schema", STRING, it -> key.apply(it).table().dataset().dataset())
        .column(
            "constraint_name",
            STRING,
            it -> key.apply(it).table().table() + "." + key.apply(it).name())
        .tableName(it -> key.apply(it).table());
  }

  private static Stream<Part> parts(Subject subject) {
    return keys(subject)
        .flatMap(key -> IntStream.range(0, key.columns().size()).mapToObj(i -> new Part(key, i)));
  }

  private static Stream<Key> keys(Subject subject) {
    return subject.tables().flatMap(table -> keys(subject, table).stream());
  }

  private static List<Key> keys(Subject subject, Entity.Table table) {
    List<Key> keys = new ArrayList<>();
    if (!table.layout().primaryKey().isEmpty()) {
      keys.add(new Key(table.name(), "pk$", primaryKey(table), List.of(), List.of()));
    }
    int unnamed = 0;
    for (ForeignKey key : ForeignKey.of(table.metadata())) {
      List<String> target =
          subject
              .catalog()
              .dataset(key.table().dataset())
              .flatMap(dataset -> dataset.find(key.table().table()))
              .map(Constraints::primaryKey)
              .orElse(List.of());
      String name = key.name().isEmpty() ? "fk$" + ++unnamed : key.name();
      keys.add(new Key(table.name(), name, key.columns(), key.referenced(), target));
    }
    return keys;
  }

  private static List<String> primaryKey(Entity entity) {
    return entity instanceof Entity.Table table
        ? Ddl.names(table.layout(), table.layout().primaryKey())
        : List.of();
  }
}
