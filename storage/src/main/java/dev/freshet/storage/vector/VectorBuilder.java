package dev.freshet.storage.vector;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Collects copies of values into a flat vector. Its subclasses also take values unboxed.
public abstract sealed class VectorBuilder
    permits LongBuilder, DoubleBuilder, DecimalBuilder, BytesBuilder, ArrayBuilder, StructBuilder {
  private static final int MAX_SIZE = Integer.MAX_VALUE - 64;

  private int size;
  private int capacity;
  private boolean @Nullable [] nulls;

  public static VectorBuilder of(Type type) {
    return switch (type) {
      case ScalarType.FLOAT64 -> new DoubleBuilder();
      case ScalarType.NUMERIC -> new DecimalBuilder();
      case ScalarType scalar when scalar.isHeldAsBytes() -> new BytesBuilder(scalar);
      case ScalarType scalar -> new LongBuilder(scalar);
      case ArrayType array -> new ArrayBuilder(array);
      case StructType struct -> new StructBuilder(struct);
    };
  }

  public final int size() {
    return size;
  }

  public final void appendNull() {
    int row = addRows(1);
    writeFiller(row);
    writableNulls()[row] = true;
  }

  /// Appends a value boxed as [Type] describes.
  public final void append(@Nullable Object value) {
    if (value == null) {
      appendNull();
    } else {
      appendValue(value);
    }
  }

  public final void appendAll(Vector source) {
    if (source instanceof DictionaryVector coded) {
      appendFlat(coded.dictionary(), coded.codes(), coded.size());
    } else {
      appendRows(source, Selection.all(source.size()).rows(), source.size());
    }
  }

  public final void appendRows(Vector source, int[] rows, int count) {
    switch (source) {
      case FlatVector flat -> appendFlat(flat, rows, count);
      case ConstantVector constant -> appendFlat(constant.value(), new int[count], count);
      case DictionaryVector coded ->
          appendFlat(
              coded.dictionary(), Gather.ints(coded.codes(), rows, count, Allocator.HEAP), count);
    }
  }

  private void appendFlat(FlatVector source, int[] rows, int count) {
    int first = addRows(count);
    writeRows(first, source, rows, count);
    boolean[] sourceNulls = source.nulls();
    for (int i = 0; sourceNulls != null && i < count; i++) {
      if (sourceNulls[rows[i]]) {
        writableNulls()[first + i] = true;
      }
    }
  }

  /// The rows so far. This copies nothing, and later appends do not change the result.
  public abstract FlatVector build();

  /// Makes room for this many more rows at once, where their number is known.
  public final void reserve(long rows) {
    if (size + rows > capacity) {
      capacity = grown(capacity, size + rows);
      resize(capacity);
      nulls = nulls == null ? null : Arrays.copyOf(nulls, capacity);
    }
  }

  abstract void resize(int rows);

  abstract void appendValue(Object value);

  abstract void writeRows(int first, FlatVector source, int[] rows, int count);

  /// Makes a NULL row's slot safe to read, where zeros are not enough.
  void writeFiller(int row) {}

  /// Adds rows for the caller to write, and returns the first.
  final int addRows(int count) {
    reserve(count);
    size += count;
    return size - count;
  }

  final boolean @Nullable [] nulls() {
    return nulls;
  }

  private boolean[] writableNulls() {
    if (nulls == null) {
      nulls = new boolean[capacity];
    }
    return nulls;
  }

  static int grown(int length, long needed) {
    return (int) Math.max(checkedSize(needed), Math.min(2L * length, MAX_SIZE));
  }

  static int checkedSize(long size) {
    if (size > MAX_SIZE) {
      throw FreshetException.resourcesExceeded("a column in memory exceeds 2^31 values or bytes");
    }
    return (int) size;
  }
}
