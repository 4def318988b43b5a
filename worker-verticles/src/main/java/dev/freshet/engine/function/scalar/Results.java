package dev.freshet.engine.function.scalar;

import dev.freshet.engine.function.Invocation;
import dev.freshet.engine.function.Kernel;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.ConstantVector;
import dev.freshet.storage.vector.DoubleVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.Nulls;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Wraps a kernel's arrays as its result. The caller adds the NULLs that the arguments bring.
final class Results {
  private Results() {}

  static long[] newLongs(Invocation call) {
    return call.allocator().longs(call.size());
  }

  static double[] newDoubles(Invocation call) {
    return call.allocator().doubles(call.size());
  }

  static LongVector of(Invocation call, ScalarType type, long[] values) {
    return new LongVector(type, call.size(), values, null);
  }

  static DoubleVector of(Invocation call, double[] values) {
    return new DoubleVector(call.size(), values, null);
  }

  static LongVector repeated(Invocation call, ScalarType type, long value) {
    long[] values = newLongs(call);
    Arrays.fill(values, 0, call.size(), value);
    return of(call, type, values);
  }

  static FlatVector allNull(Invocation call, Type type) {
    return ConstantVector.of(type, null, call.size()).flatten(call.allocator());
  }

  /// A kernel that gives NULL where `kernel` fails.
  static Kernel orNull(Kernel kernel) {
    return call -> {
      Invocation attempt = call.withArguments(call.arguments());
      FlatVector result = kernel.apply(attempt);
      @Nullable FreshetException[] failures = attempt.failures();
      if (failures == null) {
        return result;
      }
      boolean[] nulls = Nulls.copy(result.nulls(), call.size(), call.allocator());
      for (int row = 0; row < call.size(); row++) {
        nulls[row] |= failures[row] != null;
      }
      return result.withNulls(nulls);
    };
  }
}
