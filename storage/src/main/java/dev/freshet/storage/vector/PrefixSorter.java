package dev.freshet.storage.vector;

/// Sorts longs, and the row number beside each. It is stable.
///
/// Each pass deals a range out by the highest bits in which its values differ, reading and writing
/// in order, so that the next pass works in cache.
final class PrefixSorter {
  private static final int MAX_INSERTED = 24;
  private static final int MAX_DIGIT_BITS = 11;

  private final long[] prefixes;
  private final int[] rows;
  private final long[] sparePrefixes;
  private final int[] spareRows;

  PrefixSorter(long[] prefixes, int[] rows, int[] spareRows) {
    this.prefixes = prefixes;
    this.rows = rows;
    this.sparePrefixes = new long[rows.length];
    this.spareRows = spareRows;
  }

  void sort(int from, int to) {
    if (to - from <= MAX_INSERTED) {
      insert(from, to);
      return;
    }
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    for (int i = from; i < to; i++) {
      least = Math.min(least, prefixes[i]);
      greatest = Math.max(greatest, prefixes[i]);
    }
    if (least == greatest) {
      return;
    }
    int bits = Math.min(MAX_DIGIT_BITS, Integer.SIZE - 1 - Integer.numberOfLeadingZeros(to - from));
    int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(greatest - least) - bits);
    int[] ends = deal(from, to, least, shift, 1 << bits);
    for (int digit = 0, start = from; shift > 0 && digit < ends.length; start = ends[digit++]) {
      if (ends[digit] - start > 1) {
        sort(start, ends[digit]);
      }
    }
  }

  /// Returns where each digit's values end.
  private int[] deal(int from, int to, long least, int shift, int digits) {
    int[] places = new int[digits];
    for (int i = from; i < to; i++) {
      places[(int) ((prefixes[i] - least) >>> shift)]++;
    }
    for (int digit = 0, place = from; digit < digits; digit++) {
      int count = places[digit];
      places[digit] = place;
      place += count;
    }
    for (int i = from; i < to; i++) {
      int place = places[(int) ((prefixes[i] - least) >>> shift)]++;
      sparePrefixes[place] = prefixes[i];
      spareRows[place] = rows[i];
    }
    System.arraycopy(sparePrefixes, from, prefixes, from, to - from);
    System.arraycopy(spareRows, from, rows, from, to - from);
    return places;
  }

  private void insert(int from, int to) {
    for (int i = from + 1; i < to; i++) {
      long prefix = prefixes[i];
      int row = rows[i];
      int place = i;
      for (; place > from && prefixes[place - 1] > prefix; place--) {
        prefixes[place] = prefixes[place - 1];
        rows[place] = rows[place - 1];
      }
      prefixes[place] = prefix;
      rows[place] = row;
    }
  }
}
