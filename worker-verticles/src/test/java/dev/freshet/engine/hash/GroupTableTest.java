package dev.freshet.engine.hash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.DictionaryVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.Hashes;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.Vector;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GroupTableTest {
  /// With this many keys, dozens share the 32 bits of hash that a slot holds.
  @Test
  void keysThatShareATagStayApart() {
    int count = 600_000;
    GroupTable table = new GroupTable(List.of(ScalarType.INT64));
    long[] keys = new Random(1).longs(count).toArray();
    assertThat(Arrays.stream(keys).map(key -> Hashes.mix(key) >>> 32).distinct().count())
        .isLessThan(count);
    FlatVector column = new LongVector(ScalarType.INT64, count, keys, null);

    int[] added = table.add(List.of(column), count, Allocator.HEAP).ids();

    assertThat(table.size()).isEqualTo(count);
    assertThat(Arrays.equals(table.find(List.of(column), count, Allocator.HEAP), added)).isTrue();
    assertThat(
            Arrays.equals(
                ((LongVector) table.keys().column(0).take(added, count, Allocator.HEAP)).values(),
                keys))
        .isTrue();
    FlatVector others =
        new LongVector(ScalarType.INT64, count, new Random(2).longs(count).toArray(), null);
    assertThat(Arrays.stream(table.find(List.of(others), count, Allocator.HEAP)).distinct())
        .containsExactly(-1);
  }

  @Test
  void integersKeepTheirGroupsAsTheirRangeMoves() {
    Random random = new Random(4);
    GroupTable table = new GroupTable(List.of(ScalarType.INT64, ScalarType.INT64));
    long[] origins = {0, 5, -40, 1L << 32, (1L << 32) - 9, Long.MIN_VALUE, Long.MAX_VALUE - 20};
    Map<List<Object>, Integer> expected = new HashMap<>();
    long origin = 0;
    for (int round = 0; round < 600; round++) {
      origin = random.nextInt(6) == 0 ? origins[random.nextInt(origins.length)] : origin;
      int rows = random.nextInt(200);
      long[] wide = random.longs(rows, origin, origin + 1 + random.nextInt(20)).toArray();
      long[] narrow = random.longs(rows, -1, 2).toArray();
      boolean[] nulls = round % 9 == 0 ? new boolean[rows] : null;
      for (int row = 0; nulls != null && row < rows; row++) {
        nulls[row] = random.nextBoolean();
      }
      Vector first = new LongVector(ScalarType.INT64, rows, wide, null);
      LongVector second = new LongVector(ScalarType.INT64, rows, narrow, nulls);
      Vector coded = new DictionaryVector(rows, IntStream.range(0, rows).toArray(), second);
      Batch keys = new Batch(rows, List.of(first, round % 13 == 0 ? coded : second));
      int[] ids = table.add(keys.columns(), rows, Allocator.HEAP).ids();
      for (int row = 0; row < rows; row++) {
        expected.putIfAbsent(keys.row(row), expected.size());
        assertThat(ids[row]).isEqualTo(expected.get(keys.row(row)));
      }
    }
  }

  @Test
  void codedAndFlatKeysFallInTheSameGroups() {
    Random random = new Random(3);
    GroupTable table = new GroupTable(List.of(ScalarType.STRING, ScalarType.INT64));
    FlatVector names = Vector.of(ScalarType.STRING, Arrays.asList("a", null, "b", "a"));
    FlatVector numbers = Vector.of(ScalarType.INT64, Arrays.asList(1L, 2L, null));
    Map<List<Object>, Integer> expected = new HashMap<>();
    for (int round = 0; round < 200; round++) {
      int rows = random.nextInt(20);
      names = round % 50 == 49 ? names.take(new int[] {2, 1, 0, 3}, 4, Allocator.HEAP) : names;
      Vector first = new DictionaryVector(rows, random.ints(rows, 0, 4).toArray(), names);
      Vector second = new DictionaryVector(rows, random.ints(rows, 0, 3).toArray(), numbers);
      Batch keys = new Batch(rows, List.of(first, round % 7 == 0 ? second.copy() : second));

      int[] ids = table.add(keys.columns(), rows, Allocator.HEAP).ids();

      for (int row = 0; row < rows; row++) {
        expected.putIfAbsent(keys.row(row), expected.size());
        assertThat(ids[row]).isEqualTo(expected.get(keys.row(row)));
      }
    }
    assertThat(table.size()).isEqualTo(9);
  }
}
