package dev.freshet.engine.operator;

import static dev.freshet.storage.type.ScalarType.BOOL;
import static dev.freshet.storage.type.ScalarType.INT64;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.engine.plan.Step;
import dev.freshet.engine.plan.Step.Phase;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.SortKey;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PipelineTest {
  private static final Column FIRST = new Column(0, INT64);

  private static Batch numbers(LongStream values) {
    long[] array = values.toArray();
    return new Batch(array.length, List.of(new LongVector(INT64, array.length, array, null)));
  }

  private static List<List<Object>> run(Batch input, Step... steps) {
    return Pipelines.roomy().run(input, steps);
  }

  private static Step count(Phase phase, List<Column> keys) {
    List<Integer> inputs = phase == Phase.FINAL ? List.of(keys.size()) : List.of();
    return new Step.Aggregate(
        phase, keys, List.of(new Step.Measure(Aggregation.of("count", List.of(), INT64), inputs)));
  }

  @Test
  void aSatisfiedLimitStopsTheStepsBeforeIt() {
    Expr failsOnZero = Expr.call("div", INT64, new Literal(1L, INT64), FIRST);
    Batch zeroInTheThirdBatch = numbers(LongStream.rangeClosed(-2L * Batch.ROWS, 0));

    assertThat(
            run(
                zeroInTheThirdBatch,
                new Step.Project(List.of(FIRST, failsOnZero)),
                new Step.Limit(Batch.ROWS - 1, 2),
                count(Phase.SINGLE, List.of())))
        .containsExactly(List.of(2L));
  }

  @Test
  void topRowsAreThoseOfAFullSort() {
    Batch input = numbers(new Random(5).longs(50_000, 0, 20_000));
    List<SortKey> keys = List.of(new SortKey(0, true, false));
    List<List<Object>> all = run(input, new Step.Sort(keys, Long.MAX_VALUE));

    assertThat(all.stream().map(row -> (Long) row.getFirst()).toList())
        .hasSize(50_000)
        .isSortedAccordingTo(Comparator.reverseOrder());
    for (int limit : new int[] {0, 1, 10, 5000}) {
      assertThat(run(input, new Step.Sort(keys, limit))).isEqualTo(all.subList(0, limit));
    }
  }

  @Test
  void aPartialAggregateMayHandOnAGroupTwice() {
    int groups = 600_000;
    Batch input = numbers(LongStream.range(0, 2L * groups).map(row -> row % groups));
    Step partial = count(Phase.PARTIAL, List.of(FIRST));

    assertThat((Long) run(input, partial, count(Phase.SINGLE, List.of())).getFirst().getFirst())
        .isGreaterThan(groups);
    assertThat(
            run(
                input,
                partial,
                count(Phase.FINAL, List.of(FIRST)),
                count(Phase.SINGLE, List.of(new Column(1, INT64)))))
        .containsExactly(List.of(2L, (long) groups));
  }

  @Test
  void aPartialAggregateStandsAsideOnceItHasFailedToReduce() {
    long distinct = 600_000;
    long repeats = 100_000;
    Batch input =
        numbers(LongStream.range(0, distinct + repeats).map(row -> Math.min(row, distinct)));
    Step partial = count(Phase.PARTIAL, List.of(FIRST));

    assertThat(run(input, partial, count(Phase.SINGLE, List.of())))
        .containsExactly(List.of(distinct + repeats));
    assertThat(
            run(
                input,
                partial,
                count(Phase.FINAL, List.of(FIRST)),
                count(Phase.SINGLE, List.of(new Column(1, INT64)))))
        .containsExactlyInAnyOrder(List.of(1L, distinct), List.of(repeats, 1L));
  }

  @Test
  void anAggregateOfNothingHasARowOnlyWithoutKeys() {
    Batch nothing = numbers(LongStream.empty());

    assertThat(run(nothing, count(Phase.PARTIAL, List.of()), count(Phase.FINAL, List.of())))
        .containsExactly(List.of(0L));
    assertThat(run(nothing, count(Phase.SINGLE, List.of(FIRST)))).isEmpty();
  }

  @Test
  void unnestKeepsARowWithNoElementLeftOnlyIfOuter() {
    List<Long> many = LongStream.range(0, Batch.ROWS + 2).boxed().toList();
    Batch input =
        Batch.of(
            List.of(new ArrayType(INT64)),
            List.of(List.of(many), List.of(List.of(1L)), Collections.singletonList(null)));
    Expr late =
        Expr.call(
            Operators.GREATER_OR_EQUAL,
            BOOL,
            new Column(1, INT64),
            new Literal((long) Batch.ROWS, INT64));
    List<List<Object>> kept = List.of(List.of(4096L, 4096L), List.of(4097L, 4097L));

    assertThat(run(input, new Step.Unnest(0, late, false, List.of(1, 2)))).isEqualTo(kept);
    assertThat(run(input, new Step.Unnest(0, late, true, List.of(1, 2))))
        .containsExactly(
            kept.get(0), kept.get(1), Arrays.asList(null, null), Arrays.asList(null, null));
  }
}
