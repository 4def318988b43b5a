package dev.freshet.engine.function.scalar;

import static dev.freshet.engine.function.ScalarFunction.Trait.INFALLIBLE;
import static dev.freshet.engine.function.ScalarFunction.Trait.SEES_NULLS;
import static dev.freshet.engine.function.scalar.Declaration.function;
import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.engine.function.CallSite;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.type.ValueText;
import java.text.Normalizer;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Functions that look at a text's characters one by one: code points, normal forms and likeness.
final class CharacterFunctions {
  private static final String WORD_BREAKS = " \t\n\u000b\f\r[](){}/|\\<>!?@\"^#$&~_,.:;*%+-";

  /// The Soundex digit of each letter from A to Z. H and W, marked `-`, do not part two consonants.
  private static final String SOUNDS = "0123012-02245501262301-202";

  private static final long MAX_EDIT_STEPS = 1L << 30;

  static final List<Declaration> ALL =
      List.of(
          function("UNICODE(text)", "The first code point, or 0 if there is none.")
              .example("UNICODE('âb')", "226")
              .rows(
                  "STRING -> INT64",
                  row -> (long) row.text(0).codePoints().findFirst().orElse(0),
                  INFALLIBLE),
          function("TO_CODE_POINTS(text)", "Each code point, or each byte.")
              .example("TO_CODE_POINTS('aâ')", "[97, 226]")
              .rows(
                  "STRING|BYTES -> ARRAY<INT64>",
                  row -> StringRows.elements(row.text(0)).asLongStream().boxed().toList(),
                  INFALLIBLE),
          function(
                  "CODE_POINTS_TO_STRING(array)",
                  "The text of these code points, or NULL if one is.")
              .example("CODE_POINTS_TO_STRING([97, 226])", "'aâ'")
              .rows(
                  "ARRAY<INT64> -> STRING",
                  row -> fromCodes(row, Character.MAX_CODE_POINT, "codepoint")),
          function("CODE_POINTS_TO_BYTES(array)", "These bytes, or NULL if one is.")
              .example("CODE_POINTS_TO_BYTES([97, 255])", "b'a\\xff'")
              .rows("ARRAY<INT64> -> BYTES", row -> fromCodes(row, 0xff, "ASCII value")),
          function(
                  "SAFE_CONVERT_BYTES_TO_STRING(bytes)",
                  "UTF-8 as text, with U+FFFD for what is not valid.")
              .example("SAFE_CONVERT_BYTES_TO_STRING(b'a\\xc2')", "'a\\ufffd'")
              .rows("BYTES -> STRING", row -> new String(row.bytes(0), UTF_8), INFALLIBLE),
          function("NORMALIZE(text[, form])", "The normal form `NFC`, or `NFKC`, `NFD` or `NFKD`.")
              .example("LENGTH(NORMALIZE('â', NFD))", "2")
              .preparedRows(
                  "STRING, DATE_PART? -> STRING", site -> normalizing(site, false), INFALLIBLE),
          function("NORMALIZE_AND_CASEFOLD(text[, form])", "The same, without differences of case.")
              .example("NORMALIZE_AND_CASEFOLD('Straße')", "'strasse'")
              .preparedRows(
                  "STRING, DATE_PART? -> STRING", site -> normalizing(site, true), INFALLIBLE),
          function(
                  "CONTAINS_SUBSTR(value, text)",
                  "Whether the value, or any part of it, has the text, whatever its case or form.")
              .example("CONTAINS_SUBSTR((23, 'The Blue house'), 'BLUE')", "TRUE")
              .preparedRows(
                  "EACH, STRING -> BOOL",
                  site ->
                      row ->
                          contains(
                              row.type(0),
                              row.value(0),
                              folded(row.text(1), Normalizer.Form.NFKC),
                              site)),
          function(
                  "FORMAT(pattern, value, ...)",
                  "The values in a pattern of C's `printf`. `%t` takes any value, `%T` writes it as"
                      + " a literal, and `%p` takes JSON.")
              .example(
                  "FORMAT(\"%'d, %.1f, %T\", 1234, 0.25, [DATE '2026-01-31'])",
                  "'1,234, 0.2, [DATE \"2026-01-31\"]'")
              .preparedRows("STRING -> STRING", CharacterFunctions::printing, SEES_NULLS)
              .preparedRows("STRING, EACH... -> STRING", CharacterFunctions::printing, SEES_NULLS),
          function(
                  "INITCAP(text[, delimiters])",
                  "Each word with its first letter in upper case, and the rest in lower.")
              .example("INITCAP('hello WORLD-wide')", "'Hello World-Wide'")
              .rows("STRING, STRING? -> STRING", CharacterFunctions::capitalize, INFALLIBLE),
          function(
                  "TRANSLATE(text, from, to)",
                  "Replaces each character of `from` by that of `to`, or by nothing.")
              .example("TRANSLATE('a cookie', 'coe', 'ba')", "'a baaki'")
              .rows(
                  "STRING|BYTES, STRING|BYTES, STRING|BYTES -> STRING|BYTES",
                  CharacterFunctions::translate),
          function("SOUNDEX(text)", "The Soundex code of its Latin letters.")
              .example("SOUNDEX('Ashcraft')", "'A261'")
              .rows("STRING -> STRING", row -> soundex(row.text(0)), INFALLIBLE),
          function(
                  "EDIT_DISTANCE(a, b[, max_distance => n])",
                  "The Levenshtein distance, or `n` if that is less.")
              .example("EDIT_DISTANCE('kitten', 'sitting')", "3")
              .named("max_distance", ScalarType.INT64, Long.MAX_VALUE)
              .rows("STRING|BYTES, STRING|BYTES -> INT64", CharacterFunctions::editDistance));

