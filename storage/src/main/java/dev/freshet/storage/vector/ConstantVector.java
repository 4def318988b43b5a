package dev.freshet.storage.vector;

import dev.freshet.storage.type.Type;
import java.util.Arrays;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/// The first row of `value`, repeated.
public record ConstantVector(int size, FlatVector value) implements Vector {
  public static ConstantVector of(Type type, @Nullable Object value, int size) {
    return new ConstantVector(size, Vector.of(type, Collections.singletonList(value)));
  }

  @Override
  public Type type() {
    return value.type();
  }

  @Override
  public boolean isNull(int row) {
    return value.isNull(0);
  }

  @Override
  public @Nullable Object get(int row) {
    return value.get(0);
  }

  @Override
  public FlatVector flatten(Allocator allocator) {
    int[] zeros = allocator.ints(size);
    Arrays.fill(zeros, 0, size, 0);
    return value.take(zeros, size, allocator);
  }

  @Override
  public ConstantVector take(int[] rows, int count, Allocator allocator) {
    return new ConstantVector(count, value);
  }

  @Override
  public long retainedBytes() {
    return value.retainedBytes();
  }
}
