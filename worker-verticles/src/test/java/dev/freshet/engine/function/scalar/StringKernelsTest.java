package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.type.ScalarType.BOOL;
import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.STRING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.engine.function.Operators;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.Vector;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/// The kernels that work on UTF-8 in place agree with Java's strings.
class StringKernelsTest {
  private static final int ROWS = 20_000;
  private static final List<String> LETTERS = List.of("a", "a", "a", "b", "b", "Z", "é", "😀");

  private final Random random = new Random(3);
  private final List<String> texts = Calls.generate(ROWS, () -> text(LETTERS, 24));
  private final FlatVector vector = Vector.of(STRING, texts);

  @Test
  void likeMatchesAsARegularExpressionDoes() {
    List<String> symbols = List.of("a", "a", "b", "é", "😀", "%", "%", "%", "_");
    List<String> patterns = Calls.generate(ROWS, () -> text(symbols, 8));
    assertThat(Calls.call(Operators.LIKE, BOOL, vector, Vector.of(STRING, patterns)))
        .contains(true, false)
        .isEqualTo(
            Calls.expected(
                texts,
                patterns,
                (text, p) -> text.matches(p.replace("%", ".*").replace('_', '.'))));
  }

  @Test
  void searchesStayWithinTheirRow() {
    List<String> parts = Calls.generate(ROWS, () -> text(LETTERS, 10));
    FlatVector partVector = Vector.of(STRING, parts);
    FlatVector patterns = Vector.of(STRING, parts.stream().map(part -> "%" + part + "%").toList());
    assertThat(Calls.call(Operators.LIKE, BOOL, vector, patterns))
        .isEqualTo(Calls.expected(texts, parts, String::contains));
    assertThat(Calls.call("starts_with", BOOL, vector, partVector))
        .isEqualTo(Calls.expected(texts, parts, String::startsWith));
    assertThat(Calls.call("ends_with", BOOL, vector, partVector))
        .isEqualTo(Calls.expected(texts, parts, String::endsWith));
    assertThat(Calls.call(Operators.EQUAL, BOOL, vector, partVector))
        .isEqualTo(Calls.expected(texts, parts, String::equals));
    assertThat(Calls.call("concat", STRING, vector, partVector))
        .isEqualTo(Calls.expected(texts, parts, String::concat));
  }

  @Test
  void substringsCountCharacters() {
    List<Long> positions = Calls.generate(ROWS, () -> random.nextLong(-30, 30));
    FlatVector nines = Vector.of(INT64, Collections.nCopies(ROWS, 9L));
    assertThat(Calls.call("substr", STRING, vector, Vector.of(INT64, positions), nines))
        .isEqualTo(Calls.expected(texts, positions, (text, at) -> substring(text, at, 9)));
    assertThat(Calls.call("right", STRING, vector, nines))
        .isEqualTo(texts.stream().map(text -> substring(text, -9, 9)).toList());
    assertThat(Calls.call("length", INT64, vector))
        .isEqualTo(texts.stream().map(text -> text.codePoints().count()).toList());
  }

  @Test
  void textsBeyondAsciiChangeCaseBesideOthers() {
    List<String> sameLength = List.of("Plain Words", "", "ÉtéOΣ Обзор", "x", "Straße ΟΔΟΣ", "End");
    for (List<String> texts : List.of(sameLength, List.of("Éa", "İstanbul ŉ", "Zoë"))) {
      assertThat(Calls.call("upper", STRING, Vector.of(STRING, texts)))
          .isEqualTo(texts.stream().map(text -> text.toUpperCase(Locale.ROOT)).toList());
      assertThat(Calls.call("lower", STRING, Vector.of(STRING, texts)))
          .isEqualTo(texts.stream().map(text -> text.toLowerCase(Locale.ROOT)).toList());
    }
  }

  @Test
  void onlyLettersChangeCase() {
    String ascii =
        IntStream.range(0, 128).mapToObj(Character::toString).collect(Collectors.joining());
    assertThat(Calls.call("upper", STRING, ascii)).containsExactly(ascii.toUpperCase(Locale.ROOT));
    assertThat(Calls.call("lower", STRING, ascii)).containsExactly(ascii.toLowerCase(Locale.ROOT));
  }

  @Test
  void aBatchOfHugeResultsIsRefused() {
    FlatVector ones = Vector.of(INT64, Collections.nCopies(100, 1L));
    FlatVector millions = Vector.of(INT64, Collections.nCopies(100, 1_000_000L));
    assertThatThrownBy(() -> Calls.call("generate_array", new ArrayType(INT64), ones, millions))
        .hasMessageContaining("more than 256 MiB");
  }

  private String text(List<String> alphabet, int longest) {
    return String.join(
        "",
        Calls.generate(
            random.nextInt(longest), () -> alphabet.get(random.nextInt(alphabet.size()))));
  }

  private static String substring(String text, long position, int length) {
    long skipped = position < 0 ? position + text.codePoints().count() : position - 1;
    return text.codePoints()
        .skip(Math.max(skipped, 0))
        .limit(length)
        .mapToObj(Character::toString)
        .collect(Collectors.joining());
  }
}
