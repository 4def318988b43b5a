package dev.freshet.engine.function.scalar;

import dev.freshet.engine.function.CallSite;
import dev.freshet.engine.function.Invocation;
import dev.freshet.engine.function.Kernel;
import dev.freshet.engine.function.Operators;
import dev.freshet.storage.vector.ArrayVector;
import dev.freshet.storage.vector.DoubleVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.SortKey;
import dev.freshet.storage.vector.StructVector;
import java.util.List;
import java.util.stream.IntStream;

/// The kernel of [Operators#RANGE_SHARE]: a binary search of the sample for each row.
final class RangeShare implements Kernel {
  private static final int ARGUMENTS_PER_KEY = 3;

  /// In the order of the sample's fields. Each names an argument.
  private final SortKey[] keys;

  RangeShare(CallSite site) {
    keys =
        IntStream.iterate(1, at -> at < site.argumentTypes().size(), at -> at + ARGUMENTS_PER_KEY)
            .mapToObj(at -> new SortKey(at, isTrue(site, at + 1), isTrue(site, at + 2)))
            .toArray(SortKey[]::new);
  }

  private static boolean isTrue(CallSite site, int argument) {
    return (Boolean) site.constants().get(argument).orElseThrow().value(0);
  }

  @Override
  public FlatVector apply(Invocation call) {
    ArrayVector samples = (ArrayVector) call.argument(0);
    List<FlatVector> sampled = ((StructVector) samples.elements()).fields();
    double[] shares = call.allocator().doubles(call.size());
    for (int row = 0; row < call.size(); row++) {
      int start = samples.starts()[row];
      int length = samples.isNull(row) ? 0 : samples.length(row);
      int low = 0;
      for (int high = length; low < high; ) {
        int middle = (low + high) >>> 1;
        if (precedes(sampled, start + middle, call, row)) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      shares[row] = (double) low / Math.max(length, 1);
    }
    return new DoubleVector(call.size(), shares, null);
  }

  private boolean precedes(List<FlatVector> sampled, int element, Invocation call, int row) {
    int order = 0;
    for (int i = 0; order == 0 && i < keys.length; i++) {
      order = keys[i].compare(sampled.get(i), element, call.argument(keys[i].column()), row);
    }
    return order < 0;
  }
}
