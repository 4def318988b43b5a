package dev.freshet.loadtests.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.loadtests.benchmark.Contest;
import dev.freshet.loadtests.fault.Chaos;
import dev.freshet.loadtests.process.Checkout;
import dev.freshet.loadtests.process.Cluster;
import dev.freshet.loadtests.tpch.Tpch;
import java.math.BigDecimal;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChaosIT {
  @Test
  void losingWorkersChangesNoAnswer(@TempDir Path store) throws Exception {
    Tpch tpch = new Tpch(new BigDecimal("0.1"));
    try (Cluster cluster = Cluster.withWorkers(3, store, Chaos.WORKER_FLAGS);
        Contest contest = new Contest(tpch, cluster.gateway(), Checkout.dataFolder(), 1)) {
      contest.load();

      assertThat(new Chaos(cluster, contest, 1, System.out).run(tpch.queries(), 200, 25)).isEmpty();

      Expect.idle(cluster);
    }
  }
}
