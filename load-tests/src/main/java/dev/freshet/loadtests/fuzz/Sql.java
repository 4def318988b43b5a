package dev.freshet.loadtests.fuzz;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// One piece of SQL, with the same meaning in both dialects.
record Sql(String google, String duck) {
  static final Sql EMPTY = of("");

  private static final Pattern PLACEHOLDER = Pattern.compile("\\$(\\d)");

  /// Text that both dialects share.
  static Sql of(String text) {
    return new Sql(text, text);
  }

  static Sql of(String template, Sql... parts) {
    return of(template).with(parts);
  }

  static Sql join(String separator, List<Sql> parts) {
    return new Sql(
        parts.stream().map(Sql::google).collect(joining(separator)),
        parts.stream().map(Sql::duck).collect(joining(separator)));
  }

  /// Replaces `$0`, `$1` and so on by the parts.
  Sql with(Sql... parts) {
    return new Sql(fill(google, parts, Sql::google), fill(duck, parts, Sql::duck));
  }

  private static String fill(String template, Sql[] parts, Function<Sql, String> dialect) {
    return PLACEHOLDER
        .matcher(template)
        .replaceAll(
            hole ->
                Matcher.quoteReplacement(dialect.apply(parts[Integer.parseInt(hole.group(1))])));
  }
}
