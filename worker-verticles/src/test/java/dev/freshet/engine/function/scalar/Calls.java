package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.type.ScalarType.STRING;

import dev.freshet.engine.function.CallSite;
import dev.freshet.engine.function.Environment;
import dev.freshet.engine.function.Invocation;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.Vector;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Runs one kernel on whole vectors. A row that fails reads as [#FAILED].
final class Calls {
  static final String FAILED = "failed";

  private Calls() {}

  /// A `String` argument is a STRING literal, such as a date part; the others are vectors.
  static List<Object> call(String name, Type result, Object... arguments) {
    int size =
        Arrays.stream(arguments)
            .mapToInt(a -> a instanceof FlatVector v ? v.size() : 1)
            .max()
            .orElseThrow();
    List<FlatVector> vectors = new ArrayList<>();
    List<Optional<FlatVector>> constants = new ArrayList<>();
    for (Object argument : arguments) {
      FlatVector vector =
          argument instanceof FlatVector given
              ? given
              : Vector.of(STRING, Collections.nCopies(size, argument));
      vectors.add(vector);
      constants.add(argument instanceof String ? Optional.of(vector) : Optional.empty());
    }
    List<Type> types = vectors.stream().map(FlatVector::type).toList();
    CallSite site = new CallSite(types, result, constants, new Environment("UTC", 0));
    Invocation call = new Invocation(size, vectors, null, Allocator.HEAP);
    FlatVector values =
        ScalarFunctions.resolve(name, types, result).kernels().apply(site).apply(call);
    FreshetException[] failures = call.failures();
    return IntStream.range(0, size)
        .mapToObj(row -> failures != null && failures[row] != null ? FAILED : values.get(row))
        .toList();
  }

  static <T> List<T> generate(int size, Supplier<T> values) {
    return Stream.generate(values).limit(size).toList();
  }

  /// What `reference` gives for each pair, where an exception is a failed row.
  static <A, B> List<Object> expected(List<A> left, List<B> right, BiFunction<A, B, ?> reference) {
    List<Object> results = new ArrayList<>();
    for (int row = 0; row < left.size(); row++) {
      try {
        results.add(reference.apply(left.get(row), right.get(row)));
      } catch (ArithmeticException | DateTimeException | FreshetException _) {
        results.add(FAILED);
      }
    }
    return results;
  }
}
