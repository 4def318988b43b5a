package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.DATE;
import static dev.freshet.storage.type.ScalarType.DATETIME;
import static dev.freshet.storage.type.ScalarType.TIME;
import static dev.freshet.storage.type.ScalarType.TIMESTAMP;

import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.ValueText;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/// Reads a date or time by a format. What the text leaves out comes from 1970-01-01 00:00:00, and
/// of two elements that say the same thing the later wins.
final class TemporalReader {
  private static final int UNSET = -1;

  /// The ways that a format can name a day within its year.
  private enum DayGiven {
    BY_MONTH,
    BY_DAY_OF_YEAR,
    BY_WEEK,
    BY_ISO_DAY,
    BY_ISO_WEEK
  }

  private final String text;
  private final ScalarType type;
  private int at;

  private DayGiven dayGiven = DayGiven.BY_MONTH;
  private int year = 1970;
  private int century = UNSET;
  private int yearOfCentury = UNSET;
  private int isoYear = UNSET;
  private int month = 1;
  private int day = 1;
  private int dayOfYear;
  private int week;
  private int weekStart;
  private int weekday = UNSET;
  private int hour;
  private boolean isTwelveHour;
  private boolean isAfternoon;
  private int minute;
  private int second;
  private long micros;
  private ZoneId zone;
  private @Nullable Instant instant;

  private TemporalReader(String text, ScalarType type, ZoneId zone) {
    this.text = text;
    this.type = type;
    this.zone = zone;
  }

  static Object read(TemporalFormat format, String text, ScalarType type, ZoneId zone) {
    TemporalReader reader = new TemporalReader(text, type, zone);
    try {
      reader.skipSpace();
      format.elements().forEach(reader::read);
      reader.skipSpace();
      check(reader.at == text.length());
      return reader.value();
    } catch (DateTimeException | NumberFormatException _) {
      throw invalidQuery("Failed to parse input string \"" + ValueText.excerpt(text) + "\"");
    }
  }

  private void read(TemporalFormat.Element element) {
    if (!element.appliesTo(type)) {
      throw invalidQuery(
          "Invalid format: " + element.source() + " is not allowed for the " + type + " type.");
    }
    if (!element.parts().isEmpty()) {
      element.parts().forEach(this::read);
      return;
    }
    if ("ekl".indexOf(element.code()) >= 0) {
      skipSpace(); // Their padding.
    }
    switch (element.code()) {
      case TemporalFormat.LITERAL -> readLiteral(element.source());
      case 'Y' -> {
        year = readNumber(4, 0, 9999);
        century = UNSET;
        yearOfCentury = UNSET;
      }
      case 'C' -> century = readNumber(2, 0, 99);
      case 'y' -> yearOfCentury = readNumber(2, 0, 99);
      case 'G' -> isoYear = readNumber(4, 0, 9999);
      case 'g' -> isoYear = nearestYear(readNumber(2, 0, 99));
      case 'm' -> setMonthAndDay(readNumber(2, 1, 12), day);
      case 'B', 'b', 'h' -> setMonthAndDay(readName(Month.values()).getValue(), day);
      case 'd', 'e' -> setMonthAndDay(month, readNumber(2, 1, 31));
      case 'Q' -> setMonthAndDay(3 * readNumber(1, 1, 4) - 2, 1);
      case 'j', 'J' -> {
        dayGiven = element.code() == 'j' ? DayGiven.BY_DAY_OF_YEAR : DayGiven.BY_ISO_DAY;
        dayOfYear = readNumber(3, 1, 371);
      }
      case 'U', 'W', 'V' -> {
        dayGiven = element.code() == 'V' ? DayGiven.BY_ISO_WEEK : DayGiven.BY_WEEK;
        weekStart = element.code() == 'U' ? 0 : 1;
        week = readNumber(2, 0, 53);
      }
      case 'A', 'a' -> weekday = readName(DayOfWeek.values()).getValue() % 7;
      case 'u' -> weekday = readNumber(1, 1, 7) % 7;
      case 'w' -> weekday = readNumber(1, 0, 6);
      case 'H', 'k', 'I', 'l' -> {
        isTwelveHour = element.code() == 'I' || element.code() == 'l';
        hour = isTwelveHour ? readNumber(2, 1, 12) % 12 : readNumber(2, 0, 23);
      }
      case 'p', 'P' -> {
        isAfternoon = skip("PM");
        check(isAfternoon || skip("AM"));
      }
      case 'M' -> minute = readNumber(2, 0, 59);
      case 'S' -> readSeconds(element.fractionDigits());
      case 's' -> instant = Instant.ofEpochSecond(Long.parseLong(readWhile("+-0123456789")));
      case 'z' -> zone = skip("Z") ? ZoneOffset.UTC : ValueText.zone(readWhile("+-:0123456789"));
      case 'Z' -> {
        int start = at;
        while (at < text.length() && !Character.isWhitespace(text.charAt(at))) {
          at++;
        }
        zone = ValueText.zone(text.substring(start, at));
      }
      default -> throw invalidQuery("Invalid format element: " + element.source());
    }
  }

