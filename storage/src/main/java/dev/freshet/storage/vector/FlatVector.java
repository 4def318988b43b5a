package dev.freshet.storage.vector;

import org.jspecify.annotations.Nullable;

/// A vector with a slot for each row. A NULL row's slot is safe to read and means nothing.
///
/// Equality, order and hash here are those of GROUP BY and ORDER BY: NULL is least, then NaN; each
/// equals itself, and -0.0 equals 0.0. They do not depend on how a value is held.
public sealed interface FlatVector extends Vector
    permits LongVector, DoubleVector, DecimalVector, BytesVector, ArrayVector, StructVector {
  /// Which rows are NULL. Absent when none is; when present, still none may be.
  boolean @Nullable [] nulls();

  FlatVector withNulls(boolean @Nullable [] nulls);

  /// The first rows, in the same arrays.
  FlatVector head(int rows);

  @Override
  FlatVector take(int[] rows, int count, Allocator allocator);

  /// Boxes a value that is not NULL.
  Object value(int row);

  /// Orders two values of one type, neither of them NULL.
  int compareValues(int row, FlatVector other, int otherRow);

  /// Sixty-four bits that equal values share, for a value that is not NULL. See [Hashes].
  long digest(int row);

  @Override
  default boolean isNull(int row) {
    boolean[] nulls = nulls();
    return nulls != null && nulls[row];
  }

  @Override
  default @Nullable Object get(int row) {
    return isNull(row) ? null : value(row);
  }

  @Override
  default FlatVector flatten(Allocator allocator) {
    return this;
  }

  default int compare(int row, FlatVector other, int otherRow) {
    boolean isNull = isNull(row);
    boolean otherIsNull = other.isNull(otherRow);
    return isNull || otherIsNull
        ? Boolean.compare(otherIsNull, isNull)
        : compareValues(row, other, otherRow);
  }
}
