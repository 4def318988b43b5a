package dev.freshet.storage.change;

import static java.util.Objects.requireNonNull;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.segment.Partitions;
import dev.freshet.storage.table.Constraints;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/// Finds the rows that no version of their table could take. What passes cannot fail in the writer,
/// where it would take the other requests of its group along.
public final class RowChecks {
  private final int change;
  private final TableWrite.Rows rows;
  private final Layout layout;
  private final Marks marks;
  private final SortedMap<Integer, BadRow> bad = new TreeMap<>();

  private RowChecks(int change, TableWrite.Rows rows) {
    this.change = change;
    this.rows = rows;
    this.layout = rows.layout();
    this.marks = rows.marks();
  }

  /// The first fault of each bad row, in order.
  public static List<BadRow> of(ChangeRequest request) {
    List<BadRow> bad = new ArrayList<>();
    for (int change = 0; change < request.changes().size(); change++) {
      if (request.changes().get(change) instanceof TableWrite.Rows rows) {
        bad.addAll(new RowChecks(change, rows).run());
      }
    }
    return bad;
  }

  private List<BadRow> run() {
    for (int row = 0; row < rows.values().size(); row++) {
      checkMarks(row);
    }
    for (int column = 0; column < layout.columns().size(); column++) {
      checkColumn(column, layout.columns().get(column));
    }
    if (rows.partition() != null) {
      checkPartition(rows.partition());
    }
    return List.copyOf(bad.values());
  }

  private void checkMarks(int row) {
    ChangeType type = marks.type(row);
    if (type != ChangeType.INSERT && layout.primaryKey().isEmpty()) {
      refuse(
          row,
          "_CHANGE_TYPE",
          "Table " + rows.table() + " takes no changes: it has no primary key");
    } else if (type == ChangeType.INSERT && !marks.sequences().isNull(row)) {
      refuse(row, "_CHANGE_TYPE", "A row with a _CHANGE_SEQUENCE_NUMBER needs a _CHANGE_TYPE");
    } else if (type != ChangeType.UPSERT && marks.hasUnchanged(row)) {
      refuse(row, "_CHANGE_TYPE", "Only an UPSERT can leave columns unchanged");
    }
  }

  private void checkColumn(int index, TableColumn column) {
    Vector values = rows.values().column(index);
    boolean isKey = layout.primaryKey().contains(column.id());
    int[] written = new int[values.size()];
    int count = 0;
    for (int row = 0; row < written.length; row++) {
      ChangeType type = marks.type(row);
      if (isKey && marks.isUnchanged(row, index)) {
        refuse(row, column.name(), "The key column " + column.name() + " cannot be unchanged");
      } else if (isKey && type != ChangeType.INSERT && values.isNull(row)) {
        refuse(row, column.name(), "The key column " + column.name() + " cannot be null");
      } else if (isKey || (type != ChangeType.DELETE && !marks.isUnchanged(row, index))) {
        written[count++] = row;
      }
    }
    checkLimits(column.field(), values, Arrays.copyOf(written, count));
  }

  /// The constraints name only their first bad value, so halving finds each.
  private void checkLimits(Field field, Vector values, int[] some) {
    try {
      Constraints.apply(field, values.take(some, some.length, Allocator.HEAP));
    } catch (FreshetException broken) {
      if (some.length == 1) {
        refuse(some[0], field.name(), broken.getMessage());
      } else {
        checkLimits(field, values, Arrays.copyOf(some, some.length / 2));
        checkLimits(field, values, Arrays.copyOfRange(some, some.length / 2, some.length));
      }
    }
  }

  private void checkPartition(String wanted) {
    Partitioning by = requireNonNull(layout.partitioning());
    if (by.byIngestionTime()) {
      if (!Character.isDigit(wanted.charAt(0))) {
        throw FreshetException.invalid(
            "Rows cannot be given the ingestion time of partition " + wanted);
      }
      return;
    }
    TableColumn column = layout.column(by.columnId()).orElseThrow();
    int index = layout.columns().indexOf(column);
    LongVector keys =
        Partitions.keys(by, (LongVector) rows.values().column(index).flatten(Allocator.HEAP));
    IntStream.range(0, keys.size())
        .filter(row -> marks.type(row) != ChangeType.DELETE)
        .forEach(
            row -> {
              String found = Partitions.id(by, keys, row);
              if (!found.equals(wanted)) {
                refuse(
                    row,
                    column.name(),
                    "The row belongs to partition " + found + ", not " + wanted);
              }
            });
  }

  private void refuse(int row, String column, String message) {
    bad.putIfAbsent(row, new BadRow(change, row, column, message));
  }
}
