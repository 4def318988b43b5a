package dev.freshet.storage.key;

import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.STRING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.Vector;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyMapTest {
  private static final int KEYS = 3000;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aKeyFindsExactlyItsLiveRows(boolean spelled) {
    Random random = new Random(2);
    BitSet live = new BitSet();
    List<Integer> keyAt = new ArrayList<>(List.of(-1));
    try (var map = new KeyMap(folder, spelled, address -> live.get((int) address))) {
      for (int round = 0; round < 20; round++) {
        double doomed = round % 7 == 6 ? 0.95 : 0.3;
        live.stream()
            .filter(_ -> random.nextDouble() < doomed)
            .boxed()
            .toList()
            .forEach(live::clear);
        int[] added = random.ints(1500, 0, round % 3 == 0 ? 20 : KEYS).toArray();
        int first = keyAt.size();
        IntStream.of(added).forEach(keyAt::add);
        live.set(first, keyAt.size());
        map.expect(live.cardinality());
        map.add(
            keys(added, spelled),
            first,
            LongStream.range(first, keyAt.size()).map(a -> -a).toArray());

        Matches found = map.find(keys(IntStream.range(0, KEYS).toArray(), spelled), all(KEYS));
        BitSet seen = new BitSet();
        for (int key = 0; key < KEYS; key++) {
          for (int i = found.starts()[key]; i < found.starts()[key + 1]; i++) {
            int address = (int) found.addresses().getLong(i);
            seen.set(address, keyAt.get(address) == key && found.ranks().getLong(i) == -address);
          }
        }
        assertThat(seen).isEqualTo(live);
        assertThat(found.addresses().size()).isEqualTo(live.cardinality());
      }
    }
  }

  @Test
  void anIntegerKeyTakesAtMost48BytesAsTheTableGrowsAndShrinks() {
    int step = 1000;
    long[] live = {1, 1};
    try (var map = new KeyMap(folder, false, address -> address >= live[0])) {
      for (int round = 0; round < 118; round++) {
        boolean grows = round < 60;
        live[grows ? 1 : 0] += step;
        map.expect(live[1] - live[0]);
        if (grows) {
          int first = (int) live[1] - step;
          map.add(
              keys(IntStream.range(first, first + step).toArray(), false), first, new long[step]);
        }
        assertThat(map.bytes()).isLessThanOrEqualTo(48 * (live[1] - live[0]));
      }
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void compositeKeysDoNotRunTogether() {
    Keys keys =
        Keys.of(
            List.of(
                Vector.of(STRING, Arrays.asList("ab", "a", "ab", "", null, null)),
                Vector.of(STRING, List.of("c", "bc", "c", "abc", "x", "x"))));
    Arrays.fill(keys.hashes(), 7);
    assertThat(keys.firstRows()).containsExactly(0, 1, 0, 3, 4, 5);
  }

  @Test
  void recentKeysAreForgottenAfterTwoMinutes() {
    Keys early = Keys.of(List.of(Vector.of(STRING, List.of("a"))));
    Keys both = Keys.of(List.of(Vector.of(STRING, Arrays.asList("a", "b", null))));
    try (var recent = new RecentKeys(folder)) {
      recent.add(early, Instant.EPOCH);
      assertThat(recent.forget(Instant.ofEpochSecond(120))).isFalse();
      assertThat(recent.contains(both)).containsExactly(true, false, false);
      assertThat(recent.forget(Instant.ofEpochSecond(121))).isTrue();
      assertThat(recent.contains(both)).containsOnly(false);
    }
  }

  /// Spelled keys share their hashes in eights, so that only their bytes tell them apart.
  private static Keys keys(int[] numbers, boolean spelled) {
    if (!spelled) {
      long[] values = IntStream.of(numbers).asLongStream().toArray();
      return Keys.of(List.of(new LongVector(INT64, values.length, values, null)));
    }
    Keys keys =
        Keys.of(List.of(Vector.of(STRING, IntStream.of(numbers).mapToObj(n -> "k" + n).toList())));
    Arrays.setAll(keys.hashes(), row -> numbers[row] / 8 * 0x9E3779B97F4A7C15L);
    return keys;
  }

  private static boolean[] all(int size) {
    boolean[] flags = new boolean[size];
    Arrays.fill(flags, true);
    return flags;
  }
}
