package dev.freshet.storage.type;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;

/// Converts between boxed values and the longs that vectors hold for them.
public final class Longs {
  public static final long MICROS_PER_SECOND = 1_000_000;
  public static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;

  /// The range of DATE, and so of DATETIME and TIMESTAMP: the years 1 to 9999.
  public static final long MIN_DAY = LocalDate.of(1, 1, 1).toEpochDay();

  public static final long MAX_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
  public static final long MIN_MICROS = MIN_DAY * MICROS_PER_DAY;
  public static final long MAX_MICROS = (MAX_DAY + 1) * MICROS_PER_DAY - 1;

  private Longs() {}

  public static Object box(ScalarType type, long value) {
    return switch (type) {
      case BOOL -> value != 0;
      case INT64 -> value;
      case DATE -> LocalDate.ofEpochDay(value);
      case TIME -> LocalTime.ofNanoOfDay(value * 1000);
      case DATETIME -> LocalDateTime.ofInstant(instant(value), ZoneOffset.UTC);
      case TIMESTAMP -> instant(value);
      case FLOAT64, NUMERIC, STRING, BYTES, BIGNUMERIC, JSON, INTERVAL ->
          throw new IllegalArgumentException(type + " is not held as a long");
    };
  }

  public static long unbox(Object value) {
    return switch (value) {
      case Long number -> number;
      case Boolean truth -> truth ? 1 : 0;
      case LocalDate date -> date.toEpochDay();
      case LocalTime time -> time.toNanoOfDay() / 1000;
      case LocalDateTime dateTime -> unbox(dateTime.toInstant(ZoneOffset.UTC));
      case Instant instant ->
          instant.getEpochSecond() * MICROS_PER_SECOND + instant.getNano() / 1000;
      default -> throw new IllegalArgumentException(value.getClass() + " is not held as a long");
    };
  }

  public static Instant instant(long micros) {
    return Instant.ofEpochSecond(
        Math.floorDiv(micros, MICROS_PER_SECOND), Math.floorMod(micros, MICROS_PER_SECOND) * 1000);
  }
}
