package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.type.ScalarType.BOOL;

import dev.freshet.engine.function.Invocation;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.LongVector;

/// Three-valued logic on whole vectors, for operators that are made of comparisons.
final class Logic {
  private Logic() {}

  static LongVector not(LongVector truths, Allocator allocator) {
    int size = truths.size();
    long[] values = truths.values();
    long[] out = allocator.longs(size);
    for (int row = 0; row < size; row++) {
      out[row] = values[row] ^ 1;
    }
    return new LongVector(BOOL, size, out, truths.nulls());
  }

  static LongVector and(LongVector left, LongVector right, Allocator allocator) {
    int size = left.size();
    long[] a = left.values();
    long[] b = right.values();
    long[] out = allocator.longs(size);
    if (left.nulls() == null && right.nulls() == null) {
      for (int row = 0; row < size; row++) {
        out[row] = a[row] & b[row];
      }
      return new LongVector(BOOL, size, out, null);
    }
    boolean[] nulls = allocator.booleans(size);
    for (int row = 0; row < size; row++) {
      boolean possible = (left.isNull(row) | (a[row] != 0)) & (right.isNull(row) | (b[row] != 0));
      out[row] = possible ? 1 : 0;
      nulls[row] = possible & (left.isNull(row) | right.isNull(row));
    }
    return new LongVector(BOOL, size, out, nulls);
  }

  static LongVector isNull(Invocation call) {
    boolean[] nulls = call.argument(0).nulls();
    if (nulls == null) {
      return Results.repeated(call, BOOL, 0);
    }
    int size = call.size();
    long[] out = Results.newLongs(call);
    for (int row = 0; row < size; row++) {
      out[row] = nulls[row] ? 1 : 0;
    }
    return Results.of(call, BOOL, out);
  }
}
