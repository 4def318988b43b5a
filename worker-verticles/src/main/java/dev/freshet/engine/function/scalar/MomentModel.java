package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.DATE;
import static dev.freshet.storage.type.ScalarType.TIME;
import static dev.freshet.storage.type.ScalarType.TIMESTAMP;

import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.ValueText;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// CAST's FORMAT for a date or a time, such as `DD Mon YYYY HH24:MI`.
record MomentModel(List<Element> elements) {
  /// What an element stands for, and the names of the elements that do, the longest first.
  enum Kind {
    YEAR("Y{1,4}|RRRR|RR"),
    MONTH("MONTH|MON|MM"),
    DAY("DDD|DD|DAY|DY|D"),
    HOUR("HH12|HH24|HH"),
    MINUTE("MI"),
    SECOND("SSSSS|SS"),
    FRACTION("FF[1-9]"),
    MERIDIAN("[AP]M|[AP]\\.M\\."),
    ZONE_HOUR("TZH"),
    ZONE_MINUTE("TZM"),
    SPACE(" +"),
    LITERAL("[-./,';:]|\"(?:[^\"\\\\]|\\\\[\"\\\\])*+\"");

    private final Pattern pattern;

    Kind(String names) {
      this.pattern = Pattern.compile(names, Pattern.CASE_INSENSITIVE);
    }

    private boolean isIn(ScalarType type) {
      return switch (this) {
        case YEAR, MONTH, DAY -> type != TIME;
        case HOUR, MINUTE, SECOND, FRACTION, MERIDIAN -> type != DATE;
        case ZONE_HOUR, ZONE_MINUTE -> type == TIMESTAMP;
        case SPACE, LITERAL -> true;
      };
    }
  }

  /// @param text as it was written, or for a literal what it stands for
  /// @param name the same in upper case
  record Element(Kind kind, String text, String name) {}

  static MomentModel of(String format, ScalarType type) {
    List<Element> elements = new ArrayList<>();
    for (int at = 0; at < format.length(); ) {
      Element element = elementAt(format, at);
      at += element.text().length();
      if (!element.kind().isIn(type)) {
        throw invalidQuery(type + " does not support '" + element.name() + "'");
      }
      String text = element.text();
      elements.add(
          text.startsWith("\"")
              ? new Element(
                  Kind.LITERAL,
                  text.substring(1, text.length() - 1).replaceAll("\\\\(.)", "$1"),
                  element.name())
              : element);
    }
    return new MomentModel(elements);
  }

  private static Element elementAt(String format, int at) {
    for (Kind kind : Kind.values()) {
      Matcher name = kind.pattern.matcher(format).region(at, format.length());
      if (name.lookingAt()) {
        return new Element(kind, name.group(), name.group().toUpperCase(Locale.ROOT));
      }
    }
    throw invalidQuery(
        "Cannot find matched format element at " + at + " of '" + ValueText.excerpt(format) + "'");
  }

  String write(ZonedDateTime value) {
    StringBuilder text = new StringBuilder();
    elements.forEach(element -> text.append(write(element, value)));
    return text.toString();
  }

  private static String write(Element element, ZonedDateTime value) {
    String name = element.name();
    int offsetMinutes = value.getOffset().getTotalSeconds() / 60;
    return switch (element.kind()) {
      case YEAR ->
          padded(
              name.length() == 4
                  ? value.getYear()
                  : value.getYear() % Decimals.powerOfTen(name.length()),
              name.length());
      case MONTH ->
          name.equals("MM")
              ? padded(value.getMonthValue(), 2)
              : word(element, value.getMonth(), name.equals("MON"));
      case DAY ->
          switch (name) {
            case "DDD" -> padded(value.getDayOfYear(), 3);
            case "DD" -> padded(value.getDayOfMonth(), 2);
            case "D" -> padded(value.getDayOfWeek().getValue() % 7 + 1, 1);
            default -> word(element, value.getDayOfWeek(), name.equals("DY"));
          };
      case HOUR ->
          padded(name.equals("HH24") ? value.getHour() : (value.getHour() + 11) % 12 + 1, 2);
      case MINUTE -> padded(value.getMinute(), 2);
      case SECOND ->
          padded(
              name.equals("SS")
                  ? value.get(ChronoField.SECOND_OF_MINUTE)
                  : value.get(ChronoField.SECOND_OF_DAY),
              name.length());
      case FRACTION -> padded(value.getNano(), 9).substring(0, name.charAt(2) - '0');
      case MERIDIAN -> {
        String half = (value.getHour() < 12 ? "A" : "P") + name.substring(1);
        yield Character.isLowerCase(element.text().charAt(0))
            ? half.toLowerCase(Locale.ROOT)
            : half;
      }
      case ZONE_HOUR -> (offsetMinutes < 0 ? "-" : "+") + padded(Math.abs(offsetMinutes) / 60, 2);
      case ZONE_MINUTE -> padded(Math.abs(offsetMinutes) % 60, 2);
      case SPACE, LITERAL -> element.text();
    };
  }

  /// A month's or a day's name, in the case of the element's first two letters.
  private static String word(Element element, Enum<?> value, boolean abbreviated) {
    String upper = abbreviated ? value.name().substring(0, 3) : value.name();
    String lower = upper.toLowerCase(Locale.ROOT);
    if (Character.isLowerCase(element.text().charAt(0))) {
      return lower;
    }
    return Character.isLowerCase(element.text().charAt(1))
        ? upper.charAt(0) + lower.substring(1)
        : upper;
  }

  private static String padded(long number, int width) {
    String digits = Long.toString(number);
    return "0".repeat(Math.max(0, width - digits.length())) + digits;
  }
}
