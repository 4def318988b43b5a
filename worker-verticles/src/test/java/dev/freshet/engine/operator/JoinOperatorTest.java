package dev.freshet.engine.operator;

import static dev.freshet.storage.type.ScalarType.BOOL;
import static dev.freshet.storage.type.ScalarType.INT64;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.JoinKind;
import dev.freshet.engine.plan.Step;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JoinOperatorTest {
  private static final List<Type> TYPES = List.of(INT64, INT64);

  private record Case(JoinKind kind, boolean nullSafe, boolean residual) {
    boolean keysMatch(List<Object> left, List<Object> right) {
      return (nullSafe || left.get(0) != null) && Objects.equals(left.get(0), right.get(0));
    }

    /// The condition's value for a pair, null for NULL.
    Boolean test(List<Object> left, List<Object> right) {
      if (kind == JoinKind.IN_MARK && (left.get(0) == null || right.get(0) == null)) {
        return null;
      }
      if (!keysMatch(left, right) || !residual) {
        return keysMatch(left, right);
      }
      return (left.get(1) instanceof Long a && right.get(1) instanceof Long b)
          ? (Boolean) (a < b)
          : null;
    }
  }

  @ParameterizedTest
  @EnumSource(JoinKind.class)
  void agreesWithNestedLoops(JoinKind kind) {
    for (int seed = 0; seed < 120; seed++) {
      Random random = new Random(seed);
      boolean plain = kind == JoinKind.IN_MARK;
      Case join = new Case(kind, !plain && random.nextBoolean(), !plain && random.nextBoolean());
      // A wide spacing takes the hash table in place of the bitmap; 200 rows overflow a batch.
      long spacing = random.nextBoolean() ? 1 : Long.MAX_VALUE / 5;
      int most = seed % 20 == 0 ? 300 : 7;
      List<List<Object>> left = rows(random, most, spacing);
      List<List<Object>> right = rows(random, most, spacing);

      for (Pipelines lanes : List.of(Pipelines.roomy(), Pipelines.alwaysSpilling())) {
        assertThat(counts(runOnTwoLanes(lanes, join, left, right)))
            .as("seed %d", seed)
            .isEqualTo(counts(expected(join, left, right)));
      }
    }
  }

  @ParameterizedTest
  @EnumSource(JoinKind.class)
  void aSkewedBuildSideBeyondTheBudgetGivesTheSameRows(JoinKind kind) {
    for (int seed = 0; seed < 6; seed++) {
      Random random = new Random(seed);
      boolean plain = kind == JoinKind.IN_MARK;
      Case join = new Case(kind, !plain && seed % 3 == 0, !plain && seed % 2 == 0);
      List<List<Object>> left = skewed(random, 12_000, 0.0005, 0.001);
      List<List<Object>> right = skewed(random, 40_000, 0.3, seed < 3 ? 0 : 0.05);
      // Only the first, or only the last, chunk of the common key passes the residual condition.
      right.add(seed < 3 ? 0 : right.size(), Arrays.asList(0L, 1000L));
      left.add(Arrays.asList(0L, 999L));
      Pipelines cramped = Pipelines.within(64 << 10);

      assertThat(counts(runOnTwoLanes(cramped, join, left, right)))
          .as("seed %d", seed)
          .isEqualTo(counts(runOnTwoLanes(Pipelines.roomy(), join, left, right)));
      assertThat(cramped.spilledBytes()).isGreaterThan(16L * (left.size() + right.size()));
    }
  }

  @Test
  void aCrossJoinSpillsToo() {
    Batch numbers = Batch.of(TYPES, skewed(new Random(1), 10_000, 0, 0));
    Step.Join cross =
        new Step.Join(JoinKind.INNER, 0, TYPES, TYPES, List.of(), Expr.TRUE, List.of(0, 2));
    Batch three = numbers.slice(0, 3, Allocator.HEAP);

    assertThat(counts(Pipelines.within(64 << 10).join(cross, numbers, List.of(three))))
        .isEqualTo(counts(Pipelines.roomy().join(cross, numbers, List.of(three))));
  }

  /// Rows whose key is 0 or NULL in the given shares, and otherwise seldom repeats.
  private static List<List<Object>> skewed(Random random, int size, double zeros, double nulls) {
    List<List<Object>> rows = new ArrayList<>();
    for (int row = 0; row < size; row++) {
      double draw = random.nextDouble();
      Long key = draw < zeros ? 0 : 1 + random.nextLong(50_000);
      Long value = random.nextInt(9) == 0 ? null : random.nextLong(100);
      rows.add(Arrays.asList(1 - draw < nulls ? null : key, value));
    }
    return rows;
  }

  private static Map<List<Object>, Long> counts(List<List<Object>> rows) {
    return rows.stream().collect(Collectors.groupingBy(row -> row, Collectors.counting()));
  }

  private static List<List<Object>> rows(Random random, int most, long spacing) {
    Supplier<Object> value =
        () -> random.nextInt(6) == 0 ? null : (Object) ((random.nextInt(5) - 2) * spacing);
    return Stream.generate(() -> Arrays.asList(value.get(), value.get()))
        .limit(random.nextInt(most))
        .toList();
  }

  private static List<List<Object>> runOnTwoLanes(
      Pipelines lanes, Case join, List<List<Object>> left, List<List<Object>> right) {
    List<Step.JoinKey> keys = List.of(new Step.JoinKey(0, 0, join.nullSafe()));
    Expr residual =
        join.residual()
            ? Expr.call(Operators.LESS, BOOL, new Column(1, INT64), new Column(3, INT64))
            : Expr.TRUE;
    List<Integer> outputs =
        switch (join.kind()) {
          case INNER, LEFT, RIGHT, FULL -> List.of(0, 1, 2, 3);
          case SEMI, ANTI, MARK, IN_MARK -> List.of(0, 1);
          case RIGHT_SEMI, RIGHT_ANTI -> List.of(2, 3);
        };
    int half = left.size() / 2;
    return lanes.join(
        new Step.Join(join.kind(), 0, TYPES, TYPES, keys, residual, outputs),
        Batch.of(TYPES, right),
        List.of(
            Batch.of(TYPES, left.subList(0, half)),
            Batch.of(TYPES, left.subList(half, left.size()))));
  }

  private static List<List<Object>> expected(
      Case join, List<List<Object>> left, List<List<Object>> right) {
    List<Object> nulls = Arrays.asList(null, null);
    List<List<Object>> rows = new ArrayList<>();
    for (List<Object> probe : left) {
      List<List<Object>> partners =
          right.stream().filter(build -> Boolean.TRUE.equals(join.test(probe, build))).toList();
      boolean unknown =
          partners.isEmpty() && right.stream().anyMatch(build -> join.test(probe, build) == null);
      rows.addAll(
          switch (join.kind()) {
            case INNER, RIGHT -> beside(probe, partners);
            case LEFT, FULL -> beside(probe, partners.isEmpty() ? List.of(nulls) : partners);
            case SEMI -> partners.isEmpty() ? List.of() : List.of(probe);
            case ANTI -> partners.isEmpty() ? List.of(probe) : List.of();
            case MARK, IN_MARK ->
                beside(
                    probe,
                    List.of(Collections.singletonList(unknown ? null : !partners.isEmpty())));
            case RIGHT_SEMI, RIGHT_ANTI -> List.of();
          });
    }
    for (List<Object> build : right) {
      boolean matched =
          left.stream().anyMatch(probe -> Boolean.TRUE.equals(join.test(probe, build)));
      if (join.kind().emitsBuildRows() && matched == (join.kind() == JoinKind.RIGHT_SEMI)) {
        boolean padded = join.kind() == JoinKind.RIGHT || join.kind() == JoinKind.FULL;
        rows.addAll(padded ? beside(nulls, List.of(build)) : List.of(build));
      }
    }
    return rows;
  }

  private static List<List<Object>> beside(List<Object> left, List<List<Object>> rights) {
    return rights.stream()
        .map(right -> Stream.concat(left.stream(), right.stream()).toList())
        .toList();
  }
}
