package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.type.ScalarType.STRING;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.engine.function.Invocation;
import dev.freshet.storage.memory.HeapLimits;
import dev.freshet.storage.type.Interval;
import dev.freshet.storage.type.JsonValue;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.type.ValueText;
import dev.freshet.storage.vector.BytesVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.ValueSizes;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// One row of a call's arguments, as a [RowFunction] sees it.
record Row(Invocation call, int index) {
  /// Whether the call has this optional argument.
  boolean has(int argument) {
    return argument < call.arguments().size();
  }

  Type type(int argument) {
    return call.argument(argument).type();
  }

  /// An argument, boxed.
  Object value(int argument) {
    return boxable(argument).value(index);
  }

  /// Only a function that sees NULLs need ask.
  boolean isNull(int argument) {
    return call.argument(argument).isNull(index);
  }

  @Nullable Object nullable(int argument) {
    return boxable(argument).get(index);
  }

  private FlatVector boxable(int argument) {
    FlatVector values = call.argument(argument);
    Limits.checkElements(ValueSizes.parts(values, index));
    return values;
  }

  Interval interval(int argument) {
    return (Interval) value(argument);
  }

  JsonNode json(int argument) {
    return ((JsonValue) value(argument)).tree();
  }

  /// An INT64, or a date or time as its vector holds it.
  long integer(int argument) {
    return call.longs(argument)[index];
  }

  long integer(int argument, long ifAbsent) {
    return has(argument) ? integer(argument) : ifAbsent;
  }

  /// A NUMERIC or a BIGNUMERIC.
  BigDecimal decimal(int argument) {
    return (BigDecimal) value(argument);
  }

  /// A STRING, or BYTES with a character for each byte, so that one body serves both types.
  String text(int argument) {
    BytesVector values = call.bytes(argument);
    HeapLimits.checkStringBytes(values.length(index));
    return new String(
        values.data(),
        values.starts()[index],
        values.length(index),
        values.type() == STRING ? UTF_8 : ISO_8859_1);
  }

  /// BYTES, or a STRING's UTF-8.
  byte[] bytes(int argument) {
    BytesVector values = call.bytes(argument);
    return Arrays.copyOfRange(values.data(), values.starts()[index], values.ends()[index]);
  }

  /// A number as an error message shows it.
  String shown(int argument) {
    return ValueText.format((ScalarType) type(argument), value(argument), ZoneOffset.UTC);
  }
}
