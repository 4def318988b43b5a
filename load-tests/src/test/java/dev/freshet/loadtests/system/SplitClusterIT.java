package dev.freshet.loadtests.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.loadtests.client.Client;
import dev.freshet.loadtests.client.QueryFailure;
import dev.freshet.loadtests.process.Cluster;
import dev.freshet.loadtests.process.Server;
import dev.freshet.loadtests.process.Store;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Two groups of nodes that cannot see each other write to one dataset, through every node at once.
class SplitClusterIT {
  private static final List<String> FLAGS = List.of("--threads", "1");

  @TempDir Path folder;

  private final Queue<String> acknowledged = new ConcurrentLinkedQueue<>();
  private final Queue<Integer> tablesCreated = new ConcurrentLinkedQueue<>();

  /// Enough commits to pass a checkpoint.
  @Test
  void onADirectoryEveryAcknowledgedCommitIsThereOnce() throws Exception {
    race(Store.directory(folder), 25);
  }

  @Test
  void onABucketEveryAcknowledgedCommitIsThereOnce(@TempDir Path cache) throws Exception {
    try (SeaweedFs seaweed = new SeaweedFs(folder)) {
      race(seaweed.store("w", cache), 10);
    }
  }

  private void race(Store store, int rounds) throws Exception {
    try (Cluster east = Cluster.start(2, store, FLAGS);
        Cluster west = Cluster.start(2, store, FLAGS);
        ExecutorService pool = Executors.newVirtualThreadPerTaskExecutor()) {
      List<Client> nodes =
          Stream.of(east, west)
              .flatMap(half -> half.servers().stream())
              .map(Server::client)
              .toList();
      east.gateway().query("CREATE SCHEMA d; CREATE TABLE d.ledger (entry STRING)");

      List<Callable<Void>> writers = new ArrayList<>();
      nodes.forEach(node -> writers.add(() -> write(node, rounds)));
      for (Future<Void> writer : pool.invokeAll(writers)) {
        writer.get();
      }

      assertThat(acknowledged).hasSize(nodes.size() * rounds);
      assertThat(tablesCreated)
          .containsExactlyInAnyOrderElementsOf(IntStream.range(0, rounds).boxed().toList());
      for (Client node : nodes) {
        assertThat(node.nodeCount()).isEqualTo(2);
        assertThat(node.query("SELECT entry FROM d.ledger").rows())
            .map(List::getFirst)
            .containsExactlyInAnyOrderElementsOf(acknowledged);
      }
    }
  }

  /// In each round a node adds a row of its own, and tries for a name that only one may get.
  private Void write(Client node, int rounds) throws Exception {
    for (int round = 0; round < rounds; round++) {
      String entry = node.address().getPort() + "/" + round;
      node.query("INSERT INTO d.ledger VALUES ('" + entry + "')");
      acknowledged.add(entry);
      try {
        node.query("CREATE TABLE d.round_" + round + " (x INT64)");
        tablesCreated.add(round);
      } catch (QueryFailure lost) {
        assertThat(lost.reason()).as(lost.getMessage()).isEqualTo("duplicate");
      }
    }
    return null;
  }
}
