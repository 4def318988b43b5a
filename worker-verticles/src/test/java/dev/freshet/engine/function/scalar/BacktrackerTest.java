package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.type.ScalarType.BOOL;
import static dev.freshet.storage.type.ScalarType.STRING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.Vector;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/// A literal expression runs on the [Backtracker], and the same one in a column on RE2/J.
class BacktrackerTest {
  private static final List<String> ATOMS =
      List.of(
          "a", "b", "ab", "é", "水", "😀", ".", "[ab]", "[^a]", "[a-é]", "\\w", "\\s", "\\pL", "^",
          "$", "\\b", "\\B", "\\n", "(?i:k)", "(?i:É)", "(?s:.)", "(?m:^)", "(?m:$)", "");
  private static final List<String> REPEATS = List.of("*", "+", "?", "*?", "+?", "??", "{1,2}");
  private static final List<String> LETTERS =
      List.of("a", "a", "a", "b", "b", "K", "\u212A", "é", "水", "😀", " ", "\n", "_");

  @Test
  void randomExpressionsMatchAsInRe2() {
    for (int seed = 0; seed < Integer.getInteger("seeds", 400); seed++) {
      Random random = new Random(seed);
      String regexp = expression(4, random);
      FlatVector texts = Vector.of(STRING, Calls.generate(24, () -> text(random)));
      assertAgree("regexp_contains", BOOL, texts, regexp);
      assertAgree("regexp_extract", STRING, texts, regexp);
      assertAgree("regexp_replace", STRING, texts, regexp, "<\\0\\\\>");
      assertAgree("regexp_replace", STRING, texts, "(" + regexp + ")()", "\\1,\\2");
    }
  }

  @Test
  void nestedLoopsEndAndLongTextsMatch() {
    for (int length : new int[] {5000, 200_000}) {
      FlatVector texts = Vector.of(STRING, List.of("a".repeat(length), "a".repeat(length) + "b"));
      assertThat(Calls.call("regexp_contains", BOOL, texts, "(a*)*(a+)+b"))
          .containsExactly(false, true);
    }
  }

  private static void assertAgree(
      String function, Type type, FlatVector texts, String regexp, String... replacement) {
    FlatVector column = Vector.of(STRING, Collections.nCopies(texts.size(), regexp));
    assertThat(call(function, type, texts, regexp, replacement))
        .as("%s of %s", function, regexp)
        .isEqualTo(call(function, type, texts, column, replacement));
  }

  private static List<Object> call(
      String function, Type type, FlatVector texts, Object regexp, String... replacement) {
    return replacement.length == 0
        ? Calls.call(function, type, texts, regexp)
        : Calls.call(function, type, texts, regexp, replacement[0]);
  }

  private static String expression(int depth, Random random) {
    return switch (depth == 0 ? 0 : random.nextInt(8)) {
      case 0 -> pick(ATOMS, random);
      case 1, 2, 3 -> expression(depth - 1, random) + expression(depth - 1, random);
      case 4 -> "(?:" + expression(depth - 1, random) + "|" + expression(depth - 1, random) + ")";
      case 5 -> "(" + expression(depth - 1, random) + ")";
      default -> "(?:" + expression(depth - 1, random) + ")" + pick(REPEATS, random);
    };
  }

  private static String text(Random random) {
    return random
        .ints(random.nextInt(9), 0, LETTERS.size())
        .mapToObj(LETTERS::get)
        .collect(Collectors.joining());
  }

  private static String pick(List<String> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
