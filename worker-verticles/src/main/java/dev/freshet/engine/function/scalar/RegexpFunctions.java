package dev.freshet.engine.function.scalar;

import static dev.freshet.engine.function.scalar.Declaration.function;
import static dev.freshet.storage.error.FreshetException.invalidQuery;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.freshet.engine.function.CallSite;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Functions of RE2 regular expressions, whose time is linear in the text.
final class RegexpFunctions {
  static final List<Declaration> ALL =
      List.of(
          function("REGEXP_CONTAINS(text, regexp)", "Whether some part of the text matches.")
              .example("REGEXP_CONTAINS('a1', r'\\d$')", "TRUE")
              .preparedRows(
                  "STRING|BYTES, STRING|BYTES -> BOOL",
                  matching((row, pattern) -> pattern.matcher(row.text(0)).find())),
          function(
                  "REGEXP_EXTRACT(text, regexp[, position[, occurrence]])",
                  "The match, or its one capturing group; NULL if there is none.")
              .alias("regexp_substr")
              .example("REGEXP_EXTRACT('id=42', r'=(\\d+)')", "'42'")
              .preparedRows(
                  "STRING|BYTES, STRING|BYTES, INT64?, INT64? -> STRING|BYTES",
                  matching(RegexpFunctions::extract)),
          function("REGEXP_EXTRACT_ALL(text, regexp)", "Each match, or its one capturing group.")
              .example("REGEXP_EXTRACT_ALL('1, 22', r'\\d+')", "['1', '22']")
              .preparedRows(
                  "STRING|BYTES, STRING|BYTES -> ARRAY<STRING>|ARRAY<BYTES>",
                  matching(RegexpFunctions::extractAll)),
          function(
                  "REGEXP_INSTR(text, regexp[, position[, occurrence[, after]]])",
                  "Where the match or its one group starts, or with 1 what follows it; 0 if there"
                      + " is none.")
              .example("REGEXP_INSTR('a@b c@d', '@.', 1, 2)", "6")
              .preparedRows(
                  "STRING|BYTES, STRING|BYTES, INT64?, INT64?, INT64? -> INT64",
                  matching(RegexpFunctions::position)),
          function(
                  "REGEXP_REPLACE(text, regexp, replacement)",
                  "Replaces each match. `\\0` stands for the match, and `\\1` to `\\9` for groups.")
              .example("REGEXP_REPLACE('ab', '(a)(b)', r'\\2\\1')", "'ba'")
              .preparedRows(
                  "STRING|BYTES, STRING|BYTES, STRING|BYTES -> STRING|BYTES",
                  matching(RegexpFunctions::replace)));

  private RegexpFunctions() {}

  private static Function<CallSite, RowFunction> matching(
      BiFunction<Row, Pattern, @Nullable Object> body) {
    return _ -> {
      Compiled<Pattern> patterns = new Compiled<>(1, Regexps::compile);
      return row -> body.apply(row, patterns.at(row));
    };
  }

  /// Where a match's group, or else the match, lies. Both are -1 if the group took no part in it.
  private record Span(int start, int end) {
    @Nullable String in(String text) {
      return start < 0 ? null : text.substring(start, end);
    }
  }

  private static @Nullable String extract(Row row, Pattern pattern) {
    String text = row.text(0);
    return occurrence(row, text, pattern).in(text);
  }

  private static long position(Row row, Pattern pattern) {
    long after = row.integer(4, 0);
    if (after != 0 && after != 1) {
      throw invalidQuery("Invalid return_position_after_match; it must be 0 or 1");
    }
    String text = row.text(0);
    Span span = occurrence(row, text, pattern);
    return span.start() < 0 || row.text(1).isEmpty()
        ? 0
        : 1 + text.codePointCount(0, after == 0 ? span.start() : span.end());
  }

  /// The match that the third and fourth arguments ask for.
  private static Span occurrence(Row row, String text, Pattern pattern) {
    long position = row.integer(2, 1);
    long occurrence = row.integer(3, 1);
    if (position <= 0 || occurrence <= 0) {
      throw invalidQuery((position <= 0 ? "Position" : "Occurrence") + " must be positive");
    }
    if (position > Math.max(StringRows.characters(text), 1)) {
      return new Span(-1, -1);
    }
    int skipped = text.offsetByCodePoints(0, (int) position - 1);
    List<Span> found = matches(pattern, text.substring(skipped), occurrence);
    return found.size() < occurrence || found.getLast().start() < 0
        ? new Span(-1, -1)
        : new Span(skipped + found.getLast().start(), skipped + found.getLast().end());
  }

  private static List<String> extractAll(Row row, Pattern pattern) {
    String text = row.text(0);
    return matches(pattern, text, Long.MAX_VALUE).stream()
        .map(match -> Objects.requireNonNullElse(match.in(text), ""))
        .toList();
  }

  private static List<Span> matches(Pattern pattern, String text, long most) {
    int group = pattern.groupCount();
    if (group > 1) {
      throw invalidQuery(
          "Regular expressions passed into extraction functions must not have more than 1"
              + " capturing group");
    }
    List<Span> found = new ArrayList<>();
    Matcher matcher = pattern.matcher(text);
    int from = 0;
    while (found.size() < most && (from == 0 || from < text.length()) && matcher.find(from)) {
      found.add(new Span(matcher.start(group), matcher.end(group)));
      Limits.checkElements(found.size());
      from = resumeAt(matcher, text);
    }
    return found;
  }

  private static String replace(Row row, Pattern pattern) {
    String text = row.text(0);
    String replacement = row.text(2);
    checkReplacement(replacement, pattern.groupCount());
    StringBuilder out = new StringBuilder();
    Matcher matcher = pattern.matcher(text);
    int copied = 0;
    for (int from = 0; from <= text.length() && matcher.find(from); ) {
      // An empty match that touches the one before it does not count.
      if (from == 0 || matcher.end() > copied) {
        out.append(text, copied, matcher.start());
        expand(replacement, matcher, out);
        copied = matcher.end();
      }
      from = resumeAt(matcher, text);
    }
    return out.append(text, copied, text.length()).toString();
  }

  /// The end of a match, or a character further if it was empty.
  private static int resumeAt(Matcher matcher, String text) {
    int end = matcher.end();
    if (matcher.start() < end) {
      return end;
    }
    return end < text.length() ? text.offsetByCodePoints(end, 1) : end + 1;
  }

  private static void checkReplacement(String replacement, int groups) {
    for (int at = replacement.indexOf('\\'); at >= 0; at = replacement.indexOf('\\', at + 2)) {
      char next = at + 1 < replacement.length() ? replacement.charAt(at + 1) : ' ';
      if (next != '\\' && (next < '0' || next > '9')) {
        throw invalidQuery("Invalid REGEXP_REPLACE pattern: '\\' must precede a digit or '\\'");
      }
      if (next != '\\' && next - '0' > groups) {
        throw invalidQuery("Invalid REGEXP_REPLACE pattern: the expression has no group " + next);
      }
    }
  }

  private static void expand(String replacement, Matcher matcher, StringBuilder out) {
    for (int at = 0; at < replacement.length(); at++) {
      char next = replacement.charAt(at);
      if (next != '\\' || replacement.charAt(++at) == '\\') {
        out.append(next);
      } else {
        out.append(Objects.requireNonNullElse(matcher.group(replacement.charAt(at) - '0'), ""));
      }
      Limits.checkOutput("REGEXP_REPLACE", out.length(), Limits.MAX_VALUE_BYTES);
    }
  }
}
