package dev.freshet.replicate.sink;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.Pattern;

/// Names and values as GoogleSQL.
public final class Sql {
  private static final Pattern NOT_IN_A_NAME = Pattern.compile("[^\\p{L}\\p{M}\\p{N}_]");

  private Sql() {}

  /// What a source's table or column is called in the dataset.
  public static String nameFor(String sourceName) {
    return NOT_IN_A_NAME.matcher(sourceName).replaceAll("_");
  }

  public static String name(String name) {
    return quote(name, '`');
  }

  public static String names(List<String> names) {
    return names.stream().map(Sql::name).collect(joining(", "));
  }

  public static String string(String text) {
    return quote(text, '\'');
  }

  private static String quote(String text, char mark) {
    StringBuilder quoted = new StringBuilder().append(mark);
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == mark || c == '\\' || c < ' ') {
        quoted.append("\\u%04x".formatted((int) c));
      } else {
        quoted.append(c);
      }
    }
    return quoted.append(mark).toString();
  }
}
