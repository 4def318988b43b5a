package dev.freshet.engine.function.aggregate;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.Bytes;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.FlatVector;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.datasketches.common.SketchesException;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.HllUnion;
import org.apache.datasketches.hll.TgtHllType;
import org.jspecify.annotations.Nullable;

/// APPROX_COUNT_DISTINCT and HLL_COUNT, on a HyperLogLog sketch.
///
/// Users store HLL_COUNT's sketches, so their layout and the hashing of their values never change:
///
///     version:u8 kind:u8 sketch     DataSketches' compact form; `kind` tells the values' type
public final class Cardinality implements Summaries.Summary {
  private static final byte VERSION = 1;
  private static final int HEADER_BYTES = 2;
  private static final int USUAL_PRECISION = 15;
  private static final int MIN_PRECISION = 10;
  private static final int MAX_PRECISION = 24;

  /// The library's limit, at which the error is under a thousandth.
  private static final int MAX_KEPT_PRECISION = 21;

  private static final List<ScalarType> KINDS =
      List.of(
          ScalarType.INT64,
          ScalarType.NUMERIC,
          ScalarType.BIGNUMERIC,
          ScalarType.STRING,
          ScalarType.BYTES);

  /// What a row's first input is.
  enum Input {
    ANY_VALUE,
    STORED_VALUE,
    SKETCH
  }

  private final Input input;
  private final boolean counts;
  private @Nullable HllUnion union;
  private byte kind;

  /// The result is a number if it `counts`, and otherwise the sketch.
  Cardinality(Input input, boolean counts) {
    this.input = input;
    this.counts = counts;
  }

  /// HLL_COUNT.EXTRACT.
  public static long countOf(Bytes sketch) {
    return Math.round(read(sketch.array()).getCompositeEstimate());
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
    if (union == null) {
      union = new HllUnion(inputs.size() > 1 ? precision(inputs.get(1).get(row)) : USUAL_PRECISION);
      kind = (byte) KINDS.indexOf(values.type());
    }
    if (input == Input.ANY_VALUE) {
      union.update(values.digest(row));
    } else {
      union.update(lasting(values.value(row)));
    }
  }

  private static int precision(@Nullable Object given) {
    if (!(given instanceof Long bits) || bits < MIN_PRECISION || bits > MAX_PRECISION) {
      throw invalidQuery(
          "The precision of HLL_COUNT.INIT must be from %d to %d"
              .formatted(MIN_PRECISION, MAX_PRECISION));
    }
    return (int) Math.min(bits, MAX_KEPT_PRECISION);
  }

  /// With a byte in front, since the library passes over an empty value.
  private static byte[] lasting(Object value) {
    byte[] bytes =
        switch (value) {
          case Bytes raw -> raw.array();
          case BigDecimal decimal -> decimal.stripTrailingZeros().toPlainString().getBytes(UTF_8);
          default -> value.toString().getBytes(UTF_8);
        };
    return ByteBuffer.allocate(1 + bytes.length).put((byte) 0).put(bytes).array();
  }

  @Override
  public void merge(Object state) {
    byte[] bytes = ((Bytes) state).array();
    HllSketch sketch = read(bytes);
    if (union == null) {
      union = new HllUnion(sketch.getLgConfigK());
      kind = bytes[1];
    } else if (kind != bytes[1]) {
      throw invalidQuery("Cannot merge HLL_COUNT sketches of values of different types");
    }
    union.update(sketch);
  }

  private static HllSketch read(byte[] bytes) {

    try {
      if (bytes.length > HEADER_BYTES && bytes[0] == VERSION) {
        return HllSketch.heapify(Arrays.copyOfRange(bytes, HEADER_BYTES, bytes.length));
      }
    } catch (SketchesException | IndexOutOfBoundsException | IllegalArgumentException _) {
      throw notASketch();
    }
    throw notASketch();
  }

  private static FreshetException notASketch() {
    return invalidQuery(
        "Invalid or incompatible sketch: it must come from Freshet's HLL_COUNT.INIT");
  }

  @Override
  public @Nullable Object state() {
    if (union == null) {
      return null;
    }
    byte[] sketch = union.getResult(TgtHllType.HLL_4).toCompactByteArray();
    return new Bytes(
        ByteBuffer.allocate(HEADER_BYTES + sketch.length)
            .put(VERSION)
            .put(kind)
            .put(sketch)
            .array());
  }

  @Override
  public @Nullable Object result() {
    if (!counts) {
      return state();
    }
    // The composite estimate does not depend on the order in which the values came.
    return union == null ? 0 : Math.round(union.getCompositeEstimate());
  }

  @Override
  public long retainedBytes() {
    return union == null ? 32 : 128 + union.getUpdatableSerializationBytes();
  }
}
