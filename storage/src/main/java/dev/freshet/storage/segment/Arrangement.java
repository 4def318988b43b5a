package dev.freshet.storage.segment;

import dev.freshet.storage.table.HiddenColumns;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.RowSorter;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.SortKey;
import dev.freshet.storage.vector.Vector;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/// Puts buffered rows in the order of a segment, and cuts them into row groups: by partition, then
/// by the clustering columns, with tombstones last.
///
/// A large partition has row groups of its own. Small ones share one, so that a commit that touches
/// every partition does not pay for a chunk in each.
final class Arrangement {
  private static final int MIN_ROWS_ALONE = Batch.ROWS;

  /// Bounds how far one row group can take a segment past its limit on index rows.
  private static final int MAX_RANGES_IN_GROUP = 1024;

  private final List<Group> groups = new ArrayList<>();
  private final List<Footer.Range> sharedRanges = new ArrayList<>();
  private final IntArrayList sharedRows = new IntArrayList();

  /// A row group, and which of the buffered rows it has, in order.
  record Group(List<Footer.Range> ranges, int[] rows) {}

  private Arrangement() {}

  static List<Group> of(Batch rows, Layout layout, List<TableColumn> columns) {
    List<Integer> ids = columns.stream().map(TableColumn::id).toList();
    int deathColumn = ids.indexOf(HiddenColumns.TOMBSTONE_TIME.id());
    Selection tombstones =
        deathColumn < 0 ? Selection.all(0) : withValues(rows.column(deathColumn));
    Selection ordinary = Selection.all(rows.size()).without(tombstones, Allocator.HEAP);
    List<Vector> clustering = rows.columns(layout.clustering().stream().map(ids::indexOf).toList());

    Arrangement arrangement = new Arrangement();
    Partitioning partitioning = layout.partitioning();
    if (partitioning == null) {
      arrangement.add("", sorted(ordinary, clustering));
    } else {
      LongVector column = (LongVector) rows.column(ids.indexOf(partitioning.columnId()));
      LongVector keys = Partitions.keys(partitioning, column);
      for (IntArrayList partition : byKey(keys, ordinary)) {
        arrangement.add(
            Partitions.id(partitioning, keys, partition.getInt(0)),
            sorted(new Selection(partition.elements(), partition.size()), clustering));
      }
    }
    arrangement.addAlone(Partitions.TOMBSTONES, sorted(tombstones, List.of()));
    return arrangement.groups;
  }

  /// The rows that are not NULL.
  static Selection withValues(Vector column) {
    boolean[] nulls = column.flatten(Allocator.HEAP).nulls();
    return nulls == null
        ? Selection.all(column.size())
        : Selection.where(nulls, false, 0, column.size(), Allocator.HEAP);
  }

  /// The rows of each key, in the order of the keys.
  private static List<IntArrayList> byKey(LongVector keys, Selection rows) {
    IntArrayList ofNulls = new IntArrayList();
    Long2ObjectMap<IntArrayList> ofKeys = new Long2ObjectOpenHashMap<>();
    for (int i = 0; i < rows.size(); i++) {
      int row = rows.rows()[i];
      if (keys.isNull(row)) {
        ofNulls.add(row);
      } else {
        ofKeys.computeIfAbsent(keys.values()[row], _ -> new IntArrayList()).add(row);
      }
    }
    List<IntArrayList> partitions = new ArrayList<>(ofKeys.size() + 1);
    if (!ofNulls.isEmpty()) {
      partitions.add(ofNulls);
    }
    ofKeys.keySet().longStream().sorted().forEach(key -> partitions.add(ofKeys.get(key)));
    return partitions;
  }

  private static int[] sorted(Selection rows, List<Vector> keys) {
    if (keys.isEmpty() || rows.size() < 2) {
      return Arrays.copyOf(rows.rows(), rows.size());
    }
    int[] order =
        RowSorter.sort(
            new Batch(keys.getFirst().size(), keys).take(rows.rows(), rows.size(), Allocator.HEAP),
            IntStream.range(0, keys.size()).mapToObj(SortKey::ascending).toList());
    Arrays.setAll(order, i -> rows.rows()[order[i]]);
    return order;
  }

  private void add(String partition, int[] rows) {
    if (rows.length == 0 || rows.length >= MIN_ROWS_ALONE) {
      addAlone(partition, rows);
      return;
    }
    if (sharedRows.size() + rows.length > TableWriter.ROW_GROUP_ROWS
        || sharedRanges.size() == MAX_RANGES_IN_GROUP) {
      endSharedGroup();
    }
    sharedRanges.add(new Footer.Range(rows.length, partition));
    sharedRows.addElements(sharedRows.size(), rows);
  }

  /// Cuts the rows into groups of one size, so that none is a small remainder.
  private void addAlone(String partition, int[] rows) {
    endSharedGroup();
    int from = 0;
    for (int left = Math.ceilDiv(rows.length, TableWriter.ROW_GROUP_ROWS); left > 0; left--) {
      int size = (rows.length - from) / left;
      groups.add(
          new Group(
              List.of(new Footer.Range(size, partition)),
              Arrays.copyOfRange(rows, from, from + size)));
      from += size;
    }
  }

  private void endSharedGroup() {
    if (!sharedRanges.isEmpty()) {
      groups.add(new Group(List.copyOf(sharedRanges), sharedRows.toIntArray()));
      sharedRanges.clear();
      sharedRows.clear();
    }
  }
}
