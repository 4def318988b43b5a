package dev.freshet.storage.format;

import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.ScalarType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.ZoneOffset;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// One way to take a column's text as something other than STRING.
record Reading(ScalarType type, Notation notation) {
  /// All that inference tries, the preferred first. A time with no zone is a TIMESTAMP, as it is to
  /// BigQuery.
  static final List<Reading> INFERRED =
      Stream.of(
              ScalarType.BOOL,
              ScalarType.INT64,
              ScalarType.FLOAT64,
              ScalarType.NUMERIC,
              ScalarType.DATE,
              ScalarType.TIMESTAMP,
              ScalarType.TIME)
          .flatMap(type -> of(type).stream())
          .toList();

  private static final int DOUBLE_DIGITS = 17;

  /// Digits that name a thing rather than count: padded with zeros, a phone number, hexadecimal.
  private static final Pattern CODE = Pattern.compile("[+-]?0[\\dxX].*|\\+\\d{7,}");

  private static final Pattern LONG_INTEGER = Pattern.compile("[+-]?\\d{19,}");
  private static final Pattern HOURS_AND_MINUTES = Pattern.compile(" *\\d+:\\d+ *");

  /// The readings that give one type.
  static List<Reading> of(ScalarType type) {
    Stream<Notation> notations =
        switch (type) {
          case INT64, FLOAT64, NUMERIC, BIGNUMERIC ->
              Stream.of(Notation.PLAIN, Notation.DECIMAL_POINT, Notation.DECIMAL_COMMA);
          case DATE, DATETIME, TIMESTAMP ->
              Stream.of(Notation.PLAIN, Notation.DAY_FIRST, Notation.MONTH_FIRST);
          case BOOL, TIME, STRING, BYTES, JSON, INTERVAL -> Stream.of(Notation.PLAIN);
        };
    return notations.map(notation -> new Reading(type, notation)).toList();
  }

  boolean isNumber() {
    return type == ScalarType.INT64 || type == ScalarType.FLOAT64 || type == ScalarType.NUMERIC;
  }

  @Nullable Object read(String text) {
    return Spellings.read(type, notation, text, ZoneOffset.UTC);
  }

  /// Whether `value`, which was read from `text`, surely is what the text means, and all of it.
  boolean keeps(String text, Object value) {
    return switch (type) {
      case BOOL -> text.strip().equalsIgnoreCase(value.toString());
      case INT64, FLOAT64, NUMERIC -> keepsNumber(text, value);
      // 12:30 may be minutes and seconds, or a score.
      case TIME -> !HOURS_AND_MINUTES.matcher(text).matches();
      case STRING, BYTES, DATE, DATETIME, TIMESTAMP, BIGNUMERIC, JSON, INTERVAL -> true;
    };
  }

  private boolean keepsNumber(String text, Object value) {
    String number = String.valueOf(Spellings.canonical(ScalarType.FLOAT64, notation, text));
    if (CODE.matcher(number).matches()) {
      return false;
    }
    if (value instanceof Long) {
      return number.indexOf('.') < 0;
    }
    if (LONG_INTEGER.matcher(number).matches()) {
      return false;
    }
    if (value instanceof Double real && !Double.isFinite(real)) {
      return number.chars().noneMatch(Character::isDigit);
    }
    try {
      BigDecimal exact = new BigDecimal(number).stripTrailingZeros();
      return value instanceof Double real ? holds(real, exact) : exact.scale() <= Decimals.SCALE;
    } catch (NumberFormatException _) {
      return false;
    }
  }

  /// Whether a double gives a decimal back, printed to as many digits or to as few as tell it
  /// apart.
  private static boolean holds(double real, BigDecimal exact) {
    return BigDecimal.valueOf(real).compareTo(exact) == 0
        || (exact.precision() <= DOUBLE_DIGITS
            && new BigDecimal(real).round(new MathContext(exact.precision())).compareTo(exact)
                == 0);
  }
}
