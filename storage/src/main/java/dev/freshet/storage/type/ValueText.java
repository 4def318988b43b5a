package dev.freshet.storage.type;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Base64;
import java.util.Locale;

/// Boxed values as text, and back. Bad text is a `FreshetException` in BigQuery's words.
public final class ValueText {
  private static final int MAX_QUOTED_LENGTH = 200;

  private ValueText() {}

  /// Reads text as CAST from STRING does. A TIMESTAMP that names no zone is in `defaultZone`.
  public static Object parse(ScalarType type, String text, ZoneId defaultZone) {
    return switch (type) {
      case BOOL -> parseBool(text);
      case INT64 -> NumberText.parseInt64(text);
      case FLOAT64 -> NumberText.parseFloat64(text);
      case NUMERIC, BIGNUMERIC -> NumberText.parseDecimal(type, text);
      case JSON -> JsonValue.parse(text, false);
      case INTERVAL -> IntervalText.parse(text);
      case STRING -> text;
      case BYTES -> new Bytes(text.getBytes(UTF_8));
      case DATE -> TemporalParser.date(text);
      case TIME -> TemporalParser.time(text);
      case DATETIME -> TemporalParser.dateTime(text);
      case TIMESTAMP -> TemporalParser.timestamp(text, defaultZone);
    };
  }

  /// Writes a value as CAST to STRING does. A TIMESTAMP is shown in `zone`.
  public static String format(ScalarType type, Object value, ZoneId zone) {
    return switch (type) {
      case BOOL, INT64, STRING, DATE, JSON, INTERVAL -> value.toString();
      case FLOAT64 -> NumberText.format((Double) value);
      case NUMERIC, BIGNUMERIC -> ((BigDecimal) value).toPlainString();
      case BYTES -> decode((Bytes) value);
      case TIME -> time((LocalTime) value);
      case DATETIME -> dateTime((LocalDateTime) value, ' ');
      case TIMESTAMP -> timestamp(((Instant) value).atZone(zone));
    };
  }

  /// Writes a value for other programs: ISO 8601 in UTC, base64, and decimals with no exponent. An
  /// INTERVAL keeps its canonical form, which is what BigQuery's clients read.
  public static String iso(ScalarType type, Object value) {
    return switch (type) {
      case BOOL, INT64, STRING, DATE, FLOAT64, TIMESTAMP -> value.toString();
      case BYTES -> Base64.getEncoder().encodeToString(((Bytes) value).array());
      case DATETIME -> dateTime((LocalDateTime) value, 'T');
      case NUMERIC, BIGNUMERIC, TIME, JSON, INTERVAL -> format(type, value, ZoneOffset.UTC);
    };
  }

  /// A time zone from its name in the tz database, or from an offset such as `-8` or `+05:30`.
  public static ZoneId zone(String text) {
    return TemporalParser.zone(text);
  }

  /// As much of a user's text as belongs in an error message.
  public static String excerpt(String text) {
    return text.codePointCount(0, text.length()) <= MAX_QUOTED_LENGTH
        ? text
        : text.substring(0, text.offsetByCodePoints(0, MAX_QUOTED_LENGTH)) + "...";
  }

  private static boolean parseBool(String text) {
    boolean truth = text.equalsIgnoreCase("true");
    if (!truth && !text.equalsIgnoreCase("false")) {
      throw invalidQuery("Bad bool value: " + excerpt(text));
    }
    return truth;
  }

  private static String decode(Bytes bytes) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes.array())).toString();
    } catch (CharacterCodingException _) {
      throw invalidQuery("Invalid cast of bytes to UTF8 string");
    }
  }

  /// Seconds always, then no, three or six digits of a fraction.
  private static String time(LocalTime time) {
    return time.getSecond() == 0 && time.getNano() == 0 ? time + ":00" : time.toString();
  }

  private static String dateTime(LocalDateTime value, char separator) {
    LocalDate date = value.toLocalDate();
    return date.toString() + separator + time(value.toLocalTime());
  }

  private static String timestamp(ZonedDateTime value) {
    // Local mean times have offsets with seconds, which the text could not carry back.
    int minutes = value.getOffset().getTotalSeconds() / 60;
    ZoneOffset offset = ZoneOffset.ofTotalSeconds(minutes * 60);
    String local = dateTime(value.withZoneSameInstant(offset).toLocalDateTime(), ' ');
    return local
        + (minutes % 60 == 0 ? String.format(Locale.ROOT, "%+03d", minutes / 60) : offset.getId());
  }
}
