package dev.freshet.storage.vector;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.List;
import java.util.stream.IntStream;

/// Finds the order of a batch's rows. Rows that tie keep the order they had.
///
/// A radix sort on a 64-bit prefix of the first key does most of the work. Rows that tie on that
/// key go on to the next; only those that the prefix cannot tell apart are compared one by one.
public final class RowSorter {

  /// Ranges of ties whose next keys are fetched together, so that their cache misses overlap.
  private static final int RANGES_AT_ONCE = 256;

  private final List<SortKey> keys;
  private final List<FlatVector> columns;
  private final int[] order;
  private final int[] spare;

  /// Beside `order`.
  private final long[] prefixes;

  private final PrefixSorter byPrefix;

  private RowSorter(Batch batch, List<SortKey> keys) {
    this.keys = keys;
    this.columns =
        keys.stream().map(key -> batch.column(key.column()).flatten(Allocator.HEAP)).toList();
    this.order = IntStream.range(0, batch.size()).toArray();
    this.prefixes = new long[batch.size()];
    this.spare = new int[batch.size()];
    this.byPrefix = new PrefixSorter(prefixes, order, spare);
  }

  /// The batch's row numbers, in the order of `keys`.
  public static int[] sort(Batch batch, List<SortKey> keys) {
    RowSorter sorter = new RowSorter(batch, keys);
    sorter.sortRanges(IntArrayList.of(0, batch.size()), 0);
    return sorter.order;
  }

  /// Sorts ranges, given by their two ends, whose rows tie on the keys before `level`.
  private void sortRanges(IntArrayList ranges, int level) {
    if (level == keys.size() || ranges.isEmpty()) {
      return;
    }
    SortKey key = keys.get(level);
    FlatVector column = columns.get(level);
    for (int range = 0; range < ranges.size(); range += 2) {
      for (int i = ranges.getInt(range), to = ranges.getInt(range + 1); i < to; i++) {
        prefixes[i] = prefix(key, column, order[i]);
      }
    }
    IntArrayList ties = new IntArrayList();
    for (int range = 0; range < ranges.size(); range += 2) {
      sortRange(ranges.getInt(range), ranges.getInt(range + 1), level, ties);
    }
    sortRanges(ties, level + 1);
  }

  private void sortRange(int from, int to, int level, IntArrayList ties) {
    byPrefix.sort(from, to);
    FlatVector column = columns.get(level);
    boolean exact = hasExactPrefixes(column);
    if (exact && level == keys.size() - 1) {
      return;
    }
    for (int start = from; start < to; ) {
      int end = start + 1;
      boolean tied = true;
      for (; end < to && prefixes[end] == prefixes[start]; end++) {
        tied = tied && (exact || column.compare(order[start], column, order[end]) == 0);
      }
      if (!tied) {
        sortByComparing(start, end, level);
      } else if (end - start > 1) {
        ties.add(start);
        ties.add(end);
      }
      if (ties.size() == 2 * RANGES_AT_ONCE) {
        sortRanges(ties, level + 1);
        ties.clear();
      }
      start = end;
    }
  }

  /// Whether rows with the same [#prefix] tie.
  public static boolean hasExactPrefixes(FlatVector column) {
    return column.nulls() == null
        && (column instanceof LongVector || column instanceof DoubleVector);
  }

  private void sortByComparing(int from, int to, int firstLevel) {
    System.arraycopy(order, from, spare, from, to - from);
    IntArrays.mergeSort(
        order,
        from,
        to,
        (left, right) -> {
          int result = 0;
          for (int level = firstLevel; result == 0 && level < keys.size(); level++) {
            FlatVector column = columns.get(level);
            result = keys.get(level).compare(column, left, column, right);
          }
          return result;
        },
        spare);
  }

  /// A long that never orders two rows against their key, though it may tie them. Those of NUMERIC
  /// values compare only within one vector.
  public static long prefix(SortKey key, FlatVector column, int row) {
    if (column.isNull(row)) {
      return key.nullsFirst() ? Long.MIN_VALUE : Long.MAX_VALUE;
    }
    long prefix =
        switch (column) {
          case LongVector _, DoubleVector _ -> column.digest(row);
          case DecimalVector decimals -> decimalPrefix(decimals, row);
          case BytesVector bytes ->
              Long.reverseBytes(Hashes.word(bytes.data(), bytes.starts()[row], bytes.ends()[row]))
                  ^ Long.MIN_VALUE;
          case ArrayVector _, StructVector _ -> 0;
        };
    return key.descending() ? ~prefix : prefix;
  }

  private static long decimalPrefix(DecimalVector decimals, int row) {
    long low = decimals.low()[row];
    long[] high = decimals.high();
    if (high == null || high[row] == low >> 63) {
      return low;
    }
    return high[row] < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
  }
}
