package dev.freshet.storage.segment;

import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.ArrayVector;
import dev.freshet.storage.vector.BytesVector;
import dev.freshet.storage.vector.DecimalBuilder;
import dev.freshet.storage.vector.DecimalVector;
import dev.freshet.storage.vector.DictionaryVector;
import dev.freshet.storage.vector.DoubleVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.StructVector;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// Encodes one column of one row group as a chunk: a part for the column, then the parts of its
/// elements or of each field in turn. `ints` is a sequence in an [IntegerEncoding].
///
///     part     n:u32 hasNulls:u8 [isNull:ints[n]] values crc32c:u32
///     values   BOOL, INT64, dates and times   ints[n]
///              FLOAT64        scale:i8 ints[n]      over 10^scale; at scale -1, the IEEE bits
///              NUMERIC        scale:u8 wide:u8 low:ints[n] [high:ints[n]]
///              STRING, BYTES  0:u8 offsets:ints[n + 1] length:u32 u8[length]
///                             1:u8 length:u32 dictionary:u8[length] codes:ints[n]
///                             2:u8 table length:u32 offsets:ints[n + 1] codes:u32 u8[codes]
///              ARRAY          offsets:ints[n + 1]
///              STRUCT         nothing
///
/// A dictionary is a part with no checksum. Its entries are sorted, and NULL may be the first.
/// In the third form each byte is a code in a [SymbolTable], and `length` is what they expand to.
final class ChunkEncoder {
  static final int PLAIN_STRINGS = 0;
  static final int DICTIONARY_STRINGS = 1;
  static final int SYMBOL_STRINGS = 2;
  static final int IEEE_BITS = -1;

  private static final int MAX_FLOAT_SCALE = 9;

  /// A chunk's sealed parts.
  ///
  /// @param distinct has each of the chunk's values at least once
  record Chunk(FlatVector values, FlatVector distinct, List<byte[]> parts) {
    long bytes() {
      return parts.stream().mapToLong(part -> part.length).sum();
    }
  }

  private ChunkEncoder() {}

  static Chunk encode(FlatVector values) {
    PartBuffer out = new PartBuffer();
    DictionaryVector coded =
        values instanceof BytesVector strings ? StringDictionary.encode(strings) : null;
    if (coded != null) {
      writeCoded(out, coded);
      return new Chunk(values, coded.dictionary(), List.of(out.seal()));
    }
    writeHeader(out, values);
    List<FlatVector> children = new ArrayList<>();
    switch (values) {
      case LongVector longs ->
          IntegerEncoder.write(out, withNullsFilled(longs.values(), longs), longs.size());
      case DoubleVector doubles -> writeDoubles(out, doubles);
      case DecimalVector decimals -> writeDecimals(out, decimals);
      case BytesVector strings -> writeStrings(out, strings);
      case ArrayVector arrays -> {
        writeOffsets(out, arrays, arrays.starts(), arrays.ends());
        children.add(((ArrayVector) arrays.copy()).elements());
      }
      case StructVector structs -> {
        for (int i = 0; i < structs.fields().size(); i++) {
          children.add(structs.field(i, Allocator.HEAP));
        }
      }
    }
    List<byte[]> parts = new ArrayList<>();
    parts.add(out.seal());
    children.forEach(child -> parts.addAll(encode(child).parts()));
    return new Chunk(values, values, parts);
  }

  static int partCount(Type type) {
    return switch (type) {
      case ScalarType _ -> 1;
      case ArrayType array -> 1 + partCount(array.element());
      case StructType struct ->
          1 + struct.fields().stream().mapToInt(field -> partCount(field.type())).sum();
    };
  }

  static int nullCount(FlatVector values) {
    boolean[] nulls = values.nulls();
    int count = 0;
    for (int row = 0; nulls != null && row < values.size(); row++) {
      count += nulls[row] ? 1 : 0;
    }
    return count;
  }

  private static void writeHeader(PartBuffer out, FlatVector values) {
    boolean hasNulls = nullCount(values) > 0;
    out.u32(values.size()).u8(hasNulls ? 1 : 0);
    if (hasNulls) {
      long[] isNull = new long[values.size()];
      Arrays.setAll(isNull, row -> values.isNull(row) ? 1 : 0);
      IntegerEncoder.write(out, isNull, isNull.length);
    }
  }

