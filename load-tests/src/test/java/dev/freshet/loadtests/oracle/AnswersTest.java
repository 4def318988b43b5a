package dev.freshet.loadtests.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AnswersTest {
  @Test
  void decimalsAgreeByValueAndToTheLastDigit() {
    assertThat(agree(new BigDecimal("1.5"), new BigDecimal("1.500"))).isTrue();
    assertThat(agree(new BigDecimal("1.500000001"), new BigDecimal("1.5"))).isFalse();
    assertThat(agree(1.5, new BigDecimal("1.5"))).isFalse();
  }

  @Test
  void aQuotientMayOnlyBeRoundedToNinePlaces() {
    assertThat(agree(new BigDecimal("0.666666667"), 2.0 / 3)).isTrue();
    assertThat(agree(new BigDecimal("0.666666666"), 2.0 / 3)).isFalse();
    assertThat(agree(0.666666667, 2.0 / 3)).isFalse();
    assertThat(agree(Double.MAX_VALUE, Double.POSITIVE_INFINITY)).isFalse();
  }

  @Test
  void nullAgreesOnlyWithNull() {
    assertThat(agree(null, null)).isTrue();
    assertThat(agree(null, "null")).isFalse();
    assertThat(agree(List.of(), null)).isFalse();
    assertThat(agree(Arrays.asList("a", null), List.of("a"))).isFalse();
  }

  @Test
  void orderCountsOnlyWhenAskedAndDuplicatesAlways() {
    assertThat(Answers.differenceInOrder(column("a", "b"), column("b", "a"))).isPresent();
    assertThat(Answers.differenceInAnyOrder(column("a", null), column(null, "a"))).isEmpty();
    assertThat(Answers.differenceInAnyOrder(column("a", "a"), column("a")))
        .hasValue("Freshet has 2 rows and DuckDB 1. Row 2 is [a] in Freshet and nothing in DuckDB");
  }

  private static boolean agree(Object freshet, Object duckDb) {
    return Answers.differenceInOrder(
            List.of(Collections.singletonList(freshet)), List.of(Collections.singletonList(duckDb)))
        .isEmpty();
  }

  private static List<List<Object>> column(Object... values) {
    return Stream.of(values).map(Collections::singletonList).toList();
  }
}
