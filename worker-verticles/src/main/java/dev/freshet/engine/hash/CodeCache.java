package dev.freshet.engine.hash;

import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/// Remembers the group of each combination of [KeyCodes], so that grouping by keys that have them
/// indexes an array and hashes nothing.
final class CodeCache {
  private static final int MAX_COMBINATIONS = 1 << 18;
  private static final int CLEARED_PER_ROW = 8;
  private static final int UNKNOWN = -1;
  private static final int ASKED = -2;

  private final List<KeyCodes> codesOfKeys = new ArrayList<>();
  private int[] groups = {};
  private long rowsSeen;
  private boolean cleared;

  /// Whether to use the cache for these keys: all have codes, and enough rows have come with the
  /// same ones to pay for clearing it.
  boolean covers(List<Vector> keys, int rows) {
    long combinations = 1;
    for (int i = 0; i < keys.size(); i++) {
      if (i == codesOfKeys.size()) {
        codesOfKeys.add(new KeyCodes(MAX_COMBINATIONS));
      }
      KeyCodes.Fit fit = codesOfKeys.get(i).fit(keys.get(i), rows);
      if (fit == KeyCodes.Fit.NONE) {
        return false;
      }
      if (fit == KeyCodes.Fit.CHANGED) {
        rowsSeen = 0;
        cleared = false;
      }
      combinations = Math.min(combinations * codesOfKeys.get(i).count(), MAX_COMBINATIONS + 1);
    }
    rowsSeen += rows;
    if (!cleared && combinations <= Math.min(CLEARED_PER_ROW * rowsSeen, MAX_COMBINATIONS)) {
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
    if (codesOfKeys.isEmpty() && groups[0] == 0) {
      return codes; // With no keys, every code and every group is zero.
    }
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

  private int[] combine(Batch keys, Allocator allocator) {
    int rows = keys.size();
    int[] combined = allocator.ints(rows);
    Arrays.fill(combined, 0, rows, 0);
    for (int i = 0; i < codesOfKeys.size(); i++) {
      codesOfKeys.get(i).append(keys.column(i), combined, rows);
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
