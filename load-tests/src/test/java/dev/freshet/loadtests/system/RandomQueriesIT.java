package dev.freshet.loadtests.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.loadtests.fuzz.Fuzzer;
import dev.freshet.loadtests.process.Cluster;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RandomQueriesIT {
  @ParameterizedTest(name = "on {0} nodes, {2} seeds from {1}")
  @CsvSource({"1, 1000, 2000", "3, 3000, 1000"})
  void haveDuckDbsAnswers(int nodes, long firstSeed, int count, @TempDir Path store)
      throws Exception {
    try (Cluster cluster = Cluster.start(nodes, store, List.of("--memory", "2g"))) {
      List<Fuzzer.Failure> failures = new ArrayList<>();
      Fuzzer.Outcome outcome = Fuzzer.run(cluster.gateway(), firstSeed, count, failures::add);

      assertThat(failures).isEmpty();
      assertThat(outcome.withRows()).isGreaterThan(count / 3);
      assertThat(outcome.unchecked()).isLessThan(count / 100);
      Expect.idle(cluster);
    }
  }
}
