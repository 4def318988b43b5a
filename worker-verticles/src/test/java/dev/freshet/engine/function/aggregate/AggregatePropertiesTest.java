package dev.freshet.engine.function.aggregate;

import static dev.freshet.storage.type.ScalarType.BOOL;
import static dev.freshet.storage.type.ScalarType.FLOAT64;
import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.NUMERIC;
import static dev.freshet.storage.type.ScalarType.STRING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.freshet.engine.function.Accumulator;
import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.function.Groups;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.BatchCodec;
import dev.freshet.storage.vector.Hashes;
import dev.freshet.storage.vector.Scratch;
import dev.freshet.storage.vector.SortKey;
import dev.freshet.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Random batches give what plain Java gives, added directly and added in parts that are merged.
class AggregatePropertiesTest {
  private static final int SEEDS = 24;
  private static final long ALL = Long.MAX_VALUE;
  private static final Type STRINGS = new ArrayType(STRING);
  private static final List<SortKey> DESCENDING = List.of(new SortKey(1, true, false));

  static Stream<Aggregation> calls() {
    return Stream.of(
        Aggregation.of("count", List.of(), INT64),
        plain("count", STRING, INT64),
        plain("countif", BOOL, INT64),
        plain("sum", INT64, INT64),
        plain("sum", NUMERIC, NUMERIC),
        plain("sum", FLOAT64, FLOAT64),
        plain("avg", INT64, FLOAT64),
        plain("avg", NUMERIC, NUMERIC),
        plain("avg", FLOAT64, FLOAT64),
        plain("min", INT64, INT64),
        plain("max", INT64, INT64),
        plain("min", FLOAT64, FLOAT64),
        plain("max", FLOAT64, FLOAT64),
        plain("min", NUMERIC, NUMERIC),
        plain("max", STRING, STRING),
        plain("any_value", STRINGS, STRINGS),
        plain("logical_and", BOOL, BOOL),
        plain("logical_or", BOOL, BOOL),
        plain("bit_and", INT64, INT64),
        plain("bit_or", INT64, INT64),
        plain("bit_xor", INT64, INT64),
        plain("var_pop", FLOAT64, FLOAT64),
        plain("var_pop", NUMERIC, FLOAT64),
        plain("stddev_samp", FLOAT64, FLOAT64),
        plain("array_agg", STRING, STRINGS),
        plain("array_concat_agg", STRINGS, STRINGS),
        plain("string_agg", STRING, STRING),
        new Aggregation("count", List.of(STRING), 1, INT64, true, false, List.of(), ALL),
        new Aggregation("sum", List.of(NUMERIC), 1, NUMERIC, true, false, List.of(), ALL),
        new Aggregation(
            "array_concat_agg", List.of(STRINGS), 1, STRINGS, false, false, List.of(), 2),
        ordered("array_agg", STRINGS, false, false, 3),
        ordered("array_agg", STRINGS, true, false, ALL),
        ordered("array_agg", STRINGS, false, true, ALL),
        ordered("string_agg", STRING, true, false, 5));
  }

  @ParameterizedTest
  @MethodSource("calls")
  void agreesWithPlainJava(Aggregation call) {
    for (int seed = 0; seed < SEEDS; seed++) {
      check(call, seed);
    }
  }

  private static void check(Aggregation call, int seed) {
    Random random = new Random(Hashes.mix(seed));
    RandomValues source = new RandomValues(random);
    int groups = List.of(1, 4, 64, 300).get(seed % 4);
    Type type = call.arity() == 0 ? INT64 : call.inputTypes().getFirst();
    List<List<Object>> byGroup =
        Stream.<List<Object>>generate(ArrayList::new).limit(groups).toList();
    Accumulator whole = AggregateFunctions.create(call);
    Accumulator merged = AggregateFunctions.create(call);
    Scratch scratch = new Scratch();
    for (int parts = random.nextInt(4); parts > 0; parts--) {
      Accumulator part = AggregateFunctions.create(call);
      for (int batches = random.nextInt(4); batches > 0; batches--) {
        int size = random.nextInt(8) == 0 ? Batch.ROWS : random.nextInt(200);
        int[] ids = random.ints(size, 0, groups).toArray();
        List<Object> values = source.batch(type, size);
        for (int row = 0; row < size; row++) {
          byGroup.get(ids[row]).add(values.get(row));
        }
        List<Vector> inputs =
            Collections.nCopies(call.inputTypes().size(), source.encode(type, values));
        whole.add(new Groups(ids, size, groups), inputs, scratch);
        part.add(new Groups(ids, size, groups), inputs, scratch);
        part.state(0, groups / 2, scratch); // Reading must change nothing.
        scratch.reset();
      }
      transfer(call, part, merged, groups);
    }
    for (int group = 0; group < groups; group++) {
      Object expected = PlainAggregates.of(call, byGroup.get(group));
      assertResult(whole, group, expected, "added, seed " + seed);
      assertResult(merged, group, expected, "merged, seed " + seed);
    }
  }

  /// Sends the state in two windows, through the codec that nodes use.
  private static void transfer(Aggregation call, Accumulator from, Accumulator to, int groups) {
    int[] cuts = {0, groups / 3, groups};
    for (int i = 0; i < 2; i++) {
      int[] ids = IntStream.range(cuts[i], cuts[i + 1]).toArray();
      Vector state = from.state(cuts[i], cuts[i + 1], Allocator.HEAP);
      assertThat(state.type()).isEqualTo(AggregateFunctions.stateType(call));
      Batch received = BatchCodec.decode(BatchCodec.encode(new Batch(ids.length, List.of(state))));
      to.merge(new Groups(ids, ids.length, groups), received.column(0), Allocator.HEAP);
    }
  }

  private static void assertResult(Accumulator actual, int group, Object expected, String how) {
    if (Objects.equals(expected, PlainAggregates.OVERFLOW)) {
      assertThatThrownBy(() -> actual.result(group, group + 1, Allocator.HEAP), how)
          .hasMessageContaining("overflow");
      return;
    }
    Object value = actual.result(group, group + 1, Allocator.HEAP).get(0);
    if (expected instanceof Double number) {
      assertThat((Double) value).as(how).isCloseTo(number, within(Math.abs(number) * 1e-9));
    } else {
      assertThat(value).as(how).isEqualTo(expected);
    }
  }

  private static Aggregation plain(String function, Type argument, Type result) {
    return Aggregation.of(function, List.of(argument), result);
  }

  private static Aggregation ordered(
      String function, Type result, boolean distinct, boolean ignoreNulls, long limit) {
    return new Aggregation(
        function, List.of(STRING, STRING), 1, result, distinct, ignoreNulls, DESCENDING, limit);
  }
}
