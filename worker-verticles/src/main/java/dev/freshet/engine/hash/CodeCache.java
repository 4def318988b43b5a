package dev.freshet.engine.hash;

import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.ConstantVector;
import dev.freshet.storage.vector.DictionaryVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/// Remembers the group of each combination of dictionary codes, so that grouping by coded keys
/// indexes an array and hashes nothing.
final class CodeCache {
  private static final int MAX_COMBINATIONS = 1 << 20;
  private static final int UNKNOWN = -1;
  private static final int ASKED = -2;

  private final List<FlatVector> dictionaries = new ArrayList<>();
  private int[] groups = {};
  private long rowsSeen;
  private boolean cleared;

  /// Whether to use the cache for these keys: all are coded, and enough rows have come with the
  /// same dictionaries to pay for clearing it.
  @SuppressWarnings("ReferenceEquality") // A dictionary is known by its identity.
  boolean covers(List<Vector> keys, int rows) {
    long combinations = 1;
    for (int i = 0; i < keys.size(); i++) {
      FlatVector dictionary;
      switch (keys.get(i)) {
        case DictionaryVector coded -> dictionary = coded.dictionary();
        case ConstantVector constant -> dictionary = constant.value();
        case FlatVector _ -> {
          return false;
        }
      }
      if (i == dictionaries.size() || dictionaries.get(i) != dictionary) {
        dictionaries.subList(i, dictionaries.size()).clear();
        dictionaries.add(dictionary);
        rowsSeen = 0;
        cleared = false;
      }
      combinations = Math.min(combinations * dictionary.size(), MAX_COMBINATIONS + 1);
    }
    rowsSeen += rows;
    if (!cleared && combinations <= Math.min(rowsSeen, MAX_COMBINATIONS)) {
      groups = combinations > groups.length ? new int[(int) combinations] : groups;
      Arrays.fill(groups, 0, (int) combinations, UNKNOWN);
      cleared = true;
    }
    return cleared;
  }

  /// The group of each row. `resolve` is given one row for each combination not seen before.
  int[] lookUp(Batch keys, Allocator allocator, Function<Batch, int[]> resolve) {
    int rows = keys.size();
    int[] codes = combine(keys, allocator);
    int[] ids = allocator.ints(rows);
    if (translate(codes, ids, rows)) {
      return ids;
    }
    int[] missed = allocator.ints(rows);
    int count = 0;
    for (int row = 0; row < rows; row++) {
      if (groups[codes[row]] == UNKNOWN) {
        groups[codes[row]] = ASKED;
        missed[count++] = row;
      }
    }
    int[] found = resolve.apply(keys.take(missed, count, allocator));
    for (int i = 0; i < count; i++) {
      groups[codes[missed[i]]] = found[i];
    }
    translate(codes, ids, rows);
    return ids;
  }

  long retainedBytes() {
    return 4L * groups.length;
  }

  private static int[] combine(Batch keys, Allocator allocator) {
    int rows = keys.size();
    int[] combined = allocator.ints(rows);
    Arrays.fill(combined, 0, rows, 0);
    for (Vector key : keys.columns()) {
      if (key instanceof DictionaryVector(int _, int[] codes, FlatVector dictionary)) {
        int radix = dictionary.size();
        for (int row = 0; row < rows; row++) {
          combined[row] = combined[row] * radix + codes[row];
        }
      }
    }
    return combined;
  }

  /// Returns whether every combination was known.
  private boolean translate(int[] codes, int[] ids, int rows) {
    int[] known = groups;
    int signs = 0;
    for (int row = 0; row < rows; row++) {
      int id = known[codes[row]];
      ids[row] = id;
      signs |= id;
    }
    return signs >= 0;
  }
}