  /// Gives each NULL row a neighbour's value, so that it neither widens a frame nor ends a run.
  private static long[] withNullsFilled(long[] slots, FlatVector values) {
    boolean[] nulls = values.nulls();
    if (nulls == null) {
      return slots;
    }
    int first = 0;
    while (first < values.size() && nulls[first]) {
      first++;
    }
    long previous = first < values.size() ? slots[first] : 0;
    long[] filled = new long[values.size()];
    for (int row = 0; row < filled.length; row++) {
      previous = nulls[row] ? previous : slots[row];
      filled[row] = previous;
    }
    return filled;
  }

  /// Floats that began as short decimals, as most in a CSV file did, become small integers again.
  private static void writeDoubles(PartBuffer out, DoubleVector values) {
    long[] slots = new long[values.size()];
    int scale = 0;
    while (scale <= MAX_FLOAT_SCALE && !scaleExactly(values, scale, slots)) {
      scale++;
    }
    if (scale > MAX_FLOAT_SCALE) {
      scale = IEEE_BITS;
      Arrays.setAll(slots, row -> Double.doubleToRawLongBits(values.values()[row]));
    }
    IntegerEncoder.write(out.u8(scale), withNullsFilled(slots, values), slots.length);
  }

  /// Returns whether the reader's division gives back every value, bit for bit.
  private static boolean scaleExactly(DoubleVector values, int scale, long[] scaled) {
    double power = (double) Decimals.powerOfTen(scale);
    for (int row = 0; row < scaled.length; row++) {
      double value = values.values()[row];
      scaled[row] = Math.round(value * power);
      if (Double.compare((double) scaled[row] / power, value) != 0 && !values.isNull(row)) {
        return false;
      }
    }
    return true;
  }

  private static void writeDecimals(PartBuffer out, DecimalVector given) {
    DecimalVector values = given.high() == null ? given : narrowIfPossible(given);
    int count = values.size();
    long[] low = withNullsFilled(values.low(), values);
    long[] high = values.high();
    int scale = values.scale();
    while (high == null && scale > 0 && Arrays.stream(low, 0, count).allMatch(v -> v % 10 == 0)) {
      low = Arrays.stream(low, 0, count).map(value -> value / 10).toArray();
      scale--;
    }
    IntegerEncoder.write(out.u8(scale).u8(high == null ? 0 : 1), low, count);
    if (high != null) {
      IntegerEncoder.write(out, withNullsFilled(high, values), count);
    }
  }

  /// A boxed value has its least scale, and a builder widens only when it must.
  private static DecimalVector narrowIfPossible(DecimalVector wide) {
    DecimalBuilder builder = new DecimalBuilder();
    for (int row = 0; row < wide.size(); row++) {
      builder.append(wide.get(row));
    }
    return builder.build();
  }

  private static void writeStrings(PartBuffer out, BytesVector values) {
    SymbolEncoder symbols = SymbolEncoder.trainedOn(values);
    if (symbols == null) {
      writeEndToEnd(out.u8(PLAIN_STRINGS), values);
    } else {
      symbols.table().write(out.u8(SYMBOL_STRINGS));
      writeEndToEnd(
          out.u32(Math.toIntExact(Summaries.totalLength(values))), symbols.encode(values));
    }
  }

  private static void writeEndToEnd(PartBuffer out, BytesVector values) {
    int length = writeOffsets(out, values, values.starts(), values.ends());
    ByteBuffer bytes = out.u32(length).room(length);
    for (int row = 0; row < values.size(); row++) {
      if (!values.isNull(row)) {
        bytes.put(values.data(), values.starts()[row], values.length(row));
      }
    }
  }

  private static void writeCoded(PartBuffer out, DictionaryVector coded) {
    PartBuffer dictionary = new PartBuffer();
    writeHeader(dictionary, coded.dictionary());
    writeStrings(dictionary, (BytesVector) coded.dictionary());
    ByteBuffer entries = dictionary.written();
    out.u32(coded.size()).u8(0).u8(DICTIONARY_STRINGS).u32(entries.remaining());
    out.room(entries.remaining()).put(entries);
    long[] codes = new long[coded.size()];
    for (int row = 0; row < codes.length; row++) {
      codes[row] = coded.codes()[row];
    }
    IntegerEncoder.write(out, codes, codes.length);
  }

  /// Writes where the ranges lie once they are put end to end, and returns their total length.
  private static int writeOffsets(PartBuffer out, FlatVector values, int[] starts, int[] ends) {
    long[] offsets = new long[values.size() + 1];
    for (int row = 0; row < values.size(); row++) {
      offsets[row + 1] = offsets[row] + (values.isNull(row) ? 0 : ends[row] - starts[row]);
    }
    IntegerEncoder.write(out, offsets, offsets.length);
    return Math.toIntExact(offsets[values.size()]);
  }
}
