package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.type.ScalarType.DATE;
import static dev.freshet.storage.type.ScalarType.DATETIME;
import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.STRING;
import static dev.freshet.storage.type.ScalarType.TIMESTAMP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.freshet.engine.function.Operators;
import dev.freshet.storage.type.Longs;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.Vector;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAdjusters;
import java.time.temporal.WeekFields;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// The integer calendar agrees with `java.time` over the whole range of dates.
class CalendarTest {
  private static final int ROWS = 5000;

  private final Random random = new Random(11);
  private final List<LocalDate> dates = Calls.generate(ROWS, this::date);
  private final FlatVector dateVector = Vector.of(DATE, dates);

  @Test
  void everyDayHasItsMonth() {
    for (int day = (int) Longs.MIN_DAY; day <= Longs.MAX_DAY; day++) {
      LocalDate date = LocalDate.ofEpochDay(day);
      int month = 12 * date.getYear() + date.getMonthValue() - 1;
      assertEquals(month, Civil.month(day));
      assertEquals(day - date.getDayOfMonth() + 1, Civil.firstDayOfMonth(month));
    }
  }

  @Test
  void extractsParts() {
    Map<String, Function<LocalDate, Integer>> parts =
        Map.of(
            "DAY", LocalDate::getDayOfMonth,
            "DAYOFYEAR", LocalDate::getDayOfYear,
            "DAYOFWEEK", date -> date.get(WeekFields.SUNDAY_START.dayOfWeek()),
            "WEEK", date -> date.get(WeekFields.of(DayOfWeek.SUNDAY, 7).weekOfYear()),
            "WEEK(FRIDAY)", date -> date.get(WeekFields.of(DayOfWeek.FRIDAY, 7).weekOfYear()),
            "ISOWEEK", date -> date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR),
            "ISOYEAR", date -> date.get(IsoFields.WEEK_BASED_YEAR),
            "QUARTER", date -> date.get(IsoFields.QUARTER_OF_YEAR));
    parts.forEach(
        (part, reference) ->
            assertThat(Calls.call(Operators.EXTRACT, INT64, part, dateVector))
                .as(part)
                .isEqualTo(dates.stream().map(reference).map(Long::valueOf).toList()));
  }

  @Test
  void truncatesDates() {
    Map<String, UnaryOperator<LocalDate>> parts =
        Map.of(
            "WEEK", date -> date.with(TemporalAdjusters.previousOrSame(DayOfWeek.SUNDAY)),
            "ISOWEEK", date -> date.with(DayOfWeek.MONDAY),
            "MONTH", date -> date.withDayOfMonth(1),
            "QUARTER", date -> date.with(IsoFields.DAY_OF_QUARTER, 1),
            "YEAR", date -> date.withDayOfYear(1),
            "ISOYEAR",
                date -> date.with(IsoFields.WEEK_OF_WEEK_BASED_YEAR, 1).with(DayOfWeek.MONDAY));
    parts.forEach(
        (part, reference) ->
            assertThat(Calls.call("date_trunc", DATE, dateVector, part))
                .as(part)
                .isEqualTo(
                    Calls.expected(dates, dates, (date, _) -> inRange(reference.apply(date)))));
  }

  @ParameterizedTest
  @CsvSource({"DAY, DAYS", "WEEK, WEEKS", "MONTH, MONTHS", "YEAR, YEARS"})
  void addsIntervals(String part, ChronoUnit unit) {
    List<Long> counts = Calls.generate(ROWS, () -> random.nextLong() >> random.nextInt(64));
    assertThat(Calls.call("date_add", DATE, dateVector, Vector.of(INT64, counts), part))
        .isEqualTo(Calls.expected(dates, counts, (date, n) -> inRange(date.plus(n, unit))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTC", "America/Los_Angeles", "Asia/Kathmandu", "-03:30"})
  void readsClocksInZones(String name) {
    ZoneId zone = ZoneId.of(name);
    List<Instant> instants =
        Calls.generate(ROWS, () -> Longs.instant(random.nextLong(-(1L << 51), 1L << 51)));
    List<ZonedDateTime> clocks = instants.stream().map(instant -> instant.atZone(zone)).toList();
    FlatVector timestamps = Vector.of(TIMESTAMP, instants);
    assertThat(Calls.call("datetime", DATETIME, timestamps, name))
        .isEqualTo(clocks.stream().map(ZonedDateTime::toLocalDateTime).toList());
    assertThat(Calls.call(Operators.EXTRACT, INT64, "MINUTE", timestamps, name))
        .isEqualTo(clocks.stream().map(clock -> (long) clock.getMinute()).toList());
    assertThat(Calls.call("timestamp_trunc", TIMESTAMP, timestamps, "DAY", name))
        .isEqualTo(
            clocks.stream().map(c -> c.toLocalDate().atStartOfDay(zone).toInstant()).toList());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"%E4Y%m%d", "%e %B %C %y", "%Y %j", "%G %J", "%G-W%V-%u", "%Y %U %a", "%Y %W %w"})
  void parsesWhatItFormats(String format) {
    FlatVector texts = Vector.of(STRING, Calls.call("format_date", STRING, format, dateVector));
    assertThat(Calls.call("parse_date", DATE, format, texts)).isEqualTo(dates);
  }

  private LocalDate date() {
    return LocalDate.ofEpochDay(
        switch (random.nextInt(50)) {
          case 0 -> Longs.MIN_DAY + random.nextInt(10);
          case 1 -> Longs.MAX_DAY - random.nextInt(10);
          default -> random.nextLong(Longs.MIN_DAY, Longs.MAX_DAY);
        });
  }

  private static LocalDate inRange(LocalDate date) {
    if (date.getYear() < 1 || date.getYear() > 9999) {
      throw new DateTimeException("out of range");
    }
    return date;
  }
}
