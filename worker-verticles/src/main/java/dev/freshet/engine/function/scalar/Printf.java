package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.JsonValue;
import dev.freshet.storage.type.ValueText;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// FORMAT, for one row: `%[flags][width][.precision]specifier`, as in C, with `%t`, `%T` and `%p`.
final class Printf {
  private static final Pattern CONVERSION =
      Pattern.compile("%([-+ #0']*)(\\*|\\d*)(?:\\.(\\*|\\d*))?(.?)", Pattern.DOTALL);
  private static final int ABSENT = -1;

  private final Row row;
  private final ZoneId zone;
  private int next = 1;
  private boolean metNull;

  private Printf(Row row, ZoneId zone) {
    this.row = row;
    this.zone = zone;
  }

  /// NULL if the pattern is, or an argument that is not for `%t` or `%T`.
  static @Nullable String format(Row row, ZoneId zone) {
    return row.isNull(0) ? null : new Printf(row, zone).fill(row.text(0));
  }

  private @Nullable String fill(String pattern) {
    StringBuilder text = new StringBuilder();
    Matcher conversion = CONVERSION.matcher(pattern);
    while (conversion.find()) {
      conversion.appendReplacement(text, Matcher.quoteReplacement(convert(conversion)));
      Limits.checkOutput("FORMAT", text.length(), Limits.MAX_PADDED_BYTES);
    }
    if (row.has(next)) {
      throw invalidQuery(
          "Too many arguments to FORMAT for pattern \"%s\"; Expected %d; Got %d"
              .formatted(ValueText.excerpt(pattern), next, row.call().arguments().size()));
    }
    return metNull ? null : conversion.appendTail(text).toString();
  }

  private String convert(Matcher conversion) {
    if (conversion.group().equals("%%")) {
      return "%";
    }
    if (conversion.group(4).isEmpty()) {
      throw invalidQuery("Invalid FORMAT string: it ends in the middle of " + conversion.group());
    }
    long width = size(conversion.group(2));
    String flags = conversion.group(1) + (width < 0 ? "-" : "");
    int precision =
        conversion.group(3) == null ? ABSENT : (int) Math.max(size(conversion.group(3)), ABSENT);
    char specifier = conversion.group(4).charAt(0);
    NumberForm number = new NumberForm(flags, (int) Math.abs(width), precision, specifier);
    String text =
        switch (specifier) {
          case 'd', 'i', 'o', 'x', 'X' ->
              take("integer", Long.class) instanceof Long value ? number.ofInteger(value) : "";
          case 'f', 'F', 'e', 'E', 'g', 'G' -> fraction(number);
          case 's' ->
              take("STRING", String.class) instanceof String value ? cut(value, precision) : "";
          case 't', 'T' -> cut(anyValue(specifier == 'T'), precision);
          case 'p', 'P' ->
              take("JSON", JsonValue.class) != null
                  ? cut(JsonEncoding.EXACT.text(row, next - 1, specifier == 'P'), precision)
                  : "";
          default ->
              throw invalidQuery(
                  "Invalid format specifier character \"" + specifier + "\" in FORMAT string");
        };
    String padding =
        " ".repeat((int) Math.max(0, Math.abs(width) - text.codePointCount(0, text.length())));
    return flags.contains("-") ? text + padding : padding + text;
  }

  private long size(String written) {
    long size;
    if (written.equals("*")) {
      size = take("integer", Long.class) instanceof Long given ? given : 0;
    } else {
      size = written.length() > 9 ? Long.MAX_VALUE : Long.parseLong("0" + written);
    }
    Limits.checkOutput(
        "FORMAT", Math.abs(Math.max(size, -Long.MAX_VALUE)), Limits.MAX_PADDED_BYTES);
    return size;
  }

  private String fraction(NumberForm form) {
    return switch (take("FLOAT64, NUMERIC or BIGNUMERIC", Number.class)) {
      case null -> "";
      case BigDecimal decimal -> form.ofDecimal(decimal);
      case Double real -> form.ofDouble(real);
      default -> throw mismatch(next - 1, "FLOAT64, NUMERIC or BIGNUMERIC");
    };
  }

  private String anyValue(boolean asLiteral) {
    int argument = advance();
    return ValueLiterals.of(row.type(argument), row.nullable(argument), asLiteral, zone);
  }

  private @Nullable Object take(String expected, Class<?> kind) {
    int argument = advance();
    Object value = row.nullable(argument);
    if (value != null && !kind.isInstance(value)) {
      throw mismatch(argument, expected);
    }
    metNull |= value == null;
    return value;
  }

  private int advance() {
    if (!row.has(next)) {
      throw invalidQuery(
          "Too few arguments to FORMAT for pattern \"" + ValueText.excerpt(row.text(0)) + "\"");
    }
    return next++;
  }

  private FreshetException mismatch(int argument, String expected) {
    return invalidQuery(
        "Invalid type for argument %d to FORMAT; Expected %s; Got %s"
            .formatted(argument + 1, expected, row.type(argument)));
  }

  private static String cut(String text, int precision) {
    return precision == ABSENT || text.codePointCount(0, text.length()) <= precision
        ? text
        : text.substring(0, text.offsetByCodePoints(0, precision));
  }
}
