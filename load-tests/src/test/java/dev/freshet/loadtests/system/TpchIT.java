package dev.freshet.loadtests.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.loadtests.benchmark.Contest;
import dev.freshet.loadtests.benchmark.Contest.Round;
import dev.freshet.loadtests.benchmark.Workload;
import dev.freshet.loadtests.benchmark.Workload.Query;
import dev.freshet.loadtests.client.Client;
import dev.freshet.loadtests.process.Checkout;
import dev.freshet.loadtests.process.Cluster;
import dev.freshet.loadtests.process.Server;
import dev.freshet.loadtests.tpch.Tpch;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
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
      assertAnswers(contest, Client.settings());
      for (Server server : cluster.servers()) {
        assertThat(server.client().metric(Expect.SPLITS_SCANNED)).isPositive();
      }
      Expect.idle(cluster);
    }
  }

  @Test
  void soDoesEveryWayOfPlanningThemOnThreeNodes() throws Exception {
    try (Cluster cluster = Cluster.start(3, store, FLAGS);
        Contest contest = contest(cluster)) {
      long shuffled = assertAnswers(contest, Client.settings().put("joins", "shuffle"));
      long broadcast = assertAnswers(contest, Client.settings().put("joins", "broadcast"));
      assertAnswers(contest, Client.settings().put("fanIn", 2));

      assertThat(shuffled).isGreaterThan(broadcast);
      Query q1 = TPCH.queries().getFirst();
      assertThat(contest.run(q1, Client.settings().put("fanIn", 2)).result().stats().get("stages"))
          .hasSize(contest.run(q1).result().stats().get("stages").size() + 1);
      Expect.idle(cluster);
    }
  }

  /// Returns the bytes that the queries shuffled.
  private static long assertAnswers(Contest contest, ObjectNode settings) throws Exception {
    SoftAssertions answers = new SoftAssertions();
    long shuffleBytes = 0;
    for (Query query : TPCH.queries()) {
      Round round = contest.run(query, settings);
      answers.assertThat(round.difference()).as("Q%d with %s", query.number(), settings).isEmpty();
      answers.assertThat(round.result().rows()).as("Q%d", query.number()).isNotEmpty();
      shuffleBytes += round.result().stat("shuffleBytes");
    }
    answers.assertAll();
    return shuffleBytes;
  }

  private static Contest contest(Cluster cluster) throws Exception {
    return new Contest(TPCH, cluster.gateway(), Checkout.dataFolder(), 2);
  }
}
