package dev.freshet.storage.vector;

import dev.freshet.storage.type.Type;
import org.jspecify.annotations.Nullable;

/// Rows given as positions in `dictionary`, whose entries may be NULL, repeated or unused.
///
/// Work on the entries is remembered for as long as batches bring the same `dictionary` object.
public record DictionaryVector(int size, int[] codes, FlatVector dictionary) implements Vector {
  /// Like [Vector#take], but copies no value. The result shares `rows`.
  public static Vector view(Vector vector, int[] rows, int count, Allocator allocator) {
    return vector instanceof FlatVector flat
        ? new DictionaryVector(count, rows, flat)
        : vector.take(rows, count, allocator);
  }

  @Override
  public Type type() {
    return dictionary.type();
  }

  @Override
  public boolean isNull(int row) {
    return dictionary.isNull(codes[row]);
  }

  @Override
  public @Nullable Object get(int row) {
    return dictionary.get(codes[row]);
  }

  @Override
  public FlatVector flatten(Allocator allocator) {
    return dictionary.take(codes, size, allocator);
  }

  @Override
  public DictionaryVector take(int[] rows, int count, Allocator allocator) {
    return new DictionaryVector(count, Gather.ints(codes, rows, count, allocator), dictionary);
  }

  @Override
  public long retainedBytes() {
    return 4L * codes.length + dictionary.retainedBytes();
  }
}
