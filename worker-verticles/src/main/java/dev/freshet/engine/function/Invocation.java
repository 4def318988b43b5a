package dev.freshet.engine.function;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.BytesVector;
import dev.freshet.storage.vector.DecimalVector;
import dev.freshet.storage.vector.DoubleVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.LongVector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One batch of arguments to a [Kernel], and the rows that it failed on.
public final class Invocation {
  private final int size;
  private final List<FlatVector> arguments;
  private final boolean @Nullable [] nulls;
  private final Allocator allocator;
  private @Nullable FreshetException @Nullable [] failures;

  public Invocation(
      int size, List<FlatVector> arguments, boolean @Nullable [] nulls, Allocator allocator) {
    this.size = size;
    this.arguments = arguments;
    this.nulls = nulls;
    this.allocator = allocator;
  }

  /// The same rows with other arguments, and no failures yet.
  public Invocation withArguments(List<FlatVector> others) {
    return new Invocation(size, others, nulls, allocator);
  }

  /// The number of rows, which is also the size of each argument.
  public int size() {
    return size;
  }

  public List<FlatVector> arguments() {
    return arguments;
  }

  public FlatVector argument(int index) {
    return arguments.get(index);
  }

  public long[] longs(int index) {
    return ((LongVector) argument(index)).values();
  }

  public double[] doubles(int index) {
    return ((DoubleVector) argument(index)).values();
  }

  public DecimalVector decimals(int index) {
    return (DecimalVector) argument(index);
  }

  public BytesVector bytes(int index) {
    return (BytesVector) argument(index);
  }

  /// The rows where any argument is NULL. Absent for a function that sees NULLs.
  public boolean @Nullable [] nulls() {
    return nulls;
  }

  public boolean isNull(int row) {
    return nulls != null && nulls[row];
  }

  /// Where the result's arrays come from.
  public Allocator allocator() {
    return allocator;
  }

  /// Reports that a row has no value. Its slot in the result must still be safe to read.
  public void fail(int row, String message) {
    fail(row, FreshetException.invalidQuery(message));
  }

  public void fail(int row, FreshetException failure) {
    if (!isNull(row)) {
      if (failures == null) {
        failures = new FreshetException[size];
      }
      failures[row] = failure;
    }
  }

  /// The failure of each row, or nothing if none failed.
  public @Nullable FreshetException @Nullable [] failures() {
    return failures;
  }
}
