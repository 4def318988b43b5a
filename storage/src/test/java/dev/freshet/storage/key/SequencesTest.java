package dev.freshet.storage.key;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.Random;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SequencesTest {
  @ParameterizedTest
  @CsvSource({
    "7B, 77",
    "FFF/ABC, FFF/B",
    "ABC, BA/FFFFFFFF",
    "FFF/ABC, ABC",
    "abc/0, ABC",
    "8000000000000000, 7FFFFFFFFFFFFFFF",
    "10, 0F"
  })
  void sectionsCompareAsUnsignedNumbersFromTheLeft(String higher, String lower) {
    assertThat(Arrays.compareUnsigned(Sequences.parse(higher), Sequences.parse(lower)))
        .isPositive();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "/",
        "1/",
        "/1",
        "G",
        "-1",
        "+1",
        " 1",
        "0x1",
        "1/2/3/4/5",
        "10000000000000000",
        "１"
      })
  void malformedNumbersAreRefused(String text) {
    assertThatThrownBy(() -> Sequences.parse(text))
        .hasMessageStartingWith("Invalid _CHANGE_SEQUENCE_NUMBER '" + text + "'");
  }

  @Test
  void ranksOrderAsTheNumbersDoUnlessTheySayThatTheyCannot() {
    Random random = new Random(1);
    int ambiguous = 0;
    for (int pair = 0; pair < 50_000; pair++) {
      long[] sections = random.longs(4).map(it -> it >>> random.nextInt(64)).toArray();
      byte[] a = number(sections, random);
      byte[] b = number(sections, random);
      long rankA = Sequences.rank(a, 0, a.length);
      long rankB = Sequences.rank(b, 0, b.length);
      if (Sequences.areAmbiguous(rankA, rankB)) {
        ambiguous++;
      } else if (rankA == Sequences.NONE
          || Integer.signum(Long.compareUnsigned(rankA, rankB))
              != Integer.signum(Arrays.compareUnsigned(a, b))) {
        throw new AssertionError(Arrays.toString(a) + " against " + Arrays.toString(b));
      }
    }
    assertThat(ambiguous).isBetween(1_000, 30_000);
  }

  /// One to four of the sections, some of them a little changed.
  private static byte[] number(long[] sections, Random random) {
    var text = new StringJoiner("/");
    for (int i = 0, count = 1 + random.nextInt(4); i < count; i++) {
      text.add(Long.toHexString(sections[i] ^ (random.nextInt(4) == 0 ? random.nextInt(3) : 0)));
    }
    return Sequences.parse(text.toString());
  }
}
