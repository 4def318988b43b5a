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
  /// DuckDB answers seed 4000 wrongly; docs/testing.md says how.
  @ParameterizedTest(name = "on {0} nodes of {1} threads, {3} seeds from {2}")
  @CsvSource({"1, 2, 1000, 1000", "3, 2, 3000, 500", "3, 1, 4001, 499"})
  void haveDuckDbsAnswers(int nodes, int threads, long firstSeed, int count, @TempDir Path store)
      throws Exception {
    List<String> flags = List.of("--memory", "2g", "--threads", Integer.toString(threads));
    try (Cluster cluster = Cluster.start(nodes, store, flags)) {
      List<Fuzzer.Failure> failures = new ArrayList<>();
      Fuzzer.Outcome outcome = Fuzzer.run(cluster.gateway(), firstSeed, count, failures::add);

      assertThat(failures).isEmpty();
      assertThat(outcome.withRows()).isGreaterThan(count / 3);
      assertThat(outcome.unchecked()).isLessThan(count / 100);
      Expect.idle(cluster);
    }
  }
}
