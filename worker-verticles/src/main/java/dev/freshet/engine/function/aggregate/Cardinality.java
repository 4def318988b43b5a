package dev.freshet.engine.function.aggregate;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.zetasketch.HyperLogLogPlusPlus;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.Bytes;
import dev.freshet.storage.vector.FlatVector;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// APPROX_COUNT_DISTINCT and HLL_COUNT, on ZetaSketch's HyperLogLog++. That is BigQuery's own, so
/// the sketches that users store go back and forth between the two.
public final class Cardinality implements Summaries.Summary {
  private static final int USUAL_PRECISION = 15;
  private static final int MIN_PRECISION = 10;
  private static final int MAX_PRECISION = 24;
  private static final int MAX_SPARSE_PRECISION = 25;
  private static final int SPARSE_BYTES_PER_VALUE = 8;

  /// What a row's first input is.
  enum Input {
    ANY_VALUE,
    /// A value whose hash must never change, since its sketch may be stored.
    STORED_VALUE,
    SKETCH
  }

  private final Input input;
  private final boolean counts;
  private @Nullable HyperLogLogPlusPlus<?> sketch;

  /// The result is a number if it `counts`, and otherwise the sketch.
  Cardinality(Input input, boolean counts) {
    this.input = input;
    this.counts = counts;
  }

  /// HLL_COUNT.EXTRACT.
  public static long countOf(Bytes stored) {
    Cardinality cardinality = new Cardinality(Input.SKETCH, true);
    cardinality.merge(stored);
    return cardinality.count();
  }

  @Override
  public void add(List<FlatVector> inputs, int row) {
    FlatVector values = inputs.getFirst();
    if (values.isNull(row)) {
      return;
    }
    if (input == Input.SKETCH) {
      merge(values.value(row));
      return;
    }
    Object value = input == Input.ANY_VALUE ? values.digest(row) : values.value(row);
    if (sketch == null) {
      sketch = emptyFor(value, inputs.size() > 1 ? inputs.get(1).get(row) : (long) USUAL_PRECISION);
    }
    switch (value) {
      case Long number -> sketch.add((long) number);
      case Bytes bytes -> sketch.add(bytes.array());
      case BigDecimal decimal ->
          sketch.add(decimal.stripTrailingZeros().toPlainString().getBytes(UTF_8));
      default -> sketch.add(((String) value).getBytes(UTF_8));
    }
  }

  private static HyperLogLogPlusPlus<?> emptyFor(Object value, @Nullable Object precision) {
    if (!(precision instanceof Long bits) || bits < MIN_PRECISION || bits > MAX_PRECISION) {
      throw invalidQuery(
          "The precision of HLL_COUNT.INIT must be from %d to %d"
              .formatted(MIN_PRECISION, MAX_PRECISION));
    }
    HyperLogLogPlusPlus.Builder builder =
        new HyperLogLogPlusPlus.Builder()
            .normalPrecision(bits.intValue())
            .sparsePrecision(Math.min(bits.intValue() + 5, MAX_SPARSE_PRECISION));
    return value instanceof Long ? builder.buildForLongs() : builder.buildForBytes();
  }

  @Override
  public void merge(Object state) {
    byte[] bytes = ((Bytes) state).array();
    try {
      if (sketch == null) {
        sketch = HyperLogLogPlusPlus.forProto(bytes);
      } else {
        sketch.merge(bytes);
      }
    } catch (RuntimeException e) {
      throw damaged(e);
    }
  }

  /// The library checks only a part of a sketch as it reads it, and has no one exception for the
  /// rest.
  private static FreshetException damaged(RuntimeException cause) {
    return invalidQuery("Invalid or incompatible sketch in HLL_COUNT: " + cause.getMessage());
  }

  @Override
  public @Nullable Object state() {
    try {
      return sketch == null ? null : new Bytes(sketch.serializeToByteArray());
    } catch (RuntimeException e) {
      throw damaged(e);
    }
  }

  @Override
  public @Nullable Object result() {
    return counts ? Long.valueOf(count()) : state();
  }

  private long count() {
    try {
      return sketch == null ? 0 : sketch.longResult();
    } catch (RuntimeException e) {
      throw damaged(e);
    }
  }

  @Override
  public long retainedBytes() {
    return sketch == null
        ? 32
        : 512
            + Math.clamp(
                SPARSE_BYTES_PER_VALUE * sketch.numValues(), 0, 1L << sketch.getNormalPrecision());
  }
}
