package dev.freshet.storage.vector;

import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.List;
import java.util.stream.IntStream;

/// Finds the order of a batch's rows. Rows that tie keep the order they had.
///
/// A radix sort on a 64-bit prefix of the first key does most of the work. Rows that tie on that
/// key go on to the next; only those that the prefix cannot tell apart are compared one by one.
public final class RowSorter {
  private static final int MIN_RADIX_ROWS = 32;

  private final List<SortKey> keys;
  private final List<FlatVector> columns;
  private final int[] order;
  private final long[] prefixes;

  private RowSorter(Batch batch, List<SortKey> keys) {
    this.keys = keys;
    this.columns =
        keys.stream().map(key -> batch.column(key.column()).flatten(Allocator.HEAP)).toList();
    this.order = IntStream.range(0, batch.size()).toArray();
    this.prefixes = new long[batch.size()];
  }

  /// The batch's row numbers, in the order of `keys`.
  public static int[] sort(Batch batch, List<SortKey> keys) {
    RowSorter sorter = new RowSorter(batch, keys);
    sorter.sort(0, batch.size(), 0);
    return sorter.order;
  }

  private void sort(int from, int to, int level) {
    if (level == keys.size()) {
      return;
    }
    if (to - from < MIN_RADIX_ROWS) {
      sortByComparing(from, to, level);
      return;
    }
    SortKey key = keys.get(level);
    FlatVector column = columns.get(level);
    for (int i = from; i < to; i++) {
      prefixes[order[i]] = prefix(key, column, order[i]);
    }
    LongArrays.radixSortIndirect(order, prefixes, from, to, true);
    for (int start = from; start < to; ) {
      int end = start + 1;
      boolean tied = true;
      for (; end < to && prefixes[order[end]] == prefixes[order[start]]; end++) {
        tied = tied && column.compare(order[start], column, order[end]) == 0;
      }
      if (!tied) {
        sortByComparing(start, end, level);
      } else if (end - start > 1) {
        sort(start, end, level + 1);
      }
      start = end;
    }
  }

  private void sortByComparing(int from, int to, int firstLevel) {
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
        });
  }

  /// A long that never orders two rows against their key, though it may tie them.
  private static long prefix(SortKey key, FlatVector column, int row) {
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
