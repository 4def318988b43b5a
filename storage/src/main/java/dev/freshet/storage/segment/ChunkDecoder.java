package dev.freshet.storage.segment;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.Bytes;
import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.ArrayVector;
import dev.freshet.storage.vector.ConstantVector;
import dev.freshet.storage.vector.DecimalVector;
import dev.freshet.storage.vector.DoubleVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.StructVector;
import dev.freshet.storage.vector.Vector;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// Opens readers on the parts that [ChunkEncoder] wrote.
final class ChunkDecoder {
  private static final int MAX_SHARED_DICTIONARY_BYTES = 8 << 10;
  private static final int MAX_SHARED_DICTIONARIES = 512;

  /// Operators keep their work on a dictionary's entries for as long as they see the same object.
  private final Cache<EncodedDictionary, FlatVector> dictionaries =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_SHARED_DICTIONARIES).build();

  private record EncodedDictionary(ScalarType type, Bytes bytes) {}

  /// A reader for a column or a field that was added after the segment was written. It gives what a
  /// stored NULL would, which for an ARRAY is an empty one.
  static ValueReader absent(Type type) {
    FlatVector value =
        ConstantVector.of(type, type instanceof ArrayType ? List.of() : null, 1).value();
    return (_, rows, _) -> new ConstantVector(rows.size(), value);
  }

  /// Opens the value that was written as `stored` from the part at `index`, to read it as `wanted`.
  ValueReader open(IntFunction<ByteBuffer> parts, int index, Type stored, Type wanted) {
    ByteBuffer in = parts.apply(index);
    if (stored instanceof ScalarType from && wanted instanceof ScalarType to) {
      return from == to ? openScalar(in, from) : Widening.of(openScalar(in, from), from, to);
    }
    int count = in.getInt();
    IntegerReader isNull = openNulls(in, count);
    if (stored instanceof ArrayType(Type element) && wanted instanceof ArrayType array) {
      ValueReader elements = open(parts, index + 1, element, array.element());
      return withNulls(isNull, arrays(array, IntegerReader.open(in, count + 1), elements));
    }
    if (stored instanceof StructType storedStruct && wanted instanceof StructType struct) {
      List<ValueReader> fields = new ArrayList<>();
      for (int i = 0; i < struct.fields().size(); i++) {
        fields.add(openField(parts, index, storedStruct, struct.fields().get(i), i));
      }
      return withNulls(isNull, structs(struct, fields));
    }
    throw FreshetException.notImplemented("reading a stored " + stored + " as " + wanted);
  }

  /// Fields go by name, and by position first, since a name may be empty or repeated.
  private ValueReader openField(
      IntFunction<ByteBuffer> parts,
      int structIndex,
      StructType stored,
      StructType.Field wanted,
      int position) {
    List<StructType.Field> fields = stored.fields();
    boolean inPlace =
        position < fields.size() && fields.get(position).name().equalsIgnoreCase(wanted.name());
    int index = structIndex + 1;
    for (int i = 0; i < fields.size(); i++) {
      StructType.Field field = fields.get(i);
      if (inPlace ? i == position : field.name().equalsIgnoreCase(wanted.name())) {
        return open(parts, index, field.type(), wanted.type());
      }
      index += ChunkEncoder.partCount(field.type());
    }
    return absent(wanted.type());
  }

  private ValueReader openScalar(ByteBuffer in, ScalarType type) {
    int count = in.getInt();
    IntegerReader isNull = openNulls(in, count);
    return withNulls(
        isNull,
        switch (type) {
          case BOOL, INT64, DATE, TIME, DATETIME, TIMESTAMP -> longs(in, count, type);
          case FLOAT64 -> doubles(in, count);
          case NUMERIC -> decimals(in, count);
          case STRING, BYTES, BIGNUMERIC, JSON, INTERVAL -> strings(in, count, type);
        });
  }

  private static @Nullable IntegerReader openNulls(ByteBuffer in, int count) {
    return in.get() == 0 ? null : IntegerReader.open(in, count);
  }

  private static ValueReader withNulls(@Nullable IntegerReader isNull, ValueReader values) {
    if (isNull == null) {
      return values;
    }
    return (first, rows, allocator) -> {
      long[] flags = isNull.read(first, rows, allocator);
      boolean[] nulls = allocator.booleans(rows.size());
      long any = 0;
      for (int i = 0; i < rows.size(); i++) {
        nulls[i] = flags[i] != 0;
        any |= flags[i];
      }
      Vector vector = values.read(first, rows, allocator);
      return any == 0 ? vector : vector.flatten(allocator).withNulls(nulls);
    };
  }

  private static ValueReader longs(ByteBuffer in, int count, ScalarType type) {
    IntegerReader values = IntegerReader.open(in, count);
    return (first, rows, allocator) ->
        new LongVector(type, rows.size(), values.read(first, rows, allocator), null);
  }

  private static ValueReader doubles(ByteBuffer in, int count) {
    int scale = in.get();
    IntegerReader stored = IntegerReader.open(in, count);
    return (first, rows, allocator) -> {
      long[] slots = stored.read(first, rows, allocator);
      double[] values = allocator.doubles(rows.size());
      if (scale == ChunkEncoder.IEEE_BITS) {
        for (int i = 0; i < rows.size(); i++) {
          values[i] = Double.longBitsToDouble(slots[i]);
        }
      } else {
        double power = (double) Decimals.powerOfTen(scale);
        for (int i = 0; i < rows.size(); i++) {
          values[i] = (double) slots[i] / power;
        }
      }
      return new DoubleVector(rows.size(), values, null);
    };
  }

  private static ValueReader decimals(ByteBuffer in, int count) {
    int scale = in.get();
    boolean wide = in.get() != 0;
    IntegerReader low = IntegerReader.open(in, count);
    IntegerReader high = wide ? IntegerReader.open(in, count) : null;
    return (first, rows, allocator) ->
        new DecimalVector(
            rows.size(),
            scale,
            low.read(first, rows, allocator),
            high == null ? null : high.read(first, rows, allocator),
            null);
  }

  private ValueReader strings(ByteBuffer in, int count, ScalarType type) {
    return switch (in.get()) {
      case ChunkEncoder.PLAIN_STRINGS -> new PlainStringReader(in, count, type);
      case ChunkEncoder.SYMBOL_STRINGS -> new SymbolStringReader(in, count, type);
      default -> codedStrings(in, count, type);
    };
  }

  private ValueReader codedStrings(ByteBuffer in, int count, ScalarType type) {
    ByteBuffer entries = IntegerReader.next(in, in.getInt());
    IntegerReader codes = IntegerReader.open(in, count);
    int size = entries.getInt(0);
    if (entries.limit() > MAX_SHARED_DICTIONARY_BYTES) {
      return new CodedStringReader(codes, openScalar(entries, type), size);
    }
    byte[] encoded = new byte[entries.limit()];
    entries.get(0, encoded);
    return new CodedStringReader(
        codes,
        dictionaries.get(
            new EncodedDictionary(type, new Bytes(encoded)),
            _ -> CodedStringReader.whole(openScalar(entries, type), size)));
  }

  private static ValueReader arrays(ArrayType type, IntegerReader offsets, ValueReader elements) {
    return (first, rows, allocator) -> {
      Ranges ranges = Ranges.read(offsets, first, rows, allocator);
      int[] positions = allocator.ints(ranges.totalLength());
      int count = 0;
      for (int i = 0; i < rows.size(); i++) {
        int start = ranges.starts()[i];
        ranges.starts()[i] = count;
        for (int position = start; position < ranges.ends()[i]; position++) {
          positions[count++] = position;
        }
        ranges.ends()[i] = count;
      }
      Vector values = elements.read(ranges.origin(), new Selection(positions, count), allocator);
      return new ArrayVector(
          type, rows.size(), values.flatten(allocator), ranges.starts(), ranges.ends(), null);
    };
  }

  private static ValueReader structs(StructType type, List<ValueReader> fields) {
    return (first, rows, allocator) -> {
      List<FlatVector> values = new ArrayList<>(fields.size());
      for (ValueReader field : fields) {
        values.add(field.read(first, rows, allocator).flatten(allocator));
      }
      return new StructVector(type, rows.size(), values, null);
    };
  }
}
