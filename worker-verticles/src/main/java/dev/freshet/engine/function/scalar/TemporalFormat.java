package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.type.ScalarType.DATE;
import static dev.freshet.storage.type.ScalarType.TIME;
import static dev.freshet.storage.type.ScalarType.TIMESTAMP;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.freshet.storage.type.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/// A format string of the `FORMAT_` and `PARSE_` functions, taken apart.
record TemporalFormat(List<Element> elements) {
  /// The code of an element that is plain text.
  static final char LITERAL = 0;

  private static final Pattern ELEMENT = Pattern.compile("(?s)%(-|O|E(?:\\*|\\d{1,2})?)?(.)");
  private static final String DATE_CODES = "AaBbCDdeFGghJjmQUuVWwxYy";
  private static final String TIME_CODES = "HIklMPpRrSTX";

  /// The elements that stand for several others.
  private static final Map<Character, String> SHORTHANDS =
      Map.of(
          'c', "%a %b %e %H:%M:%S %Y",
          'D', "%m/%d/%y",
          'x', "%m/%d/%y",
          'F', "%Y-%m-%d",
          'R', "%H:%M",
          'r', "%I:%M:%S %p",
          'T', "%H:%M:%S",
          'X', "%H:%M:%S");

  /// Plain text, or a `%`, perhaps a modifier such as `E3`, and a code.
  ///
  /// @param parts what a shorthand stands for
  record Element(String source, String modifier, char code, List<Element> parts) {
    /// Whether values of a type have what this element shows.
    boolean appliesTo(ScalarType type) {
      boolean ofDate = DATE_CODES.indexOf(code) >= 0 || code == 'c';
      boolean ofTime = TIME_CODES.indexOf(code) >= 0 || code == 'c';
      boolean ofInstant = code == 'Z' || code == 'z' || code == 's';
      return !((ofDate && type == TIME) || (ofTime && type == DATE))
          && (type == TIMESTAMP || !ofInstant);
    }

    /// For `%E#S`, the digits of the fraction; -1 for `%E*S`, which has as many as it takes.
    int fractionDigits() {
      if (modifier.length() < 2) {
        return 0;
      }
      return modifier.equals("E*") ? -1 : Integer.parseInt(modifier.substring(1));
    }
  }

  static TemporalFormat of(String format) {
    List<Element> elements = new ArrayList<>();
    Matcher matcher = ELEMENT.matcher(format);
    int end = 0;
    while (matcher.find()) {
      elements.add(literal(format.substring(end, matcher.start())));
      elements.add(element(matcher));
      end = matcher.end();
    }
    elements.add(literal(format.substring(end)));
    return new TemporalFormat(elements);
  }

  private static Element element(Matcher matcher) {
    char code = matcher.group(2).charAt(0);
    String shorthand = SHORTHANDS.get(code);
    return switch (code) {
      case '%' -> literal("%");
      case 'n' -> literal("\n");
      case 't' -> literal("\t");
      default ->
          new Element(
              matcher.group(),
              Objects.requireNonNullElse(matcher.group(1), ""),
              code,
              shorthand == null ? List.of() : of(shorthand).elements());
    };
  }

  private static Element literal(String text) {
    return new Element(text, "", LITERAL, List.of());
  }
}
