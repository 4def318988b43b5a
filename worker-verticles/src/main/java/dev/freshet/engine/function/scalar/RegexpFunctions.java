package dev.freshet.engine.function.scalar;

import static dev.freshet.engine.function.scalar.Declaration.function;
import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.STRING;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.engine.function.CallSite;
import dev.freshet.storage.vector.BytesVector;
import java.io.ByteArrayOutputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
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
                  "STRING|BYTES, STRING|BYTES -> BOOL", matching(RegexpFunctions::contains)),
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
      BiFunction<Row, Regexp, @Nullable Object> body) {
    return site -> {
      boolean isUtf8 = site.argumentTypes().getFirst() == STRING;
      boolean isConstant = site.constants().get(1).isPresent();
      Compiled<Regexp> regexps = new Compiled<>(1, text -> new Regexp(text, isUtf8, isConstant));
      return row -> body.apply(row, regexps.at(row));
    };
  }

  /// A range of bytes that holds UTF-8, or else a character in each byte.
  private record Text(byte[] data, int from, int to, boolean isUtf8) {
    static Text of(Row row, int argument) {
      BytesVector texts = row.call().bytes(argument);
      int at = row.index();
      return new Text(texts.data(), texts.starts()[at], texts.ends()[at], texts.type() == STRING);
    }

    Text part(int start, int end) {
      return new Text(data, start, end, isUtf8);
    }

    Search search(Regexp regexp) {
      return regexp.in(data, from, to);
    }

    /// The offset `count` characters after `offset`, or the end.
    int skip(int offset, long count) {
      return isUtf8
          ? ByteRanges.skipCharacters(data, offset, to, count)
          : offset + (int) Math.min(count, to - offset);
    }

    int characters() {
      return isUtf8 ? ByteRanges.countCharacters(data, from, to) : to - from;
    }

    /// As [Row#text] gives it.
    String decoded() {
      return new String(data, from, to - from, charset());
    }

    Charset charset() {
      return isUtf8 ? UTF_8 : ISO_8859_1;
    }
  }

  private static boolean contains(Row row, Regexp regexp) {
    Text text = Text.of(row, 0);
    return text.search(regexp).find(text.from());
  }

  private static @Nullable String extract(Row row, Regexp regexp) {
    Text match = occurrence(row, regexp);
    return match == null ? null : match.decoded();
  }

  private static long position(Row row, Regexp regexp) {
    long after = row.integer(4, 0);
    if (after != 0 && after != 1) {
      throw invalidQuery("Invalid return_position_after_match; it must be 0 or 1");
    }
    Text text = Text.of(row, 0);
    Text match = occurrence(row, regexp);
    return match == null || row.text(1).isEmpty()
        ? 0
        : 1 + text.part(text.from(), after == 0 ? match.from() : match.to()).characters();
  }

  /// The match that the third and fourth arguments ask for.
  private static @Nullable Text occurrence(Row row, Regexp regexp) {
    long position = row.integer(2, 1);
    long occurrence = row.integer(3, 1);
    if (position <= 0 || occurrence <= 0) {
      throw invalidQuery((position <= 0 ? "Position" : "Occurrence") + " must be positive");
    }
    Text text = Text.of(row, 0);
    Text rest = text.part(text.skip(text.from(), position - 1), text.to());
    if (position > 1 && rest.from() == rest.to()) {
      return null;
    }
    List<@Nullable Text> found = matches(regexp, rest, occurrence);
    return found.size() < occurrence ? null : found.getLast();
  }

  private static List<String> extractAll(Row row, Regexp regexp) {
    return matches(regexp, Text.of(row, 0), Long.MAX_VALUE).stream()
        .map(match -> match == null ? "" : match.decoded())
        .toList();
  }

  /// Each match's group, or else the match. A group that took no part in its match is null.
  private static List<@Nullable Text> matches(Regexp regexp, Text text, long most) {
    int group = regexp.groups();
    if (group > 1) {
      throw invalidQuery(
          "Regular expressions passed into extraction functions must not have more than 1"
              + " capturing group");
    }
    List<@Nullable Text> found = new ArrayList<>();
    Search search = text.search(regexp);
    int from = text.from();
    while (found.size() < most && (found.isEmpty() || from < text.to()) && search.find(from)) {
      int start = search.start(group);
      found.add(start < 0 ? null : text.part(start, search.end(group)));
      Limits.checkElements(found.size());
      from = resumeAt(search, text);
    }
    return found;
  }

  private static String replace(Row row, Regexp regexp) {
    Text text = Text.of(row, 0);
    Text replacement = Text.of(row, 2);
    checkReplacement(replacement, regexp.groups());
    var out = new ByteArrayOutputStream();
    Search search = text.search(regexp);
    int copied = text.from();
    for (int from = text.from(); from <= text.to() && search.find(from); ) {
      // An empty match that touches the one before it does not count.
      if (from == text.from() || search.end(0) > copied) {
        append(text.part(copied, search.start(0)), out);
        expand(replacement, search, text, out);
        copied = search.end(0);
      }
      from = resumeAt(search, text);
    }
    append(text.part(copied, text.to()), out);
    return out.toString(text.charset());
  }

  /// The end of a match, or a character further if it was empty.
  private static int resumeAt(Search search, Text text) {
    int end = search.end(0);
    if (search.start(0) < end) {
      return end;
    }
    return end < text.to() ? text.skip(end, 1) : end + 1;
  }

  private static void checkReplacement(Text replacement, int groups) {
    byte[] data = replacement.data();
    for (int at = replacement.from(); at < replacement.to(); at++) {
      if (data[at] != '\\') {
        continue;
      }
      char next = ++at < replacement.to() ? (char) data[at] : ' ';
      if (next != '\\' && (next < '0' || next > '9')) {
        throw invalidQuery("Invalid REGEXP_REPLACE pattern: '\\' must precede a digit or '\\'");
      }
      if (next != '\\' && next - '0' > groups) {
        throw invalidQuery("Invalid REGEXP_REPLACE pattern: the expression has no group " + next);
      }
    }
  }

  private static void expand(
      Text replacement, Search search, Text text, ByteArrayOutputStream out) {
    byte[] data = replacement.data();
    for (int at = replacement.from(); at < replacement.to(); at++) {
      if (data[at] != '\\' || data[++at] == '\\') {
        append(replacement.part(at, at + 1), out);
      } else if (search.start(data[at] - '0') >= 0) {
        append(text.part(search.start(data[at] - '0'), search.end(data[at] - '0')), out);
      }
    }
  }

  private static void append(Text part, ByteArrayOutputStream out) {
    int length = part.to() - part.from();
    Limits.checkOutput("REGEXP_REPLACE", (long) out.size() + length, Limits.MAX_VALUE_BYTES);
    out.write(part.data(), part.from(), length);
  }
}
