package dev.freshet.storage.vector;

import static dev.freshet.storage.type.ScalarType.BYTES;
import static dev.freshet.storage.type.ScalarType.FLOAT64;
import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.NUMERIC;
import static dev.freshet.storage.type.ScalarType.STRING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.Bytes;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class VectorTest {
  private static final StructType POINT =
      new StructType(
          List.of(
              new StructType.Field("x", INT64),
              new StructType.Field("tags", new ArrayType(STRING))));

  /// Each type's values, in ascending order.
  private static final Map<Type, List<Object>> ASCENDING =
      Map.of(
          INT64,
          Arrays.asList(null, Long.MIN_VALUE, -1L, 0L, 7L, Long.MAX_VALUE),
          FLOAT64,
          Arrays.asList(
              null, Double.NaN, Double.NEGATIVE_INFINITY, -2.5, 0.0, Double.MIN_VALUE, 1e300),
          NUMERIC,
          decimals(
              "-99999999999999999999999999999.999999999",
              "-9223372036854775808",
              "-0.000000001",
              "0",
              "0.5",
              "12",
              "9223372036.854775808",
              "9223372036854775807",
              "9223372036854775808"),
          STRING,
          Arrays.asList(
              null, "", "\0", "a", "same prefix", "same prefix, longer", "é", "\uFFFD", "😀"),
          BYTES,
          Arrays.asList(
              null,
              new Bytes(new byte[] {}),
              new Bytes(new byte[] {1}),
              new Bytes(new byte[] {-1})),
          new ArrayType(POINT),
          Arrays.asList(
              null,
              List.of(),
              Collections.singletonList(null),
              List.of(Arrays.asList(null, null)),
              List.of(List.of(1L, List.of())),
              List.of(List.of(1L, List.of("a", "b")), List.of(2L, List.of("c")))));

  private static List<Object> decimals(String... texts) {
    return Stream.concat(Stream.of((Object) null), Stream.of(texts).map(BigDecimal::new)).toList();
  }

  static Set<Type> types() {
    return ASCENDING.keySet();
  }

  /// A column put together from pieces of every shape and scale, and each row's rank.
  private record Sample(FlatVector vector, List<Integer> ranks) {}

  private static Sample sample(Type type, Random random, int pieces) {
    List<Object> values = ASCENDING.get(type);
    VectorBuilder builder = VectorBuilder.of(type);
    List<Integer> ranks = new ArrayList<>();
    for (int piece = 0; piece < pieces; piece++) {
      List<Integer> picked = random.ints(1 + random.nextInt(3), 0, values.size()).boxed().toList();
      FlatVector flat = Vector.of(type, picked.stream().map(values::get).toList());
      int[] rows = random.ints(random.nextInt(4), 0, picked.size()).toArray();
      switch (random.nextInt(3)) {
        case 0 -> builder.appendRows(flat, rows, rows.length);
        case 1 -> builder.appendAll(new DictionaryVector(rows.length, rows, flat));
        default -> {
          Arrays.fill(rows, 0);
          builder.appendAll(new ConstantVector(rows.length, flat));
        }
      }
      Arrays.stream(rows).forEach(row -> ranks.add(picked.get(row)));
    }
    return new Sample(builder.build(), ranks);
  }

  private static List<Object> valuesOf(Vector vector) {
    return IntStream.range(0, vector.size()).mapToObj(vector::get).toList();
  }

  @ParameterizedTest
  @MethodSource("types")
  void valuesSurviveBuildingAndTheWire(Type type) {
    for (int seed = 0; seed < 300; seed++) {
      Sample sample = sample(type, new Random(seed), seed % 9);
      List<Object> expected = sample.ranks().stream().map(ASCENDING.get(type)::get).toList();
      Batch decoded =
          BatchCodec.decode(
              BatchCodec.encode(new Batch(expected.size(), List.of(sample.vector()))));

      assertThat(valuesOf(sample.vector())).as("seed %d", seed).isEqualTo(expected);
      assertThat(valuesOf(decoded.column(0))).as("seed %d", seed).isEqualTo(expected);
      assertThat(decoded.types()).containsExactly(type);
    }
  }

  @ParameterizedTest
  @MethodSource("types")
  void orderAndHashDoNotDependOnHowAValueIsHeld(Type type) {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      Sample left = sample(type, random, 3);
      Sample right = sample(type, random, 3);
      long[] leftHashes = Hashes.of(List.of(left.vector()), left.ranks().size(), Allocator.HEAP);
      long[] rightHashes = Hashes.of(List.of(right.vector()), right.ranks().size(), Allocator.HEAP);
      for (int i = 0; i < left.ranks().size(); i++) {
        for (int j = 0; j < right.ranks().size(); j++) {
          int expected = Integer.signum(left.ranks().get(i) - right.ranks().get(j));
          assertThat(Integer.signum(left.vector().compare(i, right.vector(), j)))
              .isEqualTo(expected);
          assertThat(expected != 0 || leftHashes[i] == rightHashes[j]).isTrue();
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("types")
  void sortingIsStableAndFollowsEveryKey(Type type) {
    for (int seed = 0; seed < 40; seed++) {
      Random random = new Random(seed);
      Sample first = sample(type, random, seed * 20);
      int size = first.ranks().size();
      List<Long> second = random.longs(size, 0, 3).boxed().toList();
      SortKey key = new SortKey(0, random.nextBoolean(), random.nextBoolean());
      Comparator<Integer> byRank =
          key.descending() ? Comparator.reverseOrder() : Comparator.naturalOrder();
      Comparator<Integer> expected =
          Comparator.<Integer, Integer>comparing(
                  row -> first.ranks().get(row) == 0 ? null : first.ranks().get(row),
                  key.nullsFirst() ? Comparator.nullsFirst(byRank) : Comparator.nullsLast(byRank))
              .thenComparing(second::get);

      int[] order =
          RowSorter.sort(
              new Batch(size, List.of(first.vector(), Vector.of(INT64, second))),
              List.of(key, SortKey.ascending(1)));

      assertThat(Arrays.stream(order).boxed().toList())
          .as("seed %d", seed)
          .isEqualTo(IntStream.range(0, size).boxed().sorted(expected).toList());
    }
  }

  @Test
  void bothZerosAreOneValue() {
    FlatVector zeros = Vector.of(FLOAT64, List.of(0.0, -0.0));

    assertThat(zeros.compare(0, zeros, 1)).isZero();
    assertThat(zeros.digest(0)).isEqualTo(zeros.digest(1));
  }

  @Test
  void aBuiltVectorOutlastsItsBuilderChangingScale() {
    DecimalBuilder builder = new DecimalBuilder();
    builder.appendDecimal(15, 1);
    DecimalVector early = builder.build();

    builder.appendDecimal(1, 4);
    builder.appendDecimal(Long.MAX_VALUE, 0);

    assertThat(early.value(0)).isEqualTo(new BigDecimal("1.5"));
    assertThat(valuesOf(builder.build()))
        .containsExactly(
            new BigDecimal("1.5"), new BigDecimal("0.0001"), BigDecimal.valueOf(Long.MAX_VALUE));
  }

  @Test
  void scratchLendsTheSameArraysAfterAReset() {
    Scratch scratch = new Scratch();
    long[] first = scratch.longs(10);
    assertThat(scratch.longs(10)).isNotSameAs(first);

    scratch.reset();
    assertThat(scratch.longs(5)).isSameAs(first);
    assertThat(scratch.longs(100).length).isGreaterThanOrEqualTo(100);
  }
}
