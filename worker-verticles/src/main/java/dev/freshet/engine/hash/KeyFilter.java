package dev.freshet.engine.hash;

import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.Hashes;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Tells a scan which rows cannot match one key of a join: exactly for dense integers, and by a
/// Bloom filter otherwise. It may let a row by that has no match, and never stops one that has.
public final class KeyFilter {
  private static final int KEYS_PER_WORD = 4;

  private final FlatVector keys;
  private final @Nullable DenseKeys dense;
  private final long[] bloom;
  private int least = -1;
  private int greatest = -1;

  KeyFilter(FlatVector keys, @Nullable DenseKeys dense) {
    this.keys = keys;
    this.dense = dense;
    this.bloom =
        new long[dense != null ? 0 : Integer.highestOneBit(keys.size() / KEYS_PER_WORD + 1) * 2];
    if (dense == null) {
      long[] hashes = Hashes.of(List.of(keys), keys.size(), Allocator.HEAP);
      for (int row = 0; row < keys.size(); row++) {
        bloom[wordOf(hashes[row])] |= bitsOf(hashes[row]);
      }
    }
    for (int row = 0; row < keys.size(); row++) {
      if (!keys.isNull(row)) {
        least = least < 0 || keys.compareValues(row, keys, least) < 0 ? row : least;
        greatest = greatest < 0 || keys.compareValues(row, keys, greatest) > 0 ? row : greatest;
      }
    }
  }

  /// Whether any key may lie between the bounds at `index`. A NULL bound is unknown.
  public boolean overlaps(FlatVector min, FlatVector max, int index) {
    return least >= 0
        && (min.isNull(index) || min.compareValues(index, keys, greatest) <= 0)
        && (max.isNull(index) || max.compareValues(index, keys, least) >= 0);
  }

  /// Those of `rows` that may match, given their values.
  public Selection select(Vector values, Selection rows, Allocator allocator) {
    FlatVector flat = values.flatten(allocator);
    long[] flags = allocator.longs(rows.size());
    if (dense != null) {
      dense.test(((LongVector) flat).values(), rows.size(), flags);
    } else {
      long[] hashes = Hashes.of(List.of(flat), rows.size(), allocator);
      for (int i = 0; i < rows.size(); i++) {
        flags[i] = (bitsOf(hashes[i]) & ~bloom[wordOf(hashes[i])]) == 0 ? 1 : 0;
      }
    }
    return rows.keep(flags, allocator);
  }

  long retainedBytes() {
    return dense != null ? dense.retainedBytes() : 8L * bloom.length;
  }

  private int wordOf(long hash) {
    return (int) (hash >>> 32) & (bloom.length - 1);
  }

  /// Three bits in one word, so that a look-up is one cache miss.
  private static long bitsOf(long hash) {
    return (1L << hash) | (1L << (hash >>> 6)) | (1L << (hash >>> 12));
  }
}
