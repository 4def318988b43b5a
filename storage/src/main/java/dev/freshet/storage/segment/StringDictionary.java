package dev.freshet.storage.segment;

import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.BytesVector;
import dev.freshet.storage.vector.DictionaryVector;
import dev.freshet.storage.vector.Hashes;
import dev.freshet.storage.vector.RowSorter;
import dev.freshet.storage.vector.SortKey;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Finds the dictionary of a chunk's strings, where they repeat enough to be worth one.
final class StringDictionary {
  /// If nearly all of the first rows differ, the rest are not looked at.
  private static final int TRIAL_ROWS = 4096;

  private static final int MAX_TRIAL_ENTRIES = TRIAL_ROWS * 95 / 100;

  private StringDictionary() {}

  /// The values as codes into sorted entries, or null if more than half of them are distinct.
  static @Nullable DictionaryVector encode(BytesVector values) {
    int rows = values.size();
    int[] firstRows = new int[rows / 2];
    int[] codes = new int[rows];
    int[] slots = new int[2 * Integer.highestOneBit(rows + 1)]; // A code plus one, or zero.
    int mask = slots.length - 1;
    int entries = 0;
    for (int row = 0; row < rows; row++) {
      int slot = values.isNull(row) ? 0 : (int) Hashes.mix(values.digest(row)) & mask;
      while (slots[slot] != 0 && !same(values, row, firstRows[slots[slot] - 1])) {
        slot = (slot + 1) & mask;
      }
      if (slots[slot] == 0) {
        if (entries == firstRows.length || (row < TRIAL_ROWS && entries == MAX_TRIAL_ENTRIES)) {
          return null;
        }
        firstRows[entries++] = row;
        slots[slot] = entries;
      }
      codes[row] = slots[slot] - 1;
    }
    return sorted(codes, values.take(firstRows, entries, Allocator.HEAP));
  }

  private static boolean same(BytesVector values, int left, int right) {
    if (values.isNull(left) || values.isNull(right)) {
      return values.isNull(left) && values.isNull(right);
    }
    byte[] data = values.data();
    int[] starts = values.starts();
    int[] ends = values.ends();
    if (values.length(left) <= Long.BYTES) {
      return values.length(left) == values.length(right)
          && Hashes.word(data, starts[left], ends[left])
              == Hashes.word(data, starts[right], ends[right]);
    }
    return Arrays.equals(data, starts[left], ends[left], data, starts[right], ends[right]);
  }

  /// Sorted, equal sets of values give equal dictionaries, which readers then share.
  private static DictionaryVector sorted(int[] codes, BytesVector entries) {
    int[] order =
        RowSorter.sort(new Batch(entries.size(), List.of(entries)), List.of(SortKey.ascending(0)));
    int[] ranks = new int[order.length];
    for (int rank = 0; rank < order.length; rank++) {
      ranks[order[rank]] = rank;
    }
    for (int row = 0; row < codes.length; row++) {
      codes[row] = ranks[codes[row]];
    }
    return new DictionaryVector(
        codes.length, codes, entries.take(order, order.length, Allocator.HEAP));
  }
}
