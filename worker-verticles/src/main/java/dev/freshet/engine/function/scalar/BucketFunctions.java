package dev.freshet.engine.function.scalar;

import static dev.freshet.engine.function.scalar.Declaration.function;
import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.engine.function.CallSite;
import dev.freshet.storage.type.Interval;
import dev.freshet.storage.type.ScalarType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/// The start of the bucket that a date or a time is in, among equal buckets laid from an origin.
final class BucketFunctions {
  private static final LocalDateTime USUAL_ORIGIN = LocalDate.of(1950, 1, 1).atStartOfDay();
  private static final long MICROS_PER_DAY = TimeUnit.DAYS.toMicros(1);

  static final List<Declaration> ALL =
      List.of(
          buckets(ScalarType.DATE, "The start of its bucket of days or months, counted from 1950.")
              .example("DATE_BUCKET(DATE '1950-01-04', INTERVAL 2 DAY)", "DATE '1950-01-03'"),
          buckets(ScalarType.DATETIME, "The same, with any width of one part.")
              .example(
                  "DATETIME_BUCKET(DATETIME '1949-12-31 13:00:00', INTERVAL 12 HOUR)",
                  "DATETIME '1949-12-31 12:00:00'"),
          buckets(ScalarType.TIMESTAMP, "The same, but not by months. A day is 24 hours.")
              .example(
                  "TIMESTAMP_BUCKET(TIMESTAMP '2026-01-31 10:14:00+00', INTERVAL 15 MINUTE)",
                  "TIMESTAMP '2026-01-31 10:00:00+00'"));

  private BucketFunctions() {}

  /// Each name takes all three types, and prefers its own.
  private static Declaration buckets(ScalarType own, String summary) {
    Declaration declaration = function(own + "_BUCKET(value, width[, origin])", summary);
    for (ScalarType type :
        Stream.of(own, ScalarType.DATE, ScalarType.DATETIME, ScalarType.TIMESTAMP)
            .distinct()
            .toList()) {
      declaration =
          declaration.preparedRows(
              "%1$s, INTERVAL, %1$s? -> %1$s".formatted(type), site -> row -> ofAny(row, site));
    }
    return declaration;
  }

  private static Object ofAny(Row row, CallSite site) {
    return switch (row.value(0)) {
      case LocalDate _ -> ofDate(row);
      case LocalDateTime time ->
          start(time, row.interval(1), row.has(2) ? (LocalDateTime) row.value(2) : USUAL_ORIGIN);
      default -> ofTimestamp(row, site);
    };
  }

  private static LocalDate ofDate(Row row) {
    if (row.interval(1).micros() != 0) {
      throw invalidQuery(
          "DATE_BUCKET only supports bucket width INTERVAL with MONTH and DAY parts");
    }
    LocalDateTime origin = row.has(2) ? ((LocalDate) row.value(2)).atStartOfDay() : USUAL_ORIGIN;
    return start(((LocalDate) row.value(0)).atStartOfDay(), row.interval(1), origin).toLocalDate();
  }

  private static Instant ofTimestamp(Row row, CallSite site) {
    if (row.interval(1).months() != 0) {
      throw invalidQuery(
          "TIMESTAMP_BUCKET doesn't support bucket width INTERVAL with non-zero MONTH part");
    }
    Instant origin =
        row.has(2)
            ? (Instant) row.value(2)
            : USUAL_ORIGIN.atZone(site.environment().zone()).toInstant();
    return start(inUtc((Instant) row.value(0)), row.interval(1), inUtc(origin))
        .toInstant(ZoneOffset.UTC);
  }

  private static LocalDateTime inUtc(Instant time) {
    return LocalDateTime.ofInstant(time, ZoneOffset.UTC);
  }

  private static LocalDateTime start(LocalDateTime time, Interval width, LocalDateTime origin) {
    long[] parts =
        LongStream.of(width.months(), width.days(), width.micros())
            .filter(part -> part != 0)
            .toArray();
    if (parts.length != 1 || parts[0] < 0) {
      throw invalidQuery(
          "A bucket's width must be a positive INTERVAL of exactly one of months, days and time");
    }
    LocalDateTime start;
    if (width.months() == 0) {
      long micros = width.days() * MICROS_PER_DAY + width.micros();
      start =
          time.minus(
              Math.floorMod(ChronoUnit.MICROS.between(origin, time), micros), ChronoUnit.MICROS);
    } else {
      long months =
          12L * (time.getYear() - origin.getYear()) + time.getMonthValue() - origin.getMonthValue();
      long whole = months - Math.floorMod(months, parts[0]);
      start = origin.plusMonths(origin.plusMonths(whole).isAfter(time) ? whole - parts[0] : whole);
    }
    if (start.getYear() < 1) {
      throw invalidQuery("The bucket of " + time + " starts before the year 1");
    }
    return start;
  }
}
