package dev.freshet.server.change;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/// The rules of a keyed table, over a plain map. It shares no code with the server.
final class PlainTable {
  /// A row or, if `deleted`, a tombstone. `note` and `sequence` may be null.
  record Row(int key, int day, String note, String sequence, boolean deleted) {}

  /// @param type null for a plain insert
  record Change(String type, Row row, boolean keepsDay, boolean keepsNote) {}

  private final Map<Integer, List<Row>> byKey = new TreeMap<>();

  PlainTable copy() {
    var copy = new PlainTable();
    byKey.forEach((key, rows) -> copy.byKey.put(key, new ArrayList<>(rows)));
    return copy;
  }

  /// Returns false for a change that must be refused.
  boolean apply(Change change) {
    Row row = change.row();
    List<Row> old = byKey.computeIfAbsent(row.key(), _ -> new ArrayList<>());
    if (change.type() != null) {
      if (old.stream().anyMatch(it -> outranks(it.sequence(), row.sequence()))) {
        return true;
      }
      if (change.keepsDay() || change.keepsNote()) {
        List<Row> live = old.stream().filter(it -> !it.deleted()).toList();
        if (live.size() != 1) {
          return false;
        }
        int day = (change.keepsDay() ? live.getFirst() : row).day();
        String note = (change.keepsNote() ? live.getFirst() : row).note();
        old.clear();
        return old.add(new Row(row.key(), day, note, row.sequence(), false));
      }
      old.clear();
    }
    return old.add(row);
  }

  void update(Predicate<Row> where, UnaryOperator<Row> set) {
    byKey
        .values()
        .forEach(
            rows -> rows.replaceAll(it -> !it.deleted() && where.test(it) ? set.apply(it) : it));
  }

  void delete(Predicate<Row> where) {
    byKey.values().forEach(rows -> rows.removeIf(it -> !it.deleted() && where.test(it)));
  }

  void truncate() {
    byKey.clear();
  }

  List<Row> rows() {
    return byKey.values().stream().flatMap(List::stream).filter(it -> !it.deleted()).toList();
  }

  private static boolean outranks(String stored, String arriving) {
    return stored != null
        && arriving != null
        && Arrays.compare(sections(stored), sections(arriving)) > 0;
  }

  private static BigInteger[] sections(String sequence) {
    return Arrays.stream(sequence.split("/"))
        .map(it -> new BigInteger(it, 16))
        .toArray(BigInteger[]::new);
  }
}
