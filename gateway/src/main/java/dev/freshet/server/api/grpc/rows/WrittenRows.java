package dev.freshet.server.api.grpc.rows;

import dev.freshet.server.change.RowDefaults;
import dev.freshet.storage.change.BadRow;
import dev.freshet.storage.change.ChangeRequest;
import dev.freshet.storage.change.ChangeType;
import dev.freshet.storage.change.Marks;
import dev.freshet.storage.change.RowChecks;
import dev.freshet.storage.change.TableWrite;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.key.Sequences;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.Vector;
import dev.freshet.storage.vector.VectorBuilder;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Collects the rows of one append, with their pseudo-columns, under a table's layout.
public final class WrittenRows {
  private static final List<Field> PSEUDO_COLUMNS =
      List.of(
          Field.of("_CHANGE_TYPE", ScalarType.STRING),
          Field.of("_CHANGE_SEQUENCE_NUMBER", ScalarType.STRING));

  /// Bounds the memory of many short rows for a wide table, which their size does not.
  private static final long MAX_CELLS = 20_000_000;

  /// Gives the values of one row.
  interface Row {
    /// The boxed value of the writer's field with this index, or null if the row has none.
    ///
    /// @throws FreshetException if it is no value of its target's type
    @Nullable Object value(int field);

    /// What the writer's own schema puts in place of a missing value.
    default @Nullable Object fallback(int field) {
      return null;
    }
  }

  /// The rows, if none is `bad`.
  public record Decoded(TableWrite.Rows rows, List<BadRow> bad) {}

  private final Entity.Table table;
  private final List<Field> fields = new ArrayList<>();
  private final int width;
  private final int[] targets;
  private final boolean[] takesDefault;
  private final boolean[] isKey;
  private final List<VectorBuilder> values = new ArrayList<>();
  private final List<BitSet> missing = new ArrayList<>();
  private final Marks.Builder marks = new Marks.Builder();
  private final IntArrayList indexes = new IntArrayList();
  private final List<BadRow> bad = new ArrayList<>();

  /// Starts on rows whose writer has fields of these `names`.
  ///
  /// @param wantsDefault the columns, by name, whose missing values take the column's default.
  ///   Those that the writer's schema lacks always do.
  /// @throws ExtraFields if a name is no column's
  public WrittenRows(Entity.Table table, List<String> names, Predicate<String> wantsDefault) {
    this.table = table;
    List<TableColumn> columns = table.layout().columns();
    width = columns.size();
    takesDefault = new boolean[width + PSEUDO_COLUMNS.size()];
    isKey = new boolean[width];
    for (TableColumn column : columns) {
      takesDefault[fields.size()] = column.field().defaultValue() != null;
      isKey[fields.size()] = table.layout().primaryKey().contains(column.id());
      fields.add(column.field());
      values.add(VectorBuilder.of(column.type()));
      missing.add(new BitSet());
    }
    fields.addAll(PSEUDO_COLUMNS);
    targets = Targets.match(names, fields, "");
    for (int target : targets) {
      takesDefault[target] &= wantsDefault.test(fields.get(target).name());
    }
  }

  /// Whether the writer's schema has a pseudo-column of change data capture.
  public boolean capturesChanges() {
    return IntStream.of(targets).anyMatch(target -> target >= width);
  }

  Field target(int field) {
    return fields.get(targets[field]);
  }

  /// Refuses a number of rows that would take too much memory.
  void expect(long rows) {
    if (rows * width > MAX_CELLS) {
      throw FreshetException.invalid(
          "Too many rows in one request: %s takes at most %s at once"
              .formatted(table.name(), MAX_CELLS / width));
    }
  }

  void refuse(int index, String message) {
    bad.add(new BadRow(0, index, "", message));
  }

  void add(int index, Row given) {
    @Nullable Object[] row = new Object[fields.size()];
    int target = 0;
    try {
      for (int field = 0; field < targets.length; field++) {
        target = targets[field];
        Object value = given.value(field);
        row[target] = value != null || takesDefault[target] ? value : given.fallback(field);
      }
      target = width;
      ChangeType type =
          row[width] instanceof String text && !text.equalsIgnoreCase("INSERT")
              ? ChangeType.parse(text)
              : ChangeType.INSERT;
      target = width + 1;
      marks.add(
          type,
          row[width + 1] instanceof String text ? Sequences.parse(text) : null,
          new BitSet(),
          null);
      append(row, type);
      indexes.add(index);
    } catch (FreshetException fault) {
      refuse(index, "Field " + fields.get(target).name() + ": " + fault.getMessage());
    }
  }

  private void append(@Nullable Object[] row, ChangeType type) {
    for (int column = 0; column < width; column++) {
      values.get(column).append(row[column]);
      // A change that names no key is a mistake, and must not hit the row whose key is the default.
      if (row[column] == null
          && takesDefault[column]
          && !(isKey[column] && type != ChangeType.INSERT)) {
        missing.get(column).set(indexes.size());
      }
    }
  }

  /// The rows, and every fault that they have, in order.
  public Decoded finish(@Nullable String partition, Instant now) {
    List<Vector> filled = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      filled.add(RowDefaults.fill(fields.get(i), values.get(i).build(), missing.get(i), now));
    }
    var rows =
        new TableWrite.Rows(
            table.name().table(),
            table.layout(),
            new Batch(indexes.size(), filled),
            marks.build(),
            partition);
    for (BadRow fault :
        RowChecks.of(new ChangeRequest(table.name().dataset(), List.of(rows), null))) {
      refuse(indexes.getInt(fault.row()), fault.message());
    }
    bad.sort(Comparator.comparingInt(BadRow::row));
    return new Decoded(rows, bad);
  }
}
