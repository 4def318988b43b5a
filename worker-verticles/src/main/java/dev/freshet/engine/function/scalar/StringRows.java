package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.STRING;

import dev.freshet.storage.type.ValueText;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/// The functions of STRING and BYTES that run a row at a time.
final class StringRows {
  private StringRows() {}

  static String trim(Row row, boolean start, boolean end) {
    String text = row.text(0);
    String characters = row.has(1) ? row.text(1) : null;
    IntPredicate unwanted =
        characters == null ? StringRows::isWhiteSpace : code -> characters.indexOf(code) >= 0;
    int from = 0;
    int to = text.length();
    while (start && from < to && unwanted.test(text.codePointAt(from))) {
      from = text.offsetByCodePoints(from, 1);
    }
    while (end && from < to && unwanted.test(text.codePointBefore(to))) {
      to = text.offsetByCodePoints(to, -1);
    }
    return text.substring(from, to);
  }

  static String replace(Row row) {
    String text = row.text(0);
    String from = row.text(1);
    if (from.isEmpty()) {
      return text;
    }
    long occurrences = 0;
    for (int at = text.indexOf(from); at >= 0; at = text.indexOf(from, at + from.length())) {
      occurrences++;
    }
    long growth = occurrences * (byteLength(row, 2) - byteLength(row, 1));
    if (growth > 0) {
      Limits.checkOutput("REPLACE", byteLength(row, 0) + growth, Limits.MAX_PADDED_BYTES);
    }
    return text.replace(from, row.text(2));
  }

  /// STRPOS and INSTR. Occurrences may overlap.
  static long position(Row row) {
    String text = row.text(0);
    String part = row.text(1);
    long position = row.integer(2, 1);
    long occurrence = row.integer(3, 1);
    if (position == 0) {
      throw invalidQuery("Position must be non-zero");
    }
    if (occurrence <= 0) {
      throw invalidQuery("Occurrence must be positive");
    }
    int length = characters(text);
    long skipped = position > 0 ? position - 1 : length + position;
    if (skipped < 0 || skipped > length) {
      return 0;
    }
    int step = Long.signum(position);
    for (int at = text.offsetByCodePoints(0, (int) skipped); at <= text.length(); at += step) {
      at = step > 0 ? text.indexOf(part, at) : text.lastIndexOf(part, at);
      if (at < 0) {
        return 0;
      }
      boolean insideCharacter = at < text.length() && Character.isLowSurrogate(text.charAt(at));
      if (!insideCharacter && --occurrence == 0) {
        return text.codePointCount(0, at) + 1L;
      }
    }
    return 0;
  }

  static List<String> split(Row row) {
    String text = row.text(0);
    String delimiter = row.has(1) ? row.text(1) : ",";
    if (text.isEmpty()) {
      return List.of("");
    }
    return delimiter.isEmpty()
        ? elements(text).mapToObj(Character::toString).toList()
        : split(text, delimiter);
  }

  /// The code points, each to be an element of an array.
  static IntStream elements(String text) {
    Limits.checkElements(characters(text));
    return text.codePoints();
  }

  static String pad(Row row, boolean left) {
    String name = left ? "LPAD" : "RPAD";
    String text = row.text(0);
    long length = row.integer(1);
    String pattern = row.has(2) ? row.text(2) : " ";
    if (length < 0) {
      throw invalidQuery("Second argument (output size) for LPAD/RPAD cannot be negative");
    }
    if (pattern.isEmpty()) {
      throw invalidQuery("Third argument (pad pattern) for LPAD/RPAD cannot be empty");
    }
    Limits.checkOutput(name, length, Limits.MAX_PADDED_BYTES);
    int missing = (int) length - characters(text);
    if (missing <= 0) {
      return prefix(text, (int) length);
    }
    String filler = prefix(pattern.repeat(Math.ceilDiv(missing, characters(pattern))), missing);
    return left ? filler + text : text + filler;
  }

  static String repeat(Row row) {
    if (row.integer(1) < 0) {
      throw invalidQuery("Second argument (repeat count) for REPEAT cannot be negative");
    }
    int count = Math.clamp(row.integer(1), 0, Integer.MAX_VALUE);
    Limits.checkOutput("REPEAT", byteLength(row, 0) * count, Limits.MAX_PADDED_BYTES);
    return row.text(0).repeat(count);
  }

  static long ascii(Row row) {
    String text = row.text(0);
    int code = text.isEmpty() ? 0 : text.charAt(0);
    if (code >= 0x80 && row.type(0) == STRING) {
      throw invalidQuery(
          "First char of input is out of the ASCII range: " + ValueText.excerpt(text));
    }
    return code;
  }

  static String character(Row row) {
    long code = row.integer(0);
    boolean isSurrogate = code >= Character.MIN_SURROGATE && code <= Character.MAX_SURROGATE;
    if (code < 0 || code > Character.MAX_CODE_POINT || isSurrogate) {
      throw invalidQuery("Invalid codepoint " + code);
    }
    return code == 0 ? "" : Character.toString((int) code);
  }

  static int characters(String text) {
    return text.codePointCount(0, text.length());
  }

  private static List<String> split(String text, String delimiter) {
    List<String> parts = new ArrayList<>();
    int from = 0;
    for (int at = text.indexOf(delimiter); at >= 0; at = text.indexOf(delimiter, from)) {
      parts.add(text.substring(from, at));
      Limits.checkElements(parts.size());
      from = at + delimiter.length();
    }
    parts.add(text.substring(from));
    return parts;
  }

  private static String prefix(String text, int characters) {
    return text.substring(0, text.offsetByCodePoints(0, characters));
  }

  private static long byteLength(Row row, int argument) {
    return row.call().bytes(argument).length(row.index());
  }

  /// Unicode's White_Space, which Java's `isWhitespace` is not.
  private static boolean isWhiteSpace(int code) {
    return Character.isSpaceChar(code) || (code >= '\t' && code <= '\r') || code == 0x85;
  }
}
