package dev.freshet.server.job;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.memory.HeapLimits;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.ArrayVector;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.StructVector;
import dev.freshet.storage.vector.ValueSizes;
import dev.freshet.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/// Prepares a result's batches for clients: checks them, and cuts them to a frame's size.
final class ResultRows {
  /// JSON takes at most six times a value's size, so a frame stays under a mebibyte.
  private static final long MAX_SLICE_BYTES = 160 << 10;

  private ResultRows() {}

  /// The same rows in order, in slices that are small or have one row.
  static List<Batch> slices(Batch batch, List<Field> fields) {
    Batch rows = flatten(batch);
    for (int i = 0; i < fields.size(); i++) {
      FlatVector column = rows.column(i).flatten(Allocator.HEAP);
      for (int row = 0; !(column.type() instanceof ScalarType) && row < rows.size(); row++) {
        refuseNullElements(column, row, fields.get(i).name());
      }
    }
    List<Batch> slices = new ArrayList<>();
    int from = 0;
    while (from < rows.size()) {
      int to = Math.max(endOfSlice(rows, from), from + 1);
      if (size(rows, from) > HeapLimits.ROW_BYTES) {
        throw FreshetException.resourcesExceeded(
            "a row of the result is larger than " + (HeapLimits.ROW_BYTES >> 20) + " MiB");
      }
      slices.add(rows.slice(from, to, Allocator.HEAP));
      from = to;
    }
    return slices;
  }

  /// How many of the first rows make a small slice, which may be none.
  static int fitting(Batch batch) {
    return endOfSlice(flatten(batch), 0);
  }

  private static Batch flatten(Batch batch) {
    return new Batch(
        batch.size(),
        batch.columns().stream().<Vector>map(column -> column.flatten(Allocator.HEAP)).toList());
  }

  private static int endOfSlice(Batch rows, int from) {
    long bytes = 0;
    for (int row = from; row < rows.size(); row++) {
      bytes += size(rows, row);
      if (bytes > MAX_SLICE_BYTES) {
        return row;
      }
    }
    return rows.size();
  }

  private static long size(Batch rows, int row) {
    long bytes = 0;
    for (Vector column : rows.columns()) {
      bytes += ValueSizes.bytes((FlatVector) column, row);
    }
    return bytes;
  }

  private static void refuseNullElements(FlatVector vector, int row, String column) {
    if (vector instanceof ArrayVector array && !array.isNull(row)) {
      for (int element = array.starts()[row]; element < array.ends()[row]; element++) {
        if (array.elements().isNull(element)) {
          throw FreshetException.invalidQuery(
              "Array cannot have a null element; error in writing field " + column);
        }
        refuseNullElements(array.elements(), element, column);
      }
    } else if (vector instanceof StructVector struct && !struct.isNull(row)) {
      for (FlatVector field : struct.fields()) {
        refuseNullElements(field, row, column);
      }
    }
  }
}
