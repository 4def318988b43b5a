package dev.freshet.replicate.postgres;

import dev.freshet.replicate.source.SourceColumn;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PGInterval;

/// PostgreSQL's types as Freshet's, and their text as the bulk endpoint takes it.
final class PostgresTypes {
  private static final int TYPMOD_HEADER = 4;

  private PostgresTypes() {}

  /// The type for a column of a base type, or of an array of one.
  static String typeOf(String base, int modifier, boolean isArray) {
    String type =
        switch (base) {
          case "bool" -> "BOOL";
          case "int2", "int4", "int8", "oid" -> "INT64";
          case "float4", "float8" -> "FLOAT64";
          case "numeric" -> decimal(modifier);
          case "money" -> isArray ? "STRING" : "NUMERIC";
          case "bytea" -> "BYTES";
          case "date" -> "DATE";
          case "time" -> "TIME";
          case "timestamp" -> "DATETIME";
          case "timestamptz" -> "TIMESTAMP";
          case "interval" -> "INTERVAL";
          case "json", "jsonb" -> "JSON";
          // Debezium rewrites these, so the log and a snapshot would not agree on their text.
          case "point", "line", "lseg", "box", "path", "polygon", "circle" ->
              SourceColumn.UNSUPPORTED;
          default -> "STRING";
        };
    return isArray && !type.isEmpty() ? "ARRAY<" + type + ">" : type;
  }

  static Function<String, Object> decoder(String type) {
    if (type.startsWith("ARRAY<")) {
      Function<String, Object> element =
          decoder(type.substring("ARRAY<".length(), type.length() - 1));
      return text -> new ArrayText(text, element).read();
    }
    return switch (type) {
      case "BOOL" -> text -> text.equals("t");
      case "BYTES" ->
          text ->
              Base64.getEncoder().encodeToString(HexFormat.of().parseHex(text, 2, text.length()));
      case "INTERVAL" -> PostgresTypes::interval;
      default -> text -> text;
    };
  }

  private static String decimal(int modifier) {
    if (modifier < 0) {
      return "BIGNUMERIC";
    }
    int packed = modifier - TYPMOD_HEADER;
    int scale = ((packed & 0x7ff) ^ 1024) - 1024; // Eleven bits, signed.
    return SourceColumn.decimalType(packed >> 16, scale);
  }

  private static String interval(String text) {
    try {
      PGInterval interval = new PGInterval(text);
      if (text.endsWith("infinity")) {
        return text;
      }
      long months = interval.getYears() * 12L + interval.getMonths();
      Duration time =
          Duration.ofHours(interval.getHours())
              .plusMinutes(interval.getMinutes())
              .plusSeconds(interval.getWholeSeconds())
              .plusNanos(interval.getMicroSeconds() * 1000L);
      Duration size = time.abs();
      return String.format(
          Locale.ROOT,
          "%s%d-%d %d %s%d:%d:%d.%06d",
          months < 0 ? "-" : "",
          Math.abs(months) / 12,
          Math.abs(months) % 12,
          interval.getDays(),
          time.isNegative() ? "-" : "",
          size.toHours(),
          size.toMinutesPart(),
          size.toSecondsPart(),
          size.toNanosPart() / 1000);
    } catch (SQLException _) {
      return text; // It becomes a dead letter.
    }
  }

  /// Reads text such as `{1,NULL,"a b"}`. The driver's parser is private, and needs a connection.
  private static final class ArrayText {
    private final String text;
    private final Function<String, Object> element;
    private int at;

    ArrayText(String text, Function<String, Object> element) {
      this.text = text;
      this.element = element;
      at = text.indexOf('{'); // Bounds may come first.
    }

    List<@Nullable Object> read() {
      List<@Nullable Object> items = new ArrayList<>();
      at++;
      while (text.charAt(at) != '}') {
        items.add(text.charAt(at) == '{' ? read() : scalar());
        at += text.charAt(at) == ',' ? 1 : 0;
      }
      at++;
      return items;
    }

    private @Nullable Object scalar() {
      StringBuilder item = new StringBuilder();
      if (text.charAt(at) != '"') {
        while (text.charAt(at) != ',' && text.charAt(at) != '}') {
          item.append(text.charAt(at++));
        }
        return "NULL".contentEquals(item) ? null : element.apply(item.toString());
      }
      for (at++; text.charAt(at) != '"'; at++) {
        item.append(text.charAt(text.charAt(at) == '\\' ? ++at : at));
      }
      at++;
      return element.apply(item.toString());
    }
  }
}
