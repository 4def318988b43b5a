package dev.freshet.engine.expression;

import static dev.freshet.storage.type.ScalarType.BOOL;
import static dev.freshet.storage.type.ScalarType.FLOAT64;
import static dev.freshet.storage.type.ScalarType.INT64;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.engine.function.Environment;
import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.DictionaryVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.Scratch;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.Vector;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EvaluatorTest {
  private static final Environment ENVIRONMENT = Environment.of(ZoneOffset.UTC, Instant.EPOCH);
  private static final Column X = new Column(0, INT64);
  private static final Call TWELVE_OVER_X = Expr.call("div", INT64, number(12), X);
  private static final Expr X_IS_ZERO = Expr.call(Operators.EQUAL, BOOL, X, number(0));

  private static Literal number(long value) {
    return new Literal(value, INT64);
  }

  private static FlatVector longs(Long... values) {
    return Vector.of(INT64, Arrays.asList(values));
  }

  private static List<Object> evaluate(Expr expression, Vector... columns) {
    int size = columns[0].size();
    Vector result =
        Evaluator.compile(expression, ENVIRONMENT)
            .evaluate(new Batch(size, List.of(columns)), Selection.all(size), new Scratch());
    return IntStream.range(0, size).mapToObj(result::get).toList();
  }

  @Test
  void aLiveRowFailsAndANullOneDoesNot() {
    assertThat(evaluate(TWELVE_OVER_X, longs(4L, null))).containsExactly(3L, null);
    assertThatThrownBy(() -> evaluate(TWELVE_OVER_X, longs(4L, 0L)))
        .hasMessageContaining("division by zero");
  }

  @Test
  void aSafeCallGivesNullForItsOwnFailureOnly() {
    Call safe = new Call("div", TWELVE_OVER_X.arguments(), INT64, true);

    assertThat(evaluate(safe, longs(0L, 6L))).containsExactly(null, 2L);
    assertThatThrownBy(() -> evaluate(safe.withArguments(List.of(TWELVE_OVER_X, X)), longs(0L)))
        .hasMessageContaining("division by zero");
  }

  @Test
  void aDictionaryEntryFailsOnlyIfARowUsesIt() {
    FlatVector dictionary = longs(0L, 3L);

    assertThat(evaluate(TWELVE_OVER_X, new DictionaryVector(3, new int[] {1, 1, 1}, dictionary)))
        .containsExactly(4L, 4L, 4L);
    assertThatThrownBy(
            () -> evaluate(TWELVE_OVER_X, new DictionaryVector(3, new int[] {1, 0, 1}, dictionary)))
        .hasMessageContaining("division by zero");
  }

  @Test
  void aBranchNotTakenDoesNotFail() {
    FlatVector x = longs(0L, 2L, null, 0L, 3L);
    Expr constantFailure = Expr.call("div", INT64, number(1), number(0));

    assertThat(evaluate(Expr.call(Operators.CASE, INT64, X_IS_ZERO, number(-1), TWELVE_OVER_X), x))
        .containsExactly(-1L, 6L, null, -1L, 4L);
    assertThat(
            evaluate(
                Expr.call(
                    Operators.SWITCH,
                    INT64,
                    X,
                    number(0),
                    number(-1),
                    number(9),
                    constantFailure,
                    number(3),
                    X,
                    TWELVE_OVER_X),
                x))
        .containsExactly(-1L, 6L, null, -1L, 3L);
    assertThat(evaluate(Expr.call(Operators.COALESCE, INT64, X, number(7), constantFailure), x))
        .containsExactly(0L, 2L, 7L, 0L, 3L);
    assertThat(
            evaluate(
                Expr.call(
                    Operators.OR,
                    BOOL,
                    X_IS_ZERO,
                    Expr.call(Operators.LESS, BOOL, TWELVE_OVER_X, number(5))),
                x))
        .containsExactly(true, false, null, true, true);
  }

  @Test
  void andAndOrHaveThreeValues() {
    Vector left =
        Vector.of(BOOL, Arrays.asList(true, true, true, false, false, false, null, null, null));
    Vector right =
        Vector.of(BOOL, Arrays.asList(true, false, null, true, false, null, true, false, null));
    Expr[] operands = {new Column(0, BOOL), new Column(1, BOOL)};

    assertThat(evaluate(Expr.call(Operators.AND, BOOL, operands), left, right))
        .containsExactly(true, false, null, false, false, false, null, false, null);
    assertThat(evaluate(Expr.call(Operators.OR, BOOL, operands), left, right))
        .containsExactly(true, true, true, true, false, null, true, null, null);
  }

  @Test
  void sharedSubexpressionsAreComputedOnceButVolatileOnesAreNot() {
    Expr random = Expr.call("rand", FLOAT64);
    Batch input = new Batch(2, List.of(longs(1L, 2L)));
    Selection rows = Selection.all(2);

    List<Vector> results =
        Evaluator.compileAll(List.of(TWELVE_OVER_X, TWELVE_OVER_X, random, random), ENVIRONMENT)
            .stream()
            .map(evaluator -> evaluator.evaluate(input, rows, Allocator.HEAP))
            .toList();

    assertThat(results.get(0)).isSameAs(results.get(1));
    assertThat(results.get(2).get(0)).isNotIn(results.get(2).get(1), results.get(3).get(0));
  }
}
