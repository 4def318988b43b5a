package dev.freshet.storage.format;

import java.util.regex.Pattern;

/// Keeps text in a CSV file from being run by a spreadsheet.
public final class Formulas {
  /// What a spreadsheet would run. A signed number is only a number.
  private static final Pattern FORMULA =
      Pattern.compile("(?![+-]\\d+(\\.\\d+)?\\z)(\\s*[=+\\-@]|[\t\r])");

  private Formulas() {}

  /// The text, after an apostrophe if it needs one.
  public static String inert(String text) {
    return FORMULA.matcher(text).lookingAt() ? "'" + text : text;
  }
}
