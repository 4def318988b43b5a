package dev.freshet.engine.function.scalar;

import static dev.freshet.engine.function.ScalarFunction.Trait.INFALLIBLE;
import static dev.freshet.engine.function.ScalarFunction.Trait.SEES_NULLS;
import static dev.freshet.engine.function.scalar.Declaration.function;
import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.BIGNUMERIC;
import static dev.freshet.storage.type.ScalarType.NUMERIC;

import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.ValueText;
import java.time.ZoneOffset;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The conversions that are not casts.
final class ConversionFunctions {
  /// One sign before or after, spaces around it, and commas anywhere before the point.
  private static final Pattern LOOSE_NUMBER =
      Pattern.compile(
          "\\s*+(?<before>[+-]?+)\\s*+(?<whole>[\\d,]*+)(?<rest>(?:\\.\\d*+)?(?:[eE][+-]?\\d++)?)"
              + "\\s*+(?<after>[+-]?+)\\s*+");

  static final List<Declaration> ALL =
      List.of(
          parsing(NUMERIC).example("PARSE_NUMERIC(' 1,234.5- ')", "NUMERIC '-1234.5'"),
          parsing(BIGNUMERIC).example("PARSE_BIGNUMERIC('1e-20')", "BIGNUMERIC '1e-20'"),
          function("TYPEOF(x)", "The name of a value's type.")
              .example("TYPEOF([1.5])", "'ARRAY<FLOAT64>'")
              .rows("EACH -> STRING", row -> row.type(0).toString(), SEES_NULLS, INFALLIBLE));

  private ConversionFunctions() {}

  private static Declaration parsing(ScalarType type) {
    return function(
            "PARSE_" + type + "(text)",
            "A " + type + " from text that may have commas, spaces and a sign at either end.")
        .rows("STRING -> " + type, row -> parse(type, row.text(0)));
  }

  private static Object parse(ScalarType type, String text) {
    Matcher number = LOOSE_NUMBER.matcher(text);
    if (!number.matches()) {
      throw invalidQuery(
          "Invalid input to PARSE_" + type + ": \"" + ValueText.excerpt(text) + "\"");
    }
    String signs = number.group("before") + number.group("after");
    String digits = number.group("whole").replace(",", "") + number.group("rest");
    return ValueText.parse(type, signs + digits, ZoneOffset.UTC);
  }
}
