package dev.freshet.engine.function.scalar;

import static dev.freshet.engine.function.ScalarFunction.Trait.INFALLIBLE;
import static dev.freshet.engine.function.scalar.Declaration.function;
import static dev.freshet.engine.function.scalar.Declaration.operator;

import dev.freshet.engine.function.Operators;
import java.util.List;

/// Functions of STRING, which count characters, and of BYTES, which count bytes.
final class StringFunctions {
  private static final String SAME = "STRING|BYTES -> STRING|BYTES";
  private static final String TEST = "STRING|BYTES, STRING|BYTES -> BOOL";
  private static final String COUNTED = "STRING|BYTES, INT64 -> STRING|BYTES";
  private static final String PADDED = "STRING|BYTES, INT64, STRING|BYTES? -> STRING|BYTES";

  static final List<Declaration> ALL =
      List.of(
          operator(
                  Operators.LIKE,
                  "text LIKE pattern",
                  "`%` matches any characters and `_` one; a backslash makes the next literal.")
              .example("'freshet' LIKE 'f_e%t'", "TRUE")
              .prepared(TEST, LikePattern::kernel)
              .infallibleIfLast((_, pattern) -> pattern instanceof String s && !s.endsWith("\\")),
          operator(Operators.CONCAT, "x || y", "The two joined.")
              .example("'fresh' || 'et'", "'freshet'")
              .on("STRING|BYTES, STRING|BYTES -> STRING|BYTES", StringKernels::concat)
              .on("ARRAY, ARRAY -> ARRAY", ArrayKernels::concat),
          function("CONCAT(text, ...)", "The arguments joined.")
              .example("CONCAT('a', 'b', 'c')", "'abc'")
              .on("STRING|BYTES... -> STRING|BYTES", StringKernels::concat),
          function("LENGTH(text)", "The characters in a STRING, or the bytes in BYTES.")
              .example("LENGTH('año')", "3")
              .on("STRING|BYTES -> INT64", call -> StringKernels.length(call, false), INFALLIBLE),
          function("CHAR_LENGTH(text)", "The number of characters.")
              .alias("character_length")
              .example("CHAR_LENGTH('año')", "3")
              .on("STRING -> INT64", call -> StringKernels.length(call, false), INFALLIBLE),
          function("BYTE_LENGTH(text)", "The number of bytes.")
              .alias("octet_length")
              .example("BYTE_LENGTH('año')", "4")
              .on("STRING|BYTES -> INT64", call -> StringKernels.length(call, true), INFALLIBLE),
          function(
                  "SUBSTR(text, position[, length])",
                  "The part from a position, which counts from 1, or from the end if negative.")
              .alias("substring")
              .example("SUBSTR('freshet', -4, 3)", "'she'")
              .on("STRING|BYTES, INT64, INT64? -> STRING|BYTES", StringKernels::substring)
              .infallibleIfLast((index, length) -> index == 1 || (Long) length >= 0),
          function("LEFT(text, length)", "The start.")
              .example("LEFT('freshet', 5)", "'fresh'")
              .on(COUNTED, call -> StringKernels.side(call, false))
              .infallibleIfLast((_, length) -> (Long) length >= 0),
          function("RIGHT(text, length)", "The end.")
              .example("RIGHT('freshet', 2)", "'et'")
              .on(COUNTED, call -> StringKernels.side(call, true))
              .infallibleIfLast((_, length) -> (Long) length >= 0),
          function("STARTS_WITH(text, prefix)", "Whether the text starts so.")
              .example("STARTS_WITH('freshet', 'fresh')", "TRUE")
              .on(TEST, call -> StringKernels.hasAffix(call, false), INFALLIBLE),
          function("ENDS_WITH(text, suffix)", "Whether the text ends so.")
              .example("ENDS_WITH('freshet', 'fresh')", "FALSE")
              .on(TEST, call -> StringKernels.hasAffix(call, true), INFALLIBLE),
          function("LOWER(text)", "In lower case. In BYTES only ASCII letters change.")
              .example("LOWER('AÑO')", "'año'")
              .on(SAME, call -> StringKernels.changeCase(call, false), INFALLIBLE),
          function("UPPER(text)", "In upper case. In BYTES only ASCII letters change.")
              .example("UPPER('sql')", "'SQL'")
              .on(SAME, call -> StringKernels.changeCase(call, true), INFALLIBLE),
          trimming("TRIM", "either end", true, true).example("TRIM('  a b ')", "'a b'"),
          trimming("LTRIM", "the start", true, false).example("LTRIM('0070', '0')", "'70'"),
          trimming("RTRIM", "the end", false, true).example("RTRIM('a.,.', ',.')", "'a'"),
          function("REPLACE(text, from, to)", "The text with each `from` made `to`.")
              .example("REPLACE('a-b-c', '-', '+')", "'a+b+c'")
              .rows(
                  "STRING|BYTES, STRING|BYTES, STRING|BYTES -> STRING|BYTES", StringRows::replace),
          function("STRPOS(text, part)", "The position of the first `part`, from 1, or 0.")
              .example("STRPOS('freshet', 'e')", "3")
              .rows("STRING|BYTES, STRING|BYTES -> INT64", StringRows::position, INFALLIBLE),
          function(
                  "INSTR(text, part[, position[, occurrence]])",
                  "`STRPOS` from a position; a negative one searches back from the end.")
              .example("INSTR('banana', 'an', 1, 2)", "4")
              .rows("STRING|BYTES, STRING|BYTES, INT64?, INT64? -> INT64", StringRows::position),
          function(
                  "SPLIT(text[, delimiter])",
                  "The parts between delimiters, by default commas. An empty one splits"
                      + " everywhere.")
              .example("SPLIT('a,,b')", "['a', '', 'b']")
              .rows("STRING, STRING? -> ARRAY<STRING>", StringRows::split, INFALLIBLE)
              .rows("BYTES, BYTES -> ARRAY<BYTES>", StringRows::split, INFALLIBLE),
          function("LPAD(text, length[, pattern])", "Cut to a length, or filled to it on the left.")
              .example("LPAD('7', 3, '0')", "'007'")
              .rows(PADDED, row -> StringRows.pad(row, true)),
          function("RPAD(text, length[, pattern])", "Cut to a length, or filled on the right.")
              .example("RPAD('a', 4, '-=')", "'a-=-'")
              .rows(PADDED, row -> StringRows.pad(row, false)),
          function("REPEAT(text, count)", "The text so many times.")
              .example("REPEAT('ab', 2)", "'abab'")
              .rows(COUNTED, StringRows::repeat),
          function("REVERSE(text)", "The text backward.")
              .example("REVERSE('año')", "'oña'")
              .rows(SAME, row -> new StringBuilder(row.text(0)).reverse().toString(), INFALLIBLE),
          function("ASCII(text)", "The code of the first character or byte, or 0 if there is none.")
              .example("ASCII('A')", "65")
              .rows("STRING|BYTES -> INT64", StringRows::ascii),
          function("CHR(code)", "The character with a code point; for 0, the empty string.")
              .example("CHR(241)", "'ñ'")
              .rows("INT64 -> STRING", StringRows::character));

  private StringFunctions() {}

  private static Declaration trimming(String name, String where, boolean start, boolean end) {
    RowFunction body = row -> StringRows.trim(row, start, end);
    return function(
            name + "(text[, characters])",
            "Without these characters, by default white space, at " + where + ".")
        .rows("STRING, STRING? -> STRING", body, INFALLIBLE)
        .rows("BYTES, BYTES -> BYTES", body, INFALLIBLE);
  }
}
