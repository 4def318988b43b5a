package dev.freshet.engine.function.aggregate;

import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.Vector;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/// One value of any type, perhaps NULL, with its type's own equality and order. NULL comes first.
record Item(FlatVector vector, int row) implements Comparable<Item> {
  /// The objects of a kept item, besides its value.
  private static final int OVERHEAD_BYTES = 96;

  static Item of(Type type, @Nullable Object value) {
    return new Item(Vector.of(type, Collections.singletonList(value)), 0);
  }

  /// The same value, no longer on loan.
  Item kept() {
    return new Item(vector.take(new int[] {row}, 1, Allocator.HEAP).copy(), 0);
  }

  boolean isNull() {
    return vector.isNull(row);
  }

  @Nullable Object value() {
    return vector.get(row);
  }

  long keptBytes() {
    return OVERHEAD_BYTES + vector.retainedBytes();
  }

  @Override
  public int compareTo(Item other) {
    return isNull() || other.isNull()
        ? Boolean.compare(other.isNull(), isNull())
        : vector.compareValues(row, other.vector, other.row);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Item item && compareTo(item) == 0;
  }

  @Override
  public int hashCode() {
    return isNull() ? 0 : Long.hashCode(vector.digest(row));
  }
}
