package dev.freshet.storage.table;

import static dev.freshet.storage.error.FreshetException.invalid;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// The rules for changing a table that may have rows, whether by ALTER TABLE or through the API.
/// Each change that they allow leaves every old file readable, so none is rewritten.
public final class SchemaChanges {
  private static final int MAX_KEY_COLUMNS = 16;
  private static final Set<Type> KEY_TYPES =
      Set.of(
          ScalarType.BOOL,
          ScalarType.INT64,
          ScalarType.NUMERIC,
          ScalarType.BIGNUMERIC,
          ScalarType.STRING,
          ScalarType.BYTES,
          ScalarType.DATE,
          ScalarType.TIME,
          ScalarType.DATETIME,
          ScalarType.TIMESTAMP);

  /// Each of these converts to those after it.
  private static final List<Type> NUMBERS =
      List.of(ScalarType.INT64, ScalarType.NUMERIC, ScalarType.BIGNUMERIC, ScalarType.FLOAT64);

  private SchemaChanges() {}

  /// The layout with a whole new schema, whose columns are matched to the old by name. Unlike ALTER
  /// TABLE, a schema can neither drop a column nor change its type.
  public static Layout patch(Layout layout, List<Field> schema) {
    List<TableColumn> columns = new ArrayList<>();
    int nextId = layout.nextColumnId();
    for (Field field : schema) {
      Optional<TableColumn> old =
          layout.columns().stream()
              .filter(it -> it.name().equalsIgnoreCase(field.name()))
              .findFirst();
      columns.add(new TableColumn(old.isPresent() ? old.get().id() : nextId++, field));
    }
    Layout patched = layout.withColumns(columns);
    for (TableColumn old : layout.columns()) {
      TableColumn now = patched.column(old.id()).orElseThrow(() -> missing(old.name()));
      checkField(old.name(), old.field(), now.field(), false);
    }
    check(layout, patched);
    return patched;
  }

  /// Checks a change of columns, which are matched by id.
  public static void check(Layout before, Layout after) {
    if (after.columns().isEmpty()) {
      throw invalid("A table must have at least one column");
    }
    for (TableColumn old : before.columns()) {
      Optional<TableColumn> now = after.column(old.id());
      Optional<String> role = roleOf(old, after);
      if (role.isPresent() && !now.map(it -> it.type().equals(old.type())).orElse(false)) {
        throw invalid(
            "Cannot %s column %s, which is in the table's %s"
                .formatted(now.isEmpty() ? "drop" : "change the type of", old.name(), role.get()));
      }
      now.ifPresent(it -> checkField(old.name(), old.field(), it.field(), true));
    }
    for (TableColumn column : after.columns()) {
      if (before.column(column.id()).isEmpty()) {
        checkAdded(column.name(), column.field());
      }
    }
  }

  public static void checkPrimaryKey(List<TableColumn> columns) {
    if (columns.size() > MAX_KEY_COLUMNS) {
      throw invalid("A primary key has at most " + MAX_KEY_COLUMNS + " columns");
    }
    for (TableColumn column : columns) {
      if (!KEY_TYPES.contains(column.type())) {
        throw invalid(
            "Column "
                + column.name()
                + " of type "
                + column.type()
                + " cannot be in a primary key");
      }
    }
  }

  /// Checks the options that need a kind of partitioning.
  public static void checkOptions(Layout layout, Metadata metadata) {
    if (metadata.requiresPartitionFilter() && layout.partitioning() == null) {
      throw invalid("require_partition_filter needs a partitioned table");
    }
    if (metadata.option(Option.PARTITION_EXPIRATION_MILLIS).isPresent()
        && !(layout.partitioning() instanceof Partitioning.ByTime)) {
      throw invalid("partition_expiration_days needs a table that is partitioned by time");
    }
  }

  private static Optional<String> roleOf(TableColumn column, Layout layout) {
    Partitioning partitioning = layout.partitioning();
    if (partitioning != null && partitioning.columnId() == column.id()) {
      return Optional.of("partitioning");
    }
    if (layout.primaryKey().contains(column.id())) {
      return Optional.of("primary key");
    }
    return Optional.of("clustering").filter(_ -> layout.clustering().contains(column.id()));
  }

  private static void checkAdded(String path, Field field) {
    if (field.required()) {
      throw invalid("Cannot add required fields to an existing schema. (field: " + path + ")");
    }
    if (field.defaultValue() != null) {
      throw invalid(
          "Cannot add field "
              + path
              + " with a default value, since the old rows would not have it. Add the field, and"
              + " then set its default");
    }
  }

  private static void checkField(String path, Field old, Field now, boolean mayWiden) {
    if (now.required() && !old.required()) {
      throw invalid("Field " + path + " has changed mode from NULLABLE to REQUIRED");
    }
    Type from = elementOf(old.type());
    Type to = elementOf(now.type());
    boolean sameShape = old.type() instanceof ArrayType == now.type() instanceof ArrayType;
    if (sameShape && from instanceof StructType && to instanceof StructType) {
      checkParts(path, partsOf(old), partsOf(now), mayWiden);
      return;
    }
    if (!sameShape || !(from.equals(to) || (mayWiden && widens(from, to)))) {
      throw invalid(
          "Field %s has changed type from %s to %s".formatted(path, old.type(), now.type()));
    }
    if (!holdsAll(old, now)) {
      throw invalid("Field " + path + " cannot have a smaller length, precision or scale");
    }
  }

  /// Files know a STRUCT's fields by position, so new ones come last.
  private static void checkParts(String path, List<Field> old, List<Field> now, boolean mayWiden) {
    for (int i = 0; i < old.size(); i++) {
      String name = old.get(i).name();
      if (now.stream().noneMatch(it -> it.name().equalsIgnoreCase(name))) {
        throw missing(path + "." + name);
      }
      if (!now.get(i).name().equalsIgnoreCase(name)) {
        throw invalid("The fields of " + path + " must keep their order, with new ones last");
      }
      checkField(path + "." + name, old.get(i), now.get(i), mayWiden);
    }
    now.stream().skip(old.size()).forEach(added -> checkAdded(path + "." + added.name(), added));
  }

  private static boolean widens(Type from, Type to) {
    return (NUMBERS.contains(from) && NUMBERS.indexOf(to) > NUMBERS.indexOf(from))
        || (from == ScalarType.DATE && to == ScalarType.DATETIME);
  }

  private static boolean holdsAll(Field old, Field now) {
    return now.precision() == 0
        || (old.precision() > 0
            && now.scale() >= old.scale()
            && now.precision() - now.scale() >= old.precision() - old.scale());
  }

  /// Whether it is a STRUCT, or an ARRAY of them.
  public static boolean hasParts(Field field) {
    return elementOf(field.type()) instanceof StructType;
  }

  /// The fields of a STRUCT, or of an ARRAY of them.
  public static List<Field> partsOf(Field struct) {
    return struct.fields().isEmpty()
        ? ((StructType) elementOf(struct.type()))
            .fields().stream().map(it -> Field.of(it.name(), it.type())).toList()
        : struct.fields();
  }

  private static Type elementOf(Type type) {
    return type instanceof ArrayType(Type element) ? element : type;
  }

  private static FreshetException missing(String path) {
    return invalid("Field " + path + " is missing in new schema");
  }
}
