package dev.freshet.engine.function.aggregate;

import dev.freshet.engine.function.Groups;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.ConstantVector;
import dev.freshet.storage.vector.DictionaryVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/// A batch of an aggregate's inputs, with the group of each row.
record Rows(Groups groups, List<Vector> inputs) {
  /// The rows whose first input is not NULL. Costs nothing where that input has no null mask.
  Rows withoutNulls(Allocator allocator) {
    if (!hasNullMask(inputs.getFirst())) {
      return this;
    }
    boolean[] nulls = inputs.getFirst().flatten(allocator).nulls();
    if (nulls == null) {
      return this;
    }
    int[] allIds = groups.ids();
    int[] ids = allocator.ints(groups.rows());
    int[] rows = allocator.ints(groups.rows());
    int kept = 0;
    for (int row = 0; row < groups.rows(); row++) {
      ids[kept] = allIds[row];
      rows[kept] = row;
      kept += nulls[row] ? 0 : 1;
    }
    List<Vector> views = new ArrayList<>(inputs.size());
    for (Vector input : inputs) {
      views.add(DictionaryVector.view(input, rows, kept, allocator));
    }
    return new Rows(new Groups(ids, kept, groups.count()), views);
  }

  private static boolean hasNullMask(Vector vector) {
    return switch (vector) {
      case FlatVector flat -> flat.nulls() != null;
      case ConstantVector constant -> constant.value().isNull(0);
      case DictionaryVector coded -> coded.dictionary().nulls() != null;
    };
  }
}
