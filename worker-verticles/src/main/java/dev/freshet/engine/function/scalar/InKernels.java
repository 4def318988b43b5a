package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.type.ScalarType.BOOL;

import dev.freshet.engine.function.CallSite;
import dev.freshet.engine.function.Invocation;
import dev.freshet.engine.function.Kernel;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.ArrayVector;
import dev.freshet.storage.vector.DoubleVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.StructVector;
import dev.freshet.storage.vector.Vector;
import dev.freshet.storage.vector.VectorBuilder;
import java.util.List;
import java.util.Optional;

/// IN: true if a candidate equals the value, else NULL if one might, else false.
final class InKernels {
  private InKernels() {}

  static Kernel inList(CallSite site) {
    Type type = site.argumentTypes().getFirst();
    List<Optional<FlatVector>> items = site.constants().subList(1, site.constants().size());
    if (type instanceof ScalarType && items.stream().allMatch(Optional::isPresent)) {
      VectorBuilder candidates = VectorBuilder.of(type);
      items.forEach(item -> candidates.appendAll(item.orElseThrow()));
      return new ConstantSet(candidates.build());
    }
    return InKernels::compareWithEach;
  }

  static Kernel inArray(CallSite site) {
    if (site.argumentTypes().getFirst() instanceof ScalarType type
        && site.constants().get(1).orElse(null) instanceof ArrayVector array
        && !array.isNull(0)
        && array.length(0) > 0) {
      return new ConstantSet(Vector.of(type, array.value(0)));
    }
    return InKernels::searchArrays;
  }

  private static FlatVector compareWithEach(Invocation call) {
    Allocator allocator = call.allocator();
    LongVector absent = Results.repeated(call, BOOL, 1);
    for (FlatVector item : call.arguments().subList(1, call.arguments().size())) {
      // Not the call's allocator, which would hold every step's arrays until the batch ends.
      LongVector equal = Comparisons.equal(call.argument(0), item, Allocator.HEAP);
      absent = Logic.and(absent, Logic.not(equal, Allocator.HEAP), Allocator.HEAP);
    }
    return Logic.not(absent, allocator);
  }

  private static FlatVector searchArrays(Invocation call) {
    ArrayVector arrays = (ArrayVector) call.argument(1);
    long[] out = Results.newLongs(call);
    boolean[] nulls = call.allocator().booleans(call.size());
    for (int row = 0; row < call.size(); row++) {
      Truth found = Truth.FALSE;
      int end = arrays.isNull(row) ? 0 : arrays.ends()[row];
      for (int element = arrays.starts()[row]; element < end && found != Truth.TRUE; element++) {
        Truth equal = equal(call.argument(0), row, arrays.elements(), element);
        found = equal == Truth.FALSE ? found : equal;
      }
      out[row] = found == Truth.TRUE ? 1 : 0;
      nulls[row] = found == Truth.UNKNOWN;
    }
    return Results.of(call, BOOL, out).withNulls(nulls);
  }

  private enum Truth {
    FALSE,
    UNKNOWN,
    TRUE
  }

  private static Truth equal(FlatVector left, int row, FlatVector right, int otherRow) {
    if (left.isNull(row) || right.isNull(otherRow)) {
      return Truth.UNKNOWN;
    }
    if (left instanceof StructVector structs) {
      List<FlatVector> others = ((StructVector) right).fields();
      Truth all = Truth.TRUE;
      for (int field = 0; field < others.size() && all != Truth.FALSE; field++) {
        Truth same = equal(structs.fields().get(field), row, others.get(field), otherRow);
        all = same == Truth.TRUE ? all : same;
      }
      return all;
    }
    boolean equal = left.compareValues(row, right, otherRow) == 0 && !isNan(left, row);
    return equal ? Truth.TRUE : Truth.FALSE;
  }

  static boolean isNan(FlatVector values, int row) {
    return values instanceof DoubleVector doubles && Double.isNaN(doubles.values()[row]);
  }
}
