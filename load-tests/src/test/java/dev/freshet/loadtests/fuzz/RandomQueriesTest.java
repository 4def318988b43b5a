package dev.freshet.loadtests.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.loadtests.client.Client;
import dev.freshet.server.Node;
import dev.freshet.server.NodeOptions;
import dev.freshet.server.StoreOptions;
import dev.freshet.storage.spill.SpillSpace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RandomQueriesTest {
  private static final int QUERIES = 500;

  @Test
  void haveDuckDbsAnswers(@TempDir Path store) throws Exception {
    Node node =
        Node.start(
                new NodeOptions(
                    new StoreOptions.Directory(store),
                    "127.0.0.1",
                    0,
                    2,
                    1L << 30,
                    SpillSpace.defaultFolder(),
                    List.of(),
                    null,
                    false))
            .await();
    try (Client freshet = new Client(node.address())) {
      List<Fuzzer.Failure> failures = new ArrayList<>();
      Fuzzer.Outcome outcome = Fuzzer.run(freshet, 0, QUERIES, failures::add);

      assertThat(failures).isEmpty();
      assertThat(outcome.withRows()).isGreaterThan(QUERIES / 3);
      assertThat(outcome.unchecked()).isLessThan(QUERIES / 100);
    } finally {
      node.close().await();
    }
  }
}
