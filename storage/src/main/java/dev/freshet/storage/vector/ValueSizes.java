package dev.freshet.storage.vector;

/// Measures one value, however it is held.
public final class ValueSizes {
  private ValueSizes() {}

  /// Eight bytes for it and for each value within it, and the length of each string.
  public static long bytes(FlatVector vector, int row) {
    return measure(vector, row, Long.BYTES, 1);
  }

  /// One for it, and for each value within it.
  public static long parts(FlatVector vector, int row) {
    return measure(vector, row, 1, 0);
  }

  private static long measure(FlatVector vector, int row, int perValue, int perByte) {
    long size = perValue;
    if (vector instanceof BytesVector text && !text.isNull(row)) {
      size += (long) perByte * text.length(row);
    } else if (vector instanceof ArrayVector array && !array.isNull(row)) {
      for (int element = array.starts()[row]; element < array.ends()[row]; element++) {
        size += measure(array.elements(), element, perValue, perByte);
      }
    } else if (vector instanceof StructVector struct && !struct.isNull(row)) {
      for (FlatVector field : struct.fields()) {
        size += measure(field, row, perValue, perByte);
      }
    }
    return size;
  }
}
