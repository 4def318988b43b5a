package dev.freshet.engine.hash;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.plan.Step.JoinKey;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.DoubleVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.Scratch;
import dev.freshet.storage.vector.Vector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A join's build side, indexed by key. One serves all of a node's lanes, and none changes it.
public final class JoinTable {
  private final Batch rows;
  private final List<JoinKey> keys;
  private final List<FlatVector> keyColumns;
  private final @Nullable DenseKeys dense;
  private final GroupTable hashed;
  private final Map<Integer, KeyFilter> filters = new HashMap<>();
  private final boolean hasNullKey;

  /// The rows of key `k` are `rowsByKey` from `firsts[k]` up to `firsts[k + 1]`.
  private final int[] firsts;

  private final int[] rowsByKey;

  /// Indexes `rows`, and makes a filter for each key whose number is in `filtered`.
  public JoinTable(Batch rows, List<JoinKey> keys, Set<Integer> filtered) {
    this.rows = rows;
    this.keys = keys;
    keyColumns =
        Vector.flatten(rows.columns(keys.stream().map(JoinKey::build).toList()), Allocator.HEAP);
    hasNullKey = keyColumns.stream().anyMatch(JoinTable::hasNull);
    boolean mayBeDense = keys.size() == 1 && !(hasNullKey && keys.getFirst().nullSafe());
    dense = mayBeDense ? DenseKeys.of(keyColumns.getFirst()) : null;
    hashed = new GroupTable(keyColumns.stream().map(Vector::type).toList());
    int[] ids = dense != null ? find(keyColumns, rows.size(), Allocator.HEAP) : hashAll();
    firsts = countByKey(ids, rows.size(), dense != null ? dense.size() : hashed.size());
    rowsByKey = new int[firsts[firsts.length - 1]];
    for (int row = rows.size() - 1; row >= 0; row--) {
      if (ids[row] >= 0) {
        rowsByKey[--firsts[ids[row]]] = row;
      }
    }
    for (int key : filtered) {
      FlatVector column = keyColumns.get(key);
      filters.put(key, new KeyFilter(column, dense != null ? dense : DenseKeys.of(column)));
    }
  }

  private int[] hashAll() {
    Batch all = new Batch(rows.size(), List.copyOf(keyColumns));
    int[] ids = new int[all.size()];
    Scratch scratch = new Scratch();
    for (int from = 0; from < all.size(); from += Batch.ROWS) {
      scratch.reset();
      Batch part = all.slice(from, Math.min(from + Batch.ROWS, all.size()), scratch);
      System.arraycopy(
          hashed.add(part.columns(), part.size(), scratch).ids(), 0, ids, from, part.size());
    }
    return ids;
  }

  /// Where each key's rows end, and then the total.
  private static int[] countByKey(int[] ids, int rows, int keyCount) {
    int[] ends = new int[keyCount + 1];
    for (int row = 0; row < rows; row++) {
      if (ids[row] >= 0) {
        ends[ids[row]]++;
      }
    }
    for (int key = 1; key <= keyCount; key++) {
      ends[key] += ends[key - 1];
    }
    return ends;
  }

  private static boolean hasNull(FlatVector column) {
    return column.nulls() != null && IntStream.range(0, column.size()).anyMatch(column::isNull);
  }

  /// The number of the key that each probe row equals, or -1.
  public int[] find(List<FlatVector> probeKeys, int size, Allocator allocator) {
    int[] ids =
        dense != null
            ? dense.find(((LongVector) probeKeys.getFirst()).values(), size, allocator)
            : hashed.find(probeKeys, size, allocator);
    for (int i = 0; i < keys.size(); i++) {
      if (dense != null || !keys.get(i).nullSafe()) {
        dropUnequalToThemselves(probeKeys.get(i), ids, size);
      }
    }
    return ids;
  }

  /// The index takes NULL and NaN for values like any other, and `=` does not.
  private static void dropUnequalToThemselves(FlatVector key, int[] ids, int size) {
    boolean[] nulls = key.nulls();
    for (int row = 0; nulls != null && row < size; row++) {
      ids[row] = nulls[row] ? -1 : ids[row];
    }
    if (key instanceof DoubleVector doubles) {
      for (int row = 0; row < size; row++) {
        ids[row] = Double.isNaN(doubles.values()[row]) ? -1 : ids[row];
      }
    }
  }

  public Batch rows() {
    return rows;
  }

  public boolean hasNullKey() {
    return hasNullKey;
  }

  /// Whether no two rows share a key, so that a key's number is also its place in [#rowsByKey].
  public boolean isUnique() {
    return rowsByKey.length == firsts.length - 1;
  }

  /// Where each key's rows start in [#rowsByKey]. They end where the next key's start.
  public int[] firsts() {
    return firsts;
  }

  public int[] rowsByKey() {
    return rowsByKey;
  }

  public KeyFilter filter(int key) {
    return requireNonNull(filters.get(key));
  }

  public long retainedBytes() {
    return rows.retainedBytes()
        + (dense != null ? dense.retainedBytes() : hashed.retainedBytes())
        + 4L * firsts.length
        + 4L * rowsByKey.length
        + filters.values().stream().mapToLong(KeyFilter::retainedBytes).sum();
  }
}
