package dev.freshet.server.api.grpc.rows;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.format.Fields;
import dev.freshet.storage.format.FileValues;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.Bytes;
import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.Interval;
import dev.freshet.storage.type.Longs;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import java.math.BigDecimal;
import java.time.Period;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.Decimal256Vector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;
import org.apache.arrow.vector.PeriodDuration;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/// Reads Arrow's values as boxed values of a table's fields.
final class ArrowValues {
  private ArrowValues() {}

  /// From a row's index to its value.
  ///
  /// @throws FreshetException if the types do not go together
  static IntFunction<@Nullable Object> reader(FieldVector vector, Field target, String prefix) {
    return reader(vector, target, target.type(), prefix + target.name());
  }

  private static IntFunction<@Nullable Object> reader(
      FieldVector vector, Field target, Type type, String path) {
    if (vector.getField().getDictionary() != null) {
      throw FreshetException.notImplemented("Arrow dictionaries, as in field " + path);
    }
    if (vector.getField().getType() instanceof ArrowType.Null) {
      return _ -> null;
    }
    IntFunction<Object> present =
        switch (type) {
          case ScalarType scalar -> scalar(vector, scalar);
          case ArrayType(Type element) ->
              vector instanceof ListVector lists
                  ? list(lists, reader(lists.getDataVector(), target, element, path))
                  : null;
          case StructType _ ->
              vector instanceof StructVector structs
                  ? struct(structs, Fields.partsOf(target), path + ".")
                  : null;
        };
    if (present == null) {
      throw Targets.mismatch(path, vector.getField().getType(), type);
    }
    return row -> vector.isNull(row) ? null : present.apply(row);
  }

  private static IntFunction<Object> list(ListVector lists, IntFunction<@Nullable Object> element) {
    return row -> {
      List<@Nullable Object> items = new ArrayList<>();
      for (int at = lists.getElementStartIndex(row); at < lists.getElementEndIndex(row); at++) {
        items.add(element.apply(Objects.checkIndex(at, lists.getDataVector().getValueCount())));
      }
      return items;
    };
  }

  private static IntFunction<Object> struct(
      StructVector structs, List<Field> parts, String prefix) {
    List<FieldVector> children = structs.getChildrenFromFields();
    int[] targets =
        Targets.match(children.stream().map(FieldVector::getName).toList(), parts, prefix);
    List<IntFunction<@Nullable Object>> readers = new ArrayList<>();
    children.forEach(
        child -> readers.add(reader(child, parts.get(targets[readers.size()]), prefix)));
    return row -> {
      @Nullable Object[] values = new Object[parts.size()];
      for (int i = 0; i < targets.length; i++) {
        values[targets[i]] = readers.get(i).apply(row);
      }
      return Arrays.asList(values);
    };
  }

  private static @Nullable IntFunction<Object> scalar(FieldVector vector, ScalarType type) {
    return switch (vector) {
      case BitVector bits when type == ScalarType.BOOL -> row -> bits.get(row) != 0;
      case BaseIntVector integers when type == ScalarType.INT64 -> row -> integer(integers, row);
      case FloatingPointVector floats when type == ScalarType.FLOAT64 -> floats::getValueAsDouble;
      case DateDayVector days when type == ScalarType.DATE -> row -> moment(type, days.get(row));
      case TimeMicroVector times when type == ScalarType.TIME ->
          row -> moment(type, times.get(row));
      case TimeStampVector moments -> moments(moments, type);
      case org.apache.arrow.vector.DecimalVector _, Decimal256Vector _
          when Decimals.isDecimal(type) ->
          row -> Decimals.normalize(type, (BigDecimal) vector.getObject(row));
      case IntervalMonthDayNanoVector intervals when type == ScalarType.INTERVAL ->
          row -> interval(intervals.getObject(row));
      case VariableWidthFieldVector strings -> strings(strings, type);
      default -> null;
    };
  }

  private static long integer(BaseIntVector integers, int row) {
    long value = integers.getValueAsLong(row);
    if (value < 0 && integers instanceof UInt8Vector) {
      throw FreshetException.invalid(Long.toUnsignedString(value) + " is out of range");
    }
    return value;
  }

  private static Object moment(ScalarType type, long value) {
    return Longs.box(type, FileValues.inRange(type, value));
  }

  /// One with a zone is an instant, and would change its meaning as a DATETIME.
  private static @Nullable IntFunction<Object> moments(TimeStampVector moments, ScalarType type) {
    var given = (ArrowType.Timestamp) moments.getField().getType();
    long perSecond =
        switch (given.getUnit()) {
          case SECOND -> 1;
          case MILLISECOND -> 1_000;
          case MICROSECOND -> 1_000_000;
          case NANOSECOND -> 1_000_000_000;
        };
    return type == ScalarType.TIMESTAMP
            || (type == ScalarType.DATETIME && given.getTimezone() == null)
        ? row -> moment(type, FileValues.micros(moments.get(row), perSecond))
        : null;
  }

  private static Interval interval(PeriodDuration value) {
    Period period = value.getPeriod();
    return new Interval(
        period.getYears() * 12L + period.getMonths(),
        period.getDays(),
        value.getDuration().toNanos() / 1000);
  }

  private static @Nullable IntFunction<Object> strings(
      VariableWidthFieldVector strings, ScalarType type) {
    ArrowType given = strings.getField().getType();
    if (type == ScalarType.BYTES) {
      return row -> new Bytes(bytes(strings, row));
    }
    if (!(given instanceof ArrowType.Utf8 || given instanceof ArrowType.LargeUtf8)
        || type == ScalarType.BOOL
        || type == ScalarType.INT64
        || type == ScalarType.FLOAT64) {
      return null;
    }
    return row -> {
      byte[] text = bytes(strings, row);
      return FileValues.parse(type, text, 0, text.length);
    };
  }

  private static byte[] bytes(VariableWidthFieldVector strings, int row) {
    Objects.checkIndex(strings.getValueLength(row), strings.getDataBuffer().capacity() + 1);
    return strings.get(row);
  }
}