  private CharacterFunctions() {}

  private static RowFunction printing(CallSite site) {
    ZoneId zone = site.environment().zone();
    return row -> Printf.format(row, zone);
  }

  private static @Nullable String fromCodes(Row row, int greatest, String name) {
    StringBuilder text = new StringBuilder();
    for (Object element : (List<?>) row.value(0)) {
      if (!(element instanceof Long code)) {
        return null;
      }
      if (code < 0
          || code > greatest
          || (code >= Character.MIN_SURROGATE && code <= Character.MAX_SURROGATE)) {
        throw invalidQuery("Invalid " + name + " " + code);
      }
      text.appendCodePoint(code.intValue());
    }
    return text.toString();
  }

  private static RowFunction normalizing(CallSite site, boolean folds) {
    Object name =
        site.constants().size() < 2 ? "NFC" : site.constants().get(1).orElseThrow().value(0);
    Normalizer.Form form =
        Arrays.stream(Normalizer.Form.values())
            .filter(each -> each.name().equals(name))
            .findFirst()
            .orElseThrow(() -> invalidQuery("Argument is not a valid NORMALIZE mode: " + name));
    return row -> folds ? folded(row.text(0), form) : Normalizer.normalize(row.text(0), form);
  }

  /// Going through upper case joins what lower case alone keeps apart, such as ß and ss.
  private static String folded(String text, Normalizer.Form form) {
    String upper =
        Normalizer.normalize(text, form).toLowerCase(Locale.ROOT).toUpperCase(Locale.ROOT);
    return Normalizer.normalize(upper.toLowerCase(Locale.ROOT).replace('ς', 'σ'), form);
  }

  /// NULL if it is not found, and some part is NULL.
  private static @Nullable Boolean contains(
      Type type, @Nullable Object value, String wanted, CallSite site) {
    if (value == null) {
      return null;
    }
    if (type == ScalarType.JSON) {
      throw FreshetException.notImplemented("CONTAINS_SUBSTR in JSON");
    }
    if (type instanceof ScalarType scalar) {
      return folded(
              ValueText.format(scalar, value, site.environment().zone()), Normalizer.Form.NFKC)
          .contains(wanted);
    }
    List<?> parts = (List<?>) value;
    boolean unknown = false;
    for (int i = 0; i < parts.size(); i++) {
      Boolean found = contains(ValueLiterals.partType(type, i), parts.get(i), wanted, site);
      if (found != null && found) {
        return true;
      }
      unknown |= found == null;
    }
    return unknown ? null : false;
  }

  private static String capitalize(Row row) {
    String breaks = row.has(1) ? row.text(1) : WORD_BREAKS;
    StringBuilder text = new StringBuilder();
    boolean startsWord = true;
    for (int c : row.text(0).codePoints().toArray()) {
      boolean isBreak = breaks.indexOf(c) >= 0;
      int cased = startsWord ? Character.toUpperCase(c) : Character.toLowerCase(c);
      text.appendCodePoint(isBreak ? c : cased);
      startsWord = isBreak;
    }
    return text.toString();
  }

  private static String translate(Row row) {
    int[] from = row.text(1).codePoints().toArray();
    int[] to = row.text(2).codePoints().toArray();
    Map<Integer, String> replacements = new HashMap<>();
    for (int i = 0; i < from.length; i++) {
      if (replacements.put(from[i], i < to.length ? Character.toString(to[i]) : "") != null) {
        throw invalidQuery(
            "Duplicate character \""
                + Character.toString(from[i])
                + "\" in TRANSLATE source characters");
      }
    }
    return row.text(0)
        .codePoints()
        .mapToObj(c -> replacements.getOrDefault(c, Character.toString(c)))
        .collect(Collectors.joining());
  }

  private static String soundex(String text) {
    StringBuilder code = new StringBuilder();
    char last = '0';
    for (int i = 0; i < text.length() && code.length() < 4; i++) {
      int letter = (text.charAt(i) | 0x20) - 'a';
      if (letter < 0 || letter >= SOUNDS.length()) {
        continue;
      }
      char sound = SOUNDS.charAt(letter);
      if (code.isEmpty()) {
        code.append(text.charAt(i));
      } else if (sound > '0' && sound != last) {
        code.append(sound);
      }
      last = sound == '-' ? last : sound;
    }
    return code.isEmpty() ? "" : code + "0".repeat(4 - code.length());
  }

  private static long editDistance(Row row) {
    long limit = row.integer(2);
    if (limit < 0) {
      throw invalidQuery("max_distance must be non-negative");
    }
    int[] a = row.text(0).codePoints().toArray();
    int[] b = row.text(1).codePoints().toArray();
    if ((long) a.length * b.length > MAX_EDIT_STEPS) {
      throw invalidQuery(
          "EDIT_DISTANCE takes texts whose lengths multiply to at most " + MAX_EDIT_STEPS);
    }
    int[] costs = IntStream.rangeClosed(0, b.length).toArray();
    for (int i = 0; i < a.length; i++) {
      int diagonal = costs[0]++;
      for (int j = 0; j < b.length; j++) {
        int replacing = diagonal + (a[i] == b[j] ? 0 : 1);
        diagonal = costs[j + 1];
        costs[j + 1] = Math.min(replacing, 1 + Math.min(costs[j], diagonal));
      }
    }
    return Math.min(costs[b.length], limit);
  }
}
