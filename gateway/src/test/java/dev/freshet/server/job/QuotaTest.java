package dev.freshet.server.job;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.server.access.User;
import org.junit.jupiter.api.Test;

class QuotaTest {
  private final Quota quota = new Quota("sockets", 3, 2);

  @Test
  void oneUserCannotTakeEveryPlace() {
    Quota.Place first = quota.take("etl");
    quota.take("etl");
    assertThatThrownBy(() -> quota.take("etl")).hasMessageEndingWith("etl already has 2 sockets");
    quota.take("bi");

    first.release();
    first.release();
    quota.take("etl");
    assertThatThrownBy(() -> quota.take("bi")).hasMessageEndingWith("node already has 3 sockets");
  }

  @Test
  void withoutAuthenticationOnlyTheNodesLimitHolds() {
    for (int i = 0; i < 3; i++) {
      quota.take(User.ANONYMOUS.name());
    }
    assertThatThrownBy(() -> quota.take(User.ANONYMOUS.name()))
        .hasMessageEndingWith("node already has 3 sockets");
  }
}
