package dev.freshet.loadtests.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.loadtests.benchmark.Contest;
import dev.freshet.loadtests.benchmark.Contest.Round;
import dev.freshet.loadtests.benchmark.Workload;
import dev.freshet.loadtests.benchmark.Workload.Query;
import dev.freshet.loadtests.process.Checkout;
import dev.freshet.loadtests.process.Cluster;
import dev.freshet.loadtests.process.Server;
import dev.freshet.loadtests.tpch.Tpch;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TpchIT {
  private static final Workload TPCH = new Tpch(BigDecimal.ONE);
  private static final List<String> FLAGS = List.of("--memory", "2g");

  @TempDir static Path store;

  /// On servers of its own, so that the tests' servers count only the queries' splits.
  @BeforeAll
  static void load() throws Exception {
    try (Cluster cluster = Cluster.start(1, store, FLAGS);
        Contest contest = contest(cluster)) {
      contest.load();
    }
  }

  @ParameterizedTest(name = "on {0} nodes")
  @ValueSource(ints = {1, 3})
  void everyQueryHasDuckDbsAnswer(int nodes) throws Exception {
    try (Cluster cluster = Cluster.start(nodes, store, FLAGS);
        Contest contest = contest(cluster)) {
      SoftAssertions answers = new SoftAssertions();
      for (Query query : TPCH.queries()) {
        Round round = contest.run(query);
        answers.assertThat(round.difference()).as("Q%d", query.number()).isEmpty();
        answers.assertThat(round.result().rows()).as("Q%d", query.number()).isNotEmpty();
      }
      answers.assertAll();

      for (Server server : cluster.servers()) {
        assertThat(server.client().metric(Expect.SPLITS_SCANNED)).isPositive();
      }
      Expect.idle(cluster);
    }
  }

  private static Contest contest(Cluster cluster) throws Exception {
    return new Contest(TPCH, cluster.gateway(), Checkout.dataFolder(), 2);
  }
}
