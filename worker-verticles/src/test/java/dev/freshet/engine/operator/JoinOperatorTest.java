package dev.freshet.engine.operator;

import static dev.freshet.storage.type.ScalarType.BOOL;
import static dev.freshet.storage.type.ScalarType.INT64;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.function.Operators;
import dev.freshet.engine.hash.JoinTable;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.JoinKind;
import dev.freshet.engine.plan.Step;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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

      assertThat(counts(runOnTwoLanes(join, left, right)))
          .as("seed %d", seed)
          .isEqualTo(counts(expected(join, left, right)));
    }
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
      Case join, List<List<Object>> left, List<List<Object>> right) {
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
    List<Step> steps =
        List.of(new Step.Join(join.kind(), 0, TYPES, TYPES, keys, residual, outputs));
    Map<Integer, BuildSide> builds =
        Map.of(
            0,
            new BuildSide(new JoinTable(Batch.of(TYPES, right), keys, Set.of()), join.kind(), 2));
    int half = left.size() / 2;
    return Stream.of(left.subList(0, half), left.subList(half, left.size()))
        .flatMap(part -> Pipelines.run(steps, builds, Batch.of(TYPES, part)).stream())
        .toList();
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
