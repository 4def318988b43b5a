package dev.freshet.engine.operator;

import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.NUMERIC;
import static dev.freshet.storage.type.ScalarType.STRING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Step;
import dev.freshet.engine.plan.Step.Measure;
import dev.freshet.engine.plan.Step.Phase;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.SortKey;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpillingTest {
  private static final Type NESTED = StructType.anonymous(List.of(new ArrayType(INT64), STRING));
  private static final List<Type> TYPES = List.of(INT64, STRING, NUMERIC, NESTED, INT64);
  private static final List<Column> KEYS = List.of(new Column(0, INT64), new Column(1, STRING));
  private static final Batch ROWS = rows();

  /// Two keys, of which one pair has most rows; a number; a nested value; the row's place.
  private static Batch rows() {
    Random random = new Random(7);
    List<List<Object>> rows = new ArrayList<>();
    for (long row = 0; row < 40_000; row++) {
      boolean common = random.nextInt(10) < 6;
      long key = common ? 0 : random.nextLong(9000);
      String text = common ? "common" : "t" + random.nextInt(3);
      BigDecimal number = BigDecimal.valueOf(random.nextInt(), (int) (row / 5000));
      Object nested =
          List.of(
              Collections.nCopies((int) row % 3, row), "w".repeat(row % 9001 == 1 ? 90_000 : 2));
      rows.add(
          Arrays.asList(
              row % 97 == 0 ? null : key,
              row % 89 == 0 ? null : text,
              row == 30_000 ? new BigDecimal("1e25") : number,
              row % 7 == 0 ? null : nested,
              row));
    }
    return Batch.of(TYPES, rows);
  }

  private static List<Measure> measures() {
    Aggregation firstThree =
        new Aggregation(
            "array_agg",
            List.of(NESTED, INT64),
            1,
            new ArrayType(NESTED),
            false,
            true,
            List.of(SortKey.ascending(1)),
            3);
    return List.of(
        new Measure(Aggregation.of("count", List.of(), INT64), List.of()),
        new Measure(Aggregation.of("sum", List.of(NUMERIC), NUMERIC), List.of(2)),
        new Measure(distinct("count", STRING, INT64), List.of(1)),
        new Measure(firstThree, List.of(3, 4)));
  }

  private static void assertSameGroups(Pipelines cramped, List<Measure> measures) {
    List<Measure> merging =
        IntStream.range(0, measures.size())
            .mapToObj(i -> new Measure(measures.get(i).aggregation(), List.of(KEYS.size() + i)))
            .toList();
    Step single = new Step.Aggregate(Phase.SINGLE, KEYS, measures);
    List<List<Object>> expected = Pipelines.roomy().run(ROWS, single);

    for (List<List<Object>> actual :
        List.of(
            cramped.run(ROWS, single),
            cramped.run(
                ROWS,
                new Step.Aggregate(Phase.PARTIAL, KEYS, measures),
                new Step.Aggregate(Phase.FINAL, KEYS, merging)))) {
      assertThat(actual).hasSameSizeAs(expected);
      assertThat(new HashSet<>(actual)).isEqualTo(new HashSet<>(expected));
    }
    assertThat(cramped.spilledBytes()).isPositive();
  }

  @Test
  void groupsThatKeepNestedValuesAreTheSameFromDisk() {
    assertSameGroups(Pipelines.alwaysSpilling(), measures());
    assertSameGroups(Pipelines.within(10 << 20), measures());
  }

  @Test
  void groupsAreTheSameAfterSeveralRoundsOfPartitioning() {
    assertSameGroups(Pipelines.within(256 << 10), measures().subList(0, 3));
    assertSameGroups(Pipelines.within(256 << 10), List.of());
  }

  @Test
  void theDistinctValuesOfOneGroupSpillToo() {
    List<Measure> measures =
        List.of(
            new Measure(distinct("count", INT64, INT64), List.of(4)),
            new Measure(Aggregation.of("count", List.of(), INT64), List.of()),
            new Measure(distinct("sum", NUMERIC, NUMERIC), List.of(2)),
            new Measure(distinct("count", STRING, INT64), List.of(1)),
            new Measure(distinct("sum", INT64, INT64), List.of(0)));
    Step whole = new Step.Aggregate(Phase.SINGLE, List.of(), measures);

    assertSameGroups(Pipelines.within(1 << 20), measures);
    assertThat(Pipelines.within(1 << 20).run(ROWS, whole))
        .isEqualTo(Pipelines.roomy().run(ROWS, whole));
  }

  private static Aggregation distinct(String function, Type input, Type result) {
    return new Aggregation(
        function, List.of(input), 1, result, true, false, List.of(), Long.MAX_VALUE);
  }

  @Test
  void oneGroupBeyondTheBudgetSaysSo() {
    Aggregation all = Aggregation.of("array_agg", List.of(INT64), new ArrayType(INT64));
    Step step = new Step.Aggregate(Phase.SINGLE, KEYS, List.of(new Measure(all, List.of(4))));

    assertThatThrownBy(() -> Pipelines.within(256 << 10).run(ROWS, step))
        .hasMessageStartingWith("Resources exceeded: GROUP BY needs");
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 1, 5000, Long.MAX_VALUE})
  void aSortFromDiskIsTheSameEvenAmongTies(long limit) {
    Step sort =
        new Step.Sort(List.of(new SortKey(1, true, false), new SortKey(0, false, false)), limit);
    List<List<Object>> expected = Pipelines.roomy().run(ROWS, sort);

    for (Pipelines cramped : List.of(Pipelines.alwaysSpilling(), Pipelines.within(256 << 10))) {
      assertThat(cramped.run(ROWS, sort)).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {4 << 20, Long.MAX_VALUE})
  void manyRunsMergeInOrderWithinTheBudget(long limitBytes) {
    int size = 1_100_000;
    long[] values = LongStream.range(0, size).map(row -> row * 7919 % size).toArray();
    Batch input = new Batch(size, List.of(new LongVector(INT64, size, values, null)));
    Pipelines lane = Pipelines.within(limitBytes);

    List<List<Object>> sorted =
        lane.run(input, new Step.Sort(List.of(SortKey.ascending(0)), Long.MAX_VALUE));

    assertThat(sorted.stream().mapToLong(row -> (Long) row.getFirst()).toArray())
        .isEqualTo(LongStream.range(0, size).toArray());
    assertThat(lane.peakBytes()).isLessThan(limitBytes);
    assertThat(lane.spilledBytes() > 0).isEqualTo(limitBytes < 8L * size);
  }
}
