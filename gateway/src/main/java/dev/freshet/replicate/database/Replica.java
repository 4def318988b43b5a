package dev.freshet.replicate.database;

import static java.util.Objects.requireNonNull;

import dev.freshet.replicate.sink.Change;
import dev.freshet.replicate.sink.OldValues;
import dev.freshet.replicate.sink.Origin;
import dev.freshet.replicate.sink.RowEncoder;
import dev.freshet.replicate.sink.Sender;
import dev.freshet.replicate.sink.TargetTable;
import dev.freshet.replicate.source.Database;
import dev.freshet.replicate.source.LogEvent;
import dev.freshet.replicate.source.SourceColumn;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Turns the log's events for one table into changes to its copy.
final class Replica {
  private final Selected table;
  private final TargetTable target;
  private final long copiedAt;
  private final Values values;
  private final RowEncoder encoder;
  private final OldValues oldValues;
  private LogEvent.@Nullable Shape shape;

  /// For each column, its place in the log's rows, or -1 if it was added after them.
  private int[] places = new int[0];

  Replica(Database database, Sender sender, Ledger.Entry entry) {
    table = entry.table();
    copiedAt = entry.copiedAt();
    target = sender.warehouse().existingTable(table.target());
    values = new Values(database, table, target);
    encoder = new RowEncoder(target, table.columnNames());
    oldValues = sender.oldValues();
  }

  Selected table() {
    return table;
  }

  /// Whether the backfill has already brought this transaction's changes.
  boolean has(LogEvent.Begin transaction) {
    return transaction.position() < copiedAt;
  }

  /// Prepares for rows of a shape, and says whether it is new.
  boolean adapt(LogEvent.Shape next) {
    if (next.equals(shape)) {
      return false;
    }
    shape = next;
    places =
        table.source().columns().stream()
            .mapToInt(it -> next.columns().indexOf(it.name()))
            .toArray();
    return true;
  }

  /// Whether the rows lack a column that is older than one they have, as while it had another name.
  boolean missesOldColumn() {
    return IntStream.range(1, places.length).anyMatch(at -> places[at - 1] < 0 && places[at] >= 0);
  }

  Change truncation(Origin origin) {
    return table.keepsHistory()
        ? encoder.insert(new Object[table.columnNames().size()], origin)
        : Change.truncate(target);
  }

  /// The changes for one event.
  ///
  /// @param origins numbers a change, given its type
  /// @param earlier the changes that are not yet committed
  List<Change> changes(LogEvent.Row event, Function<String, Origin> origins, List<Change> earlier) {
    @Nullable Object[] before = event.before() == null ? null : row(event.before());
    @Nullable Object[] after = event.after() == null ? null : row(event.after());
    if (after == null) {
      Origin origin = origins.apply("DELETE");
      @Nullable Object[] old = requireNonNull(before);
      return List.of(table.isLog() ? encoder.insert(old, origin) : encoder.delete(old, origin));
    }
    String type = event.inserts() ? "INSERT" : "UPDATE-INSERT";
    if (table.isLog()) {
      return before == null || (table.keepsHistory() && hasSameKey(before, after))
          ? List.of(encoder.insert(after, origins.apply(type)))
          : List.of(
              encoder.insert(before, origins.apply("UPDATE-DELETE")),
              encoder.insert(after, origins.apply(type)));
    }
    if (before == null || hasSameKey(before, after)) {
      return List.of(encoder.upsert(after, origins.apply(type)));
    }
    Change removal = encoder.delete(before, origins.apply("UPDATE-DELETE"));
    Change moved = encoder.upsert(after, origins.apply(type));
    return Arrays.asList(after).contains(RowEncoder.UNCHANGED)
        ? List.of(removal, oldValues.complete(moved, removal, earlier).orElse(moved))
        : List.of(removal, moved);
  }

  private boolean hasSameKey(@Nullable Object[] before, @Nullable Object[] after) {
    List<String> key = table.source().key();
    List<SourceColumn> columns = table.source().columns();
    return !key.isEmpty()
        && IntStream.range(0, before.length)
            .allMatch(
                at ->
                    !key.contains(columns.get(at).name()) || Objects.equals(before[at], after[at]));
  }

  private @Nullable Object[] row(@Nullable Object[] logged) {
    @Nullable Object[] row = new Object[places.length];
    for (int i = 0; i < row.length; i++) {
      row[i] = places[i] < 0 ? null : values.of(i, logged[places[i]]);
    }
    return row;
  }
}
