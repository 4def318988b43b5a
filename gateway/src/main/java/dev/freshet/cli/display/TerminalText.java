package dev.freshet.cli.display;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jline.utils.AttributedString;

/// Makes text safe to show: a character that would command a terminal is spelled out instead.
public final class TerminalText {
  /// Control characters, and those that break a line or reorder the text around them.
  private static final Pattern UNSAFE = Pattern.compile("[\\p{Cc}\\u2028-\\u202E\\u2066-\\u2069]");

  private TerminalText() {}

  /// Text as one line. The escapes are JSON's, so JSON with no whitespace keeps its meaning.
  public static String line(String text) {
    return UNSAFE
        .matcher(text)
        .replaceAll(found -> Matcher.quoteReplacement(escape(found.group().charAt(0))));
  }

  /// The same, keeping its line breaks.
  public static String lines(String text) {
    return text.lines().map(TerminalText::line).collect(Collectors.joining("\n"));
  }

  private static String escape(char unsafe) {
    return switch (unsafe) {
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default -> String.format(Locale.ROOT, "\\u%04x", (int) unsafe);
    };
  }

  /// How many of a terminal's columns a safe line takes.
  static int width(String line) {
    return line.chars().allMatch(c -> c <= '~')
        ? line.length()
        : new AttributedString(line).columnLength();
  }

  /// A safe line, cut short with an ellipsis if it is wider than `columns`.
  static String fit(String line, int columns) {
    return width(line) <= columns
        ? line
        : new AttributedString(line).columnSubSequence(0, columns - 1) + "…";
  }
}
