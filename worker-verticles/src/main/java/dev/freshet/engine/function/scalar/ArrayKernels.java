package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.type.ScalarType.INT64;

import dev.freshet.engine.function.Invocation;
import dev.freshet.engine.function.Kernel;
import dev.freshet.storage.memory.HeapLimits;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.ArrayBuilder;
import dev.freshet.storage.vector.ArrayVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.ValueSizes;
import dev.freshet.storage.vector.VectorBuilder;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;

/// Builds arrays from values and from other arrays, and picks elements out.
final class ArrayKernels {
  private ArrayKernels() {}

  /// The constructor: an array of the arguments.
  static Kernel of(ArrayType type) {
    return call -> {
      int size = call.size();
      int length = call.arguments().size();
      HeapLimits.checkBatchBytes((long) Long.BYTES * size * length);
      if (!(type.element() instanceof ScalarType scalar) || scalar.isHeldAsBytes()) {
        checkCopies(call);
      }
      int[] order = call.allocator().ints(size * length);
      int[] starts = call.allocator().ints(size);
      int[] ends = call.allocator().ints(size);
      for (int row = 0; row < size; row++) {
        starts[row] = row * length;
        ends[row] = starts[row] + length;
        for (int element = 0; element < length; element++) {
          order[starts[row] + element] = element * size + row;
        }
      }
      FlatVector elements =
          endToEnd(type.element(), call.arguments()).take(order, size * length, call.allocator());
      return new ArrayVector(type, size, elements, starts, ends, null);
    };
  }

  /// Rows may share one long value, which an array copies for each.
  private static void checkCopies(Invocation call) {
    long bytes = 0;
    for (FlatVector argument : call.arguments()) {
      for (int row = 0; row < call.size(); row++) {
        bytes += ValueSizes.bytes(argument, row);
        HeapLimits.checkBatchBytes(bytes);
      }
    }
  }

  /// One vector of all the rows of several.
  static FlatVector endToEnd(Type type, List<FlatVector> vectors) {
    VectorBuilder all = VectorBuilder.of(type);
    all.reserve(vectors.stream().mapToInt(FlatVector::size).sum());
    vectors.forEach(all::appendAll);
    return all.build();
  }

  static FlatVector length(Invocation call) {
    ArrayVector arrays = (ArrayVector) call.argument(0);
    long[] out = Results.newLongs(call);
    for (int row = 0; row < call.size(); row++) {
      out[row] = arrays.length(row);
    }
    return Results.of(call, INT64, out);
  }

  /// The element at an index that counts from `base`.
  static FlatVector element(Invocation call, int base) {
    ArrayVector arrays = (ArrayVector) call.argument(0);
    long[] indexes = call.longs(1);
    int[] chosen = call.allocator().ints(call.size());
    for (int row = 0; row < call.size(); row++) {
      long index = indexes[row];
      boolean inside = index >= base && index - base < arrays.length(row);
      chosen[row] = inside ? arrays.starts()[row] + (int) index - base : 0;
      if (!inside && !call.isNull(row)) {
        String side = index < base ? "underflow" : "overflow";
        call.fail(row, "Array index " + index + " is out of bounds (" + side + ")");
      }
    }
    return arrays.elements().size() == 0
        ? Results.allNull(call, arrays.type().element())
        : arrays.elements().take(chosen, call.size(), call.allocator());
  }

  static FlatVector concat(Invocation call) {
    return copy(call, false);
  }

  static FlatVector reverse(Invocation call) {
    return copy(call, true);
  }

  private static FlatVector copy(Invocation call, boolean backward) {
    checkCopies(call);
    ArrayBuilder out = new ArrayBuilder((ArrayType) call.argument(0).type());
    IntArrayList wanted = new IntArrayList();
    for (int row = 0; row < call.size(); row++) {
      for (int i = 0; i < call.arguments().size() && !call.isNull(row); i++) {
        ArrayVector arrays = (ArrayVector) call.argument(i);
        wanted.clear();
        for (int n = 0; n < arrays.length(row); n++) {
          wanted.add(backward ? arrays.ends()[row] - 1 - n : arrays.starts()[row] + n);
        }
        out.elements().appendRows(arrays.elements(), wanted.elements(), wanted.size());
      }
      out.endArray();
    }
    return out.build();
  }
}
