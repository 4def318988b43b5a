package dev.freshet.server.api.grpc.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.format.FileValues;
import dev.freshet.storage.type.Bytes;
import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.Interval;
import dev.freshet.storage.type.Longs;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.ValueText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// BigQuery's conversions from protobuf's types to its own scalars.
final class ProtoScalars {
  /// Clients nest these in the descriptor, under their full names with underscores.
  private static final Pattern WELL_KNOWN =
      Pattern.compile("(?:.*\\.)?google[._]protobuf[._](Timestamp|Duration|\\w+Value)");

  private static final int MAX_DECIMAL_BYTES = 32;

  private ProtoScalars() {}

  /// From a value of `field` to a boxed one of `type`, or null if there is no such conversion.
  static @Nullable UnaryOperator<Object> converter(FieldDescriptor field, ScalarType type) {
    return switch (field.getJavaType()) {
      case BOOLEAN -> type == ScalarType.BOOL ? value -> value : null;
      case INT, LONG -> fromInteger(field, type);
      case FLOAT, DOUBLE -> fromFloat(type);
      case STRING -> fromString(type);
      case BYTE_STRING -> fromBytes(type);
      case ENUM ->
          switch (type) {
            case INT64 -> value -> (long) ((EnumValueDescriptor) value).getNumber();
            case STRING -> value -> ((EnumValueDescriptor) value).getName();
            default -> null;
          };
      case MESSAGE -> fromMessage(field.getMessageType(), type);
    };
  }

  private static @Nullable UnaryOperator<Object> fromInteger(
      FieldDescriptor field, ScalarType type) {
    boolean unsigned =
        switch (field.getType()) {
          case UINT32, UINT64, FIXED32, FIXED64 -> true;
          default -> false;
        };
    Function<Object, Long> exact =
        value -> unsigned ? unsigned(value) : ((Number) value).longValue();
    return switch (type) {
      case BOOL -> value -> ((Number) value).longValue() != 0;
      case INT64, DATE, TIMESTAMP ->
          value -> Longs.box(type, FileValues.inRange(type, exact.apply(value)));
      case TIME, DATETIME ->
          field.getJavaType() == FieldDescriptor.JavaType.LONG
              ? value -> civil(type, (Long) value)
              : null;
      case NUMERIC, BIGNUMERIC ->
          value ->
              Decimals.normalize(
                  type,
                  unsigned && value instanceof Long wide
                      ? new BigDecimal(Long.toUnsignedString(wide))
                      : BigDecimal.valueOf(exact.apply(value)));
      default -> null;
    };
  }

  private static long unsigned(Object value) {
    long number = value instanceof Integer narrow ? Integer.toUnsignedLong(narrow) : (Long) value;
    if (number < 0) {
      throw FreshetException.invalid(Long.toUnsignedString(number) + " is out of range");
    }
    return number;
  }

  /// The bit fields of the clients' `CivilTimeEncoder`:
  ///
  ///     year:14 month:4 day:5 hour:5 minute:6 second:6 microsecond:20
  private static Object civil(ScalarType type, long packed) {
    try {
      LocalTime time =
          LocalTime.of(
              bits(packed, 32, 5),
              bits(packed, 26, 6),
              bits(packed, 20, 6),
              bits(packed, 0, 20) * 1000);
      if (type == ScalarType.TIME && packed >>> 37 == 0) {
        return time;
      }
      int year = bits(packed, 46, 18);
      if (type == ScalarType.DATETIME && year >= 1 && year <= 9999) {
        return LocalDate.of(year, bits(packed, 42, 4), bits(packed, 37, 5)).atTime(time);
      }
    } catch (DateTimeException _) {
      // Reported below.
    }
    throw FreshetException.invalid(packed + " is not a " + type + " as CivilTimeEncoder packs it");
  }

  private static int bits(long packed, int shift, int count) {
    return (int) (packed >>> shift) & ((1 << count) - 1);
  }

  private static @Nullable UnaryOperator<Object> fromFloat(ScalarType type) {
    return switch (type) {
      case FLOAT64 -> value -> ((Number) value).doubleValue();
      case NUMERIC, BIGNUMERIC -> value -> ValueText.parse(type, value.toString(), ZoneOffset.UTC);
      default -> null;
    };
  }

  private static @Nullable UnaryOperator<Object> fromString(ScalarType type) {
    return switch (type) {
      case BOOL, INT64, FLOAT64 -> null;
      case STRING -> value -> value;
      case BYTES -> value -> new Bytes(((String) value).getBytes(UTF_8));
      default -> value -> ValueText.parse(type, (String) value, ZoneOffset.UTC);
    };
  }

  private static @Nullable UnaryOperator<Object> fromBytes(ScalarType type) {
    return switch (type) {
      case BYTES -> value -> new Bytes(((ByteString) value).toByteArray());
      case NUMERIC, BIGNUMERIC -> value -> decimal(type, (ByteString) value);
      default -> null;
    };
  }

  /// A little-endian two's-complement integer, at the type's largest scale.
  private static BigDecimal decimal(ScalarType type, ByteString bytes) {
    if (bytes.isEmpty() || bytes.size() > MAX_DECIMAL_BYTES) {
      throw FreshetException.invalid(bytes.size() + " bytes are not a " + type);
    }
    byte[] bigEndian = new byte[bytes.size()];
    for (int i = 0; i < bigEndian.length; i++) {
      bigEndian[i] = bytes.byteAt(bigEndian.length - 1 - i);
    }
    return Decimals.normalize(
        type, new BigDecimal(new BigInteger(bigEndian), Decimals.maxScale(type)));
  }

  private static @Nullable UnaryOperator<Object> fromMessage(Descriptor message, ScalarType type) {
    Matcher known = WELL_KNOWN.matcher(message.getFullName());
    FieldDescriptor first = message.findFieldByNumber(1);
    if (!known.matches()
        || !message.getFields().stream().allMatch(ProtoScalars::isPlain)
        || first == null) {
      return null;
    }
    if (known.group(1).endsWith("Value")) {
      UnaryOperator<Object> wrapped = converter(first, type);
      return wrapped == null ? null : value -> wrapped.apply(((Message) value).getField(first));
    }
    FieldDescriptor nanos = message.findFieldByNumber(2);
    boolean isTimestamp = known.group(1).equals("Timestamp");
    if (type != (isTimestamp ? ScalarType.TIMESTAMP : ScalarType.INTERVAL)
        || first.getJavaType() != FieldDescriptor.JavaType.LONG
        || nanos == null
        || nanos.getJavaType() != FieldDescriptor.JavaType.INT) {
      return null;
    }
    return value -> {
      // Halved bounds leave room to add the fraction, and are still beyond either type's range.
      long whole =
          Math.clamp(
              FileValues.micros((Long) ((Message) value).getField(first), 1),
              Long.MIN_VALUE / 2,
              Long.MAX_VALUE / 2);
      long micros = whole + (Integer) ((Message) value).getField(nanos) / 1000;
      return isTimestamp
          ? Longs.instant(FileValues.inRange(type, micros))
          : new Interval(0, 0, micros);
    };
  }

  private static boolean isPlain(FieldDescriptor field) {
    return !field.isRepeated() && field.getJavaType() != FieldDescriptor.JavaType.MESSAGE;
  }
}
