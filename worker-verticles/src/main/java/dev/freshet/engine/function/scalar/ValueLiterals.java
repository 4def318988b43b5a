package dev.freshet.engine.function.scalar;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.Bytes;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.type.ValueText;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/// A value of any type as text: readable, for FORMAT's `%t`, or as a literal, for its `%T`.
final class ValueLiterals {
  private ValueLiterals() {}

  static Type partType(Type whole, int index) {
    return whole instanceof ArrayType(Type element)
        ? element
        : ((StructType) whole).fields().get(index).type();
  }

  static String of(Type type, @Nullable Object value, boolean asLiteral, ZoneId zone) {
    if (value == null) {
      return "NULL";
    }
    if (type instanceof ScalarType scalar) {
      return asLiteral ? literal(scalar, value, zone) : readable(scalar, value, zone);
    }
    List<?> parts = (List<?>) value;
    StringJoiner text =
        type instanceof ArrayType
            ? new StringJoiner(", ", "[", "]")
            : new StringJoiner(", ", asLiteral && parts.size() < 2 ? "STRUCT(" : "(", ")");
    for (int i = 0; i < parts.size(); i++) {
      text.add(of(partType(type, i), parts.get(i), asLiteral, zone));
    }
    return text.toString();
  }

  private static String readable(ScalarType type, Object value, ZoneId zone) {
    if (value instanceof Bytes bytes) {
      return escaped(new String(bytes.array(), ISO_8859_1), '\0', true);
    }
    String text = ValueText.format(type, value, zone);
    boolean looksWhole = text.chars().allMatch(c -> c == '-' || Character.isDigit(c));
    return looksWhole && (value instanceof Double || value instanceof BigDecimal)
        ? text + ".0"
        : text;
  }

  private static String literal(ScalarType type, Object value, ZoneId zone) {
    return switch (type) {
      case BOOL, INT64 -> value.toString();
      case FLOAT64 ->
          Double.isFinite((Double) value)
              ? readable(type, value, zone)
              : "CAST(\"" + readable(type, value, zone) + "\" AS FLOAT64)";
      case STRING -> quoted((String) value, false);
      case BYTES -> "b" + quoted(new String(((Bytes) value).array(), ISO_8859_1), true);
      case INTERVAL -> "INTERVAL \"" + ValueText.format(type, value, zone) + "\" YEAR TO SECOND";
      case NUMERIC, BIGNUMERIC, DATE, TIME, DATETIME, TIMESTAMP, JSON ->
          type + " " + quoted(ValueText.format(type, value, zone), false);
    };
  }

  private static String quoted(String text, boolean isBytes) {
    char quote = text.contains("\"") && !text.contains("'") ? '\'' : '"';
    return quote + escaped(text, quote, isBytes) + quote;
  }

  private static String escaped(String text, char quote, boolean isBytes) {
    StringBuilder out = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      int named = isBytes ? -1 : "\n\r\t".indexOf(c);
      if (named >= 0) {
        out.append('\\').append("nrt".charAt(named));
      } else if (c < ' ' || c == 0x7f || (isBytes && c > 0x7f)) {
        out.append("\\x%02x".formatted((int) c));
      } else {
        out.append(c == '\\' || c == quote ? "\\" : "").append(c);
      }
    }
    return out.toString();
  }
}