  private Object value() {
    long seconds = 3600L * (isTwelveHour && isAfternoon ? hour + 12 : hour) + 60L * minute + second;
    LocalDateTime local =
        date().atStartOfDay().plusSeconds(seconds).plusNanos(second == 60 ? 0 : 1000 * micros);
    if (type == TIME) {
      return local.toLocalTime();
    }
    Instant exact = instant != null ? instant : local.atZone(zone).toInstant();
    int finalYear =
        (type == TIMESTAMP ? exact.atZone(ZoneOffset.UTC).toLocalDateTime() : local).getYear();
    check(finalYear >= 1 && finalYear <= 9999);
    return switch (type) {
      case DATE -> local.toLocalDate();
      case DATETIME -> local;
      default -> exact;
    };
  }

  private LocalDate date() {
    if (century != UNSET) {
      year = 100 * century + Math.max(yearOfCentury, 0);
    } else if (yearOfCentury != UNSET) {
      year = nearestYear(yearOfCentury);
    }
    int intoWeek = weekday == UNSET ? 0 : Math.floorMod(weekday - weekStart, 7);
    return switch (dayGiven) {
      case BY_MONTH ->
          isoYear == UNSET || year != 1970 ? LocalDate.of(year, month, day) : dayOfIsoYear(0);
      case BY_DAY_OF_YEAR -> LocalDate.ofYearDay(year, dayOfYear);
      case BY_WEEK -> {
        int firstWeek = Civil.startOfWeek(Civil.firstDayOfYear(year) + 6, weekStart);
        yield LocalDate.ofEpochDay(firstWeek + 7L * (week - 1) + intoWeek);
      }
      case BY_ISO_DAY -> dayOfIsoYear(dayOfYear - 1);
      case BY_ISO_WEEK -> dayOfIsoYear(7 * (week - 1) + intoWeek);
    };
  }

  private LocalDate dayOfIsoYear(int offset) {
    int wanted = isoYear == UNSET ? year : isoYear;
    int epochDay = Civil.firstDayOfIsoYear(wanted) + offset;
    check(Civil.isoYear(epochDay) == wanted);
    return LocalDate.ofEpochDay(epochDay);
  }

  private void setMonthAndDay(int newMonth, int newDay) {
    dayGiven = DayGiven.BY_MONTH;
    month = newMonth;
    day = newDay;
  }

  private void readSeconds(int fractionDigits) {
    second = readNumber(2, 0, 60);
    if (fractionDigits != 0 && skip(".")) {
      String digits = readWhile("0123456789");
      check(!digits.isEmpty() && (fractionDigits < 0 || digits.length() <= fractionDigits));
      micros = Long.parseLong((digits + "00000").substring(0, 6));
    }
  }

  /// White space in a format matches any amount of it.
  private void readLiteral(String literal) {
    for (int i = 0; i < literal.length(); i++) {
      if (Character.isWhitespace(literal.charAt(i))) {
        skipSpace();
      } else {
        check(at < text.length() && text.charAt(at++) == literal.charAt(i));
      }
    }
  }

  private int readNumber(int mostDigits, int least, int most) {
    int start = at;
    at = start + Math.min(readWhile("0123456789").length(), mostDigits);
    int number = Integer.parseInt(text, start, at, 10);
    check(number >= least && number <= most);
    return number;
  }

  /// A month or weekday, whole or as three letters.
  private <T extends Enum<T>> T readName(T[] choices) {
    for (T choice : choices) {
      if (skip(choice.name()) || skip(choice.name().substring(0, 3))) {
        return choice;
      }
    }
    throw new DateTimeException("no such name");
  }

  private String readWhile(String characters) {
    int start = at;
    while (at < text.length() && characters.indexOf(text.charAt(at)) >= 0) {
      at++;
    }
    return text.substring(start, at);
  }

  private boolean skip(String word) {
    boolean found = text.regionMatches(true, at, word, 0, word.length());
    at += found ? word.length() : 0;
    return found;
  }

  private void skipSpace() {
    while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
  }

  private static int nearestYear(int twoDigits) {
    return twoDigits + (twoDigits < 69 ? 2000 : 1900);
  }

  private static void check(boolean matches) {
    if (!matches) {
      throw new DateTimeException("no match");
    }
  }
}
