package dev.freshet.storage.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class MemoryPoolTest {
  private static final long MIB = 1 << 20;

  private final MemoryPool node = new MemoryPool(96 * MIB);

  @Test
  void aHolderThatCanSpillLeavesRoomAndGivesWay() {
    MemoryPool.Charge sort = node.forQuery(Long.MAX_VALUE).charge("ORDER BY");
    MemoryPool.Charge join = node.forQuery(Long.MAX_VALUE).charge("a join");

    assertThat(sort.trySet(57 * MIB)).isFalse();
    assertThat(sort.trySet(56 * MIB)).isTrue();
    assertThat(join.trySet(18 * MIB)).isTrue();
    assertThat(sort.trySet(56 * MIB)).isFalse();
    node.charge("what cannot spill").set(22 * MIB);
    assertThat(node.chargedBytes()).isEqualTo(96 * MIB);
    assertThat(node.charge("a small holder").trySet(node.floorBytes())).isTrue();
  }

  @Test
  void aRefusalNamesTheLimitAndChangesNothing() {
    try (MemoryPool.Charge limited = node.forQuery(8 * MIB).charge("GROUP BY");
        MemoryPool.Charge free = node.forQuery(Long.MAX_VALUE).charge("GROUP BY")) {
      limited.set(8 * MIB);

      assertThatThrownBy(() -> limited.add(1)).hasMessageContaining("the query may use 8 MiB");
      assertThatThrownBy(() -> free.set(89 * MIB)).hasMessageContaining("queries share 96 MiB");
      assertThat(node.chargedBytes()).isEqualTo(8 * MIB);
    }
    assertThat(node.chargedBytes()).isZero();
  }
}
