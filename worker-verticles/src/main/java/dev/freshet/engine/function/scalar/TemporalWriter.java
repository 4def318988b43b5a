package dev.freshet.engine.function.scalar;

import dev.freshet.storage.type.ScalarType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZonedDateTime;
import java.time.format.TextStyle;
import java.time.temporal.IsoFields;
import java.util.Locale;
import java.util.stream.Collectors;

/// Writes a date or time by a format. An element that means nothing for the type stays as it is.
final class TemporalWriter {
  private TemporalWriter() {}

  static String write(TemporalFormat format, ScalarType type, ZonedDateTime value) {
    StringBuilder out = new StringBuilder();
    for (TemporalFormat.Element element : format.elements()) {
      out.append(element.appliesTo(type) ? text(element, value) : element.source());
    }
    return out.toString();
  }

  private static String text(TemporalFormat.Element element, ZonedDateTime value) {
    if (!element.parts().isEmpty()) {
      return element.parts().stream().map(part -> text(part, value)).collect(Collectors.joining());
    }
    int day = (int) value.toLocalDate().toEpochDay();
    int year = value.getYear();
    int hour = value.getHour();
    return switch (element.code()) {
      case 'A' -> value.getDayOfWeek().getDisplayName(TextStyle.FULL, Locale.US);
      case 'a' -> value.getDayOfWeek().getDisplayName(TextStyle.SHORT, Locale.US);
      case 'B' -> value.getMonth().getDisplayName(TextStyle.FULL, Locale.US);
      case 'b', 'h' -> value.getMonth().getDisplayName(TextStyle.SHORT, Locale.US);
      case 'C' -> padded(element, year / 100, "00");
      case 'd' -> padded(element, value.getDayOfMonth(), "00");
      case 'e' -> padded(element, value.getDayOfMonth(), "  ");
      case 'G' -> String.valueOf(Civil.isoYear(day));
      case 'g' -> padded(element, Civil.isoYear(day) % 100, "00");
      case 'H' -> padded(element, hour, "00");
      case 'I' -> padded(element, (hour + 11) % 12 + 1, "00");
      case 'J' -> padded(element, day - Civil.firstDayOfIsoYear(Civil.isoYear(day)) + 1, "000");
      case 'j' -> padded(element, value.getDayOfYear(), "000");
      case 'k' -> padded(element, hour, "  ");
      case 'l' -> padded(element, (hour + 11) % 12 + 1, "  ");
      case 'M' -> padded(element, value.getMinute(), "00");
      case 'm' -> padded(element, value.getMonthValue(), "00");
      case 'P' -> hour < 12 ? "am" : "pm";
      case 'p' -> hour < 12 ? "AM" : "PM";
      case 'Q' -> String.valueOf(value.get(IsoFields.QUARTER_OF_YEAR));
      case 'S' -> padded(element, value.getSecond(), "00") + fraction(element, value.getNano());
      case 's' -> String.valueOf(value.toEpochSecond());
      case 'U' -> padded(element, new DatePart(DatePart.Unit.WEEK, 0).extractFromDay(day), "00");
      case 'u' -> String.valueOf(value.getDayOfWeek().getValue());
      case 'V' -> padded(element, value.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR), "00");
      case 'W' -> padded(element, new DatePart(DatePart.Unit.WEEK, 1).extractFromDay(day), "00");
      case 'w' -> String.valueOf(value.getDayOfWeek().getValue() % 7);
      case 'Y' -> padded(element, year, element.modifier().equals("E4") ? "0000" : "");
      case 'y' -> padded(element, year % 100, "00");
      case 'Z', 'z' -> offset(element, value.getOffset().getTotalSeconds() / 60);
      default -> element.source();
    };
  }

  private static String padded(TemporalFormat.Element element, int number, String padding) {
    String digits = String.valueOf(number);
    return digits.length() >= padding.length() || element.modifier().equals("-")
        ? digits
        : padding.substring(digits.length()) + digits;
  }

  private static String fraction(TemporalFormat.Element element, int nanos) {
    int wanted = element.fractionDigits();
    if (wanted == 0 || (wanted < 0 && nanos == 0)) {
      return "";
    }
    BigDecimal fraction = BigDecimal.valueOf(nanos, 9);
    return (wanted < 0
            ? fraction.stripTrailingZeros()
            : fraction.setScale(wanted, RoundingMode.DOWN))
        .toPlainString()
        .substring(1);
  }

  private static String offset(TemporalFormat.Element element, int minutes) {
    String sign = minutes < 0 ? "-" : "+";
    int hours = Math.abs(minutes) / 60;
    String separator = element.modifier().startsWith("E") ? ":" : "";
    String full =
        sign
            + padded(element, hours, "00")
            + separator
            + padded(element, Math.abs(minutes) % 60, "00");
    if (element.code() == 'z') {
      return full;
    }
    return minutes == 0 ? "UTC" : "UTC" + (minutes % 60 == 0 ? sign + hours : full);
  }
}
