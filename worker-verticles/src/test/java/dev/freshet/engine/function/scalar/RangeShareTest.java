package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.type.ScalarType.BOOL;
import static dev.freshet.storage.type.ScalarType.FLOAT64;
import static dev.freshet.storage.type.ScalarType.INT64;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.expression.Evaluator;
import dev.freshet.engine.function.Environment;
import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.StructType;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RangeShareTest {
  @ParameterizedTest
  @CsvSource({
    "5, false, true, 0",
    "20, false, true, 0.25",
    "21, false, true, 0.75",
    "99, false, true, 1",
    "21, true, true, 0.25",
    "5, true, true, 1",
    ", false, true, 0",
    ", false, false, 1",
    ", true, true, 0"
  })
  void isTheShareOfTheSampleBeforeTheKey(
      Long key, boolean descending, boolean nullsFirst, double share) {
    List<List<Long>> sample = List.of(List.of(10L), List.of(20L), List.of(20L), List.of(30L));
    assertThat(share(descending ? sample.reversed() : sample, key, descending, nullsFirst))
        .isEqualTo(share);
    assertThat(share(null, key, descending, nullsFirst)).isEqualTo(0.0);
  }

  private static Object share(Object sample, Long key, boolean descending, boolean nullsFirst) {
    Expr call =
        Expr.call(
            Operators.RANGE_SHARE,
            FLOAT64,
            new Literal(sample, new ArrayType(StructType.anonymous(List.of(INT64)))),
            new Literal(key, INT64),
            new Literal(descending, BOOL),
            new Literal(nullsFirst, BOOL));
    return Evaluator.constant(call, Environment.of(ZoneOffset.UTC, Instant.EPOCH)).value();
  }
}
