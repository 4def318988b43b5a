package dev.freshet.storage.vector;

import dev.freshet.storage.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The values of one column for some rows.
public sealed interface Vector permits FlatVector, ConstantVector, DictionaryVector {
  Type type();

  int size();

  boolean isNull(int row);

  /// One value, boxed as [Type] describes. Not for hot paths.
  @Nullable Object get(int row);

  /// The same values, one slot a row.
  FlatVector flatten(Allocator allocator);

  /// The values of the first `count` of `rows`, which may repeat and be in any order.
  Vector take(int[] rows, int count, Allocator allocator);

  default Vector take(Selection rows, Allocator allocator) {
    return rows.isPrefix() && rows.size() == size()
        ? this
        : take(rows.rows(), rows.size(), allocator);
  }

  /// The heap that this vector keeps alive, shared arrays included.
  long retainedBytes();

  /// The same values in arrays of their own, with no gaps.
  default FlatVector copy() {
    VectorBuilder builder = VectorBuilder.of(type());
    builder.appendAll(this);
    return builder.build();
  }

  static List<FlatVector> flatten(List<Vector> vectors, Allocator allocator) {
    List<FlatVector> flat = new ArrayList<>(vectors.size());
    for (Vector vector : vectors) {
      flat.add(vector.flatten(allocator));
    }
    return flat;
  }

  static FlatVector of(Type type, List<? extends @Nullable Object> values) {
    VectorBuilder builder = VectorBuilder.of(type);
    values.forEach(builder::append);
    return builder.build();
  }
}
