package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.memory.HeapLimits;

/// Bounds on the strings and arrays that functions make, which a short query could make huge.
final class Limits {
  /// BigQuery's bound on REPEAT, LPAD, RPAD and REPLACE.
  static final int MAX_PADDED_BYTES = 1 << 20;

  static final int MAX_VALUE_BYTES = 100 << 20;
  static final int MAX_GENERATED_ELEMENTS = 10_000_000;

  /// For NUMERIC and FLOAT64, whose elements are boxed on the way.
  static final int MAX_GENERATED_FRACTIONS = 1 << 20;

  private Limits() {}

  /// Bounds an array whose elements are boxed, as an argument or as a result.
  static void checkElements(long elements) {
    HeapLimits.checkParts("an array in a function", elements);
  }

  static FreshetException tooLong(String function, int limit) {
    return invalidQuery(
        "Output of " + function + " exceeds max allowed output size of " + (limit >> 20) + "MB");
  }

  static void checkOutput(String function, long bytes, int limit) {
    if (bytes > limit) {
      throw tooLong(function, limit);
    }
    HeapLimits.checkStringBytes(bytes);
  }
}
