package dev.freshet.engine.operator;

import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.Columns;
import dev.freshet.storage.vector.ConstantVector;
import dev.freshet.storage.vector.DictionaryVector;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Rows of two batches side by side, gathered only when a column is asked for.
///
/// @param rightRows the right row of each pair, or nothing to pair every left row with NULLs
record Pairs(int size, Batch left, int[] leftRows, Batch right, int @Nullable [] rightRows)
    implements Columns {
  @Override
  public Vector column(int index, Selection pairs, Allocator allocator) {
    int leftWidth = left.columns().size();
    if (index < leftWidth) {
      return left.column(index).take(pairs.pick(leftRows, allocator), pairs.size(), allocator);
    }
    Vector column = right.column(index - leftWidth);
    return rightRows == null
        ? ConstantVector.of(column.type(), null, pairs.size())
        : DictionaryVector.view(column, pairs.pick(rightRows, allocator), pairs.size(), allocator);
  }

  Batch batch(List<Integer> columns, Selection pairs, Allocator allocator) {
    // Where each left row has one partner, its columns pass as they are.
    boolean leftIsWhole =
        pairs.size() == left.size()
            && size == left.size()
            && Arrays.equals(leftRows, 0, size, Selection.all(size).rows(), 0, size);
    List<Vector> vectors = new ArrayList<>(columns.size());
    for (int index : columns) {
      vectors.add(
          leftIsWhole && index < left.columns().size()
              ? left.column(index)
              : column(index, pairs, allocator));
    }
    return new Batch(pairs.size(), vectors);
  }
}
