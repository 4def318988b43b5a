package dev.freshet.engine.operator;

import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.SortKey;
import dev.freshet.storage.vector.Vector;

/// The first key of the worst row that a top-N keeps. A row whose key comes later cannot get in.
///
/// @param worst that one value
record Threshold(SortKey key, FlatVector worst) {
  static Threshold at(SortKey key, Vector values, int row) {
    return new Threshold(key, values.take(new int[] {row}, 1, Allocator.HEAP).copy());
  }

  boolean admits(FlatVector values, int row) {
    return key.compare(values, row, worst, 0) <= 0;
  }

  /// Those of `rows` that may get in, given their keys.
  Selection select(Vector keys, Selection rows, Allocator allocator) {
    FlatVector values = keys.flatten(allocator);
    long[] flags = allocator.longs(rows.size());
    if (values instanceof LongVector longs && longs.nulls() == null && !worst.isNull(0)) {
      long flip = key.descending() ? -1 : 0;
      long limit = ((LongVector) worst).values()[0] ^ flip;
      long[] slots = longs.values();
      for (int i = 0; i < rows.size(); i++) {
        flags[i] = (slots[i] ^ flip) <= limit ? 1 : 0;
      }
    } else {
      for (int i = 0; i < rows.size(); i++) {
        flags[i] = admits(values, i) ? 1 : 0;
      }
    }
    return rows.keep(flags, allocator);
  }
}
