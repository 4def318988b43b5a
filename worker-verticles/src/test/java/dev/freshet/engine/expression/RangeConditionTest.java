package dev.freshet.engine.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.function.Environment;
import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.Vector;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RangeConditionTest {
  private static final Environment ENVIRONMENT = Environment.of(ZoneOffset.UTC, Instant.EPOCH);
  private static final List<String> OPERATORS =
      List.of(
          Operators.EQUAL,
          Operators.LESS,
          Operators.LESS_OR_EQUAL,
          Operators.GREATER,
          Operators.GREATER_OR_EQUAL);
  private static final Map<ScalarType, List<Object>> VALUES =
      Map.of(
          ScalarType.INT64,
          List.of(
              Long.MIN_VALUE, Long.MIN_VALUE + 1, -1L, 0L, 1L, Long.MAX_VALUE - 1, Long.MAX_VALUE),
          ScalarType.NUMERIC,
          Stream.of(
                  "-1e25",
                  "-9223372036854775808",
                  "-1.5",
                  "-1",
                  "0",
                  "0.05",
                  "0.055",
                  "2",
                  "9223372036854775807",
                  "1e25")
              .<Object>map(BigDecimal::new)
              .toList());

  @ParameterizedTest
  @EnumSource(names = {"INT64", "NUMERIC"})
  void selectsWhatTheComparisonsThemselvesWould(ScalarType type) {
    Random random = new Random(7);
    Supplier<Object> value = () -> VALUES.get(type).get(random.nextInt(VALUES.get(type).size()));
    Supplier<Expr> bound =
        () ->
            Expr.call(
                OPERATORS.get(random.nextInt(OPERATORS.size())),
                ScalarType.BOOL,
                new Column(0, type),
                new Literal(value.get(), type));
    for (int round = 0; round < 1000; round++) {
      Expr both = Expr.call(Operators.AND, ScalarType.BOOL, bound.get(), bound.get());
      Condition condition = Condition.compile(both, ENVIRONMENT);
      assertThat(condition).isInstanceOf(RangeCondition.class);
      for (int batches = 0; batches < 4; batches++) {
        Batch batch =
            new Batch(
                2,
                List.of(
                    Vector.of(
                        type, Arrays.asList(value.get(), batches == 3 ? null : value.get()))));
        Vector truths =
            Evaluator.compile(both, ENVIRONMENT).evaluate(batch, Selection.all(2), Allocator.HEAP);

        Selection kept = condition.select(batch, Selection.all(2), Allocator.HEAP);

        assertThat(Arrays.copyOf(kept.rows(), kept.size()))
            .as("%s on %s, %s", both, batch.row(0), batch.row(1))
            .isEqualTo(
                IntStream.range(0, 2)
                    .filter(row -> Boolean.TRUE.equals(truths.get(row)))
                    .toArray());
      }
    }
  }
}
