package dev.freshet.cluster.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.cluster.membership.Member;
import dev.freshet.cluster.membership.Role;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RendezvousTest {
  private static final int KEYS = 4000;

  @Test
  void aRestartedMemberGetsItsKeysBack() {
    assertThat(homes(started("h:1", 1), started("h:2", 1)))
        .contains("h:1", "h:2")
        .isEqualTo(homes(started("h:2", 1), started("h:1", 1)));
  }

  @Test
  void aNewMemberTakesItsShareAndNothingElseMoves() {
    List<String> before = homes(started("h:1", 1), started("h:2", 1));
    List<String> after = homes(started("h:1", 1), started("h:2", 1), started("h:3", 2));

    assertThat(Collections.frequency(after, "h:3")).isBetween(KEYS * 45 / 100, KEYS * 55 / 100);
    for (int key = 0; key < KEYS; key++) {
      assertThat(after.get(key)).isIn(before.get(key), "h:3");
    }
  }

  private static Member started(String address, int threads) {
    return new Member(UUID.randomUUID().toString(), address, Role.WORKER, threads);
  }

  private static List<String> homes(Member... members) {
    return LongStream.range(0, KEYS)
        .mapToObj(key -> Rendezvous.ownerOf(key, List.of(members)).address())
        .toList();
  }
}
