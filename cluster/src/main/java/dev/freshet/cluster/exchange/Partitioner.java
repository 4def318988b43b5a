package dev.freshet.cluster.exchange;

import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.Hashes;
import dev.freshet.storage.vector.Scratch;
import dev.freshet.storage.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/// Deals a batch's rows out to receivers by the hash of their keys.
final class Partitioner {
  /// Takes the rows that belong to one receiver.
  interface Sink {
    void accept(int receiver, int[] rows, int count);
  }

  private final List<Integer> keys;
  private final Scratch scratch = new Scratch();

  /// Node `n`'s receivers are those from `firstOfNode[n]` up to `firstOfNode[n + 1]`.
  private final int[] firstOfNode;

  /// The receivers of each node must be next to each other.
  Partitioner(List<Integer> keys, List<Endpoint> receivers) {
    this.keys = keys;
    this.firstOfNode =
        IntStream.rangeClosed(0, receivers.size())
            .filter(
                i ->
                    i == 0
                        || i == receivers.size()
                        || !receivers.get(i).node().equals(receivers.get(i - 1).node()))
            .toArray();
  }

  void deal(Batch batch, Sink sink) {
    scratch.reset();
    int size = batch.size();
    int receivers = firstOfNode[firstOfNode.length - 1];
    long[] hashes = Hashes.of(Vector.flatten(batch.columns(keys), scratch), size, scratch);
    int[][] rows = new int[receivers][];
    Arrays.setAll(rows, _ -> scratch.ints(size));
    int[] counts = new int[receivers];
    for (int row = 0; row < size; row++) {
      int receiver = receiverOf(hashes[row]);
      rows[receiver][counts[receiver]++] = row;
    }
    for (int receiver = 0; receiver < receivers; receiver++) {
      if (counts[receiver] > 0) {
        sink.accept(receiver, rows[receiver], counts[receiver]);
      }
    }
  }

  /// The node does not depend on how many lanes it has, so a join's two sides agree on it.
  private int receiverOf(long hash) {
    int node = (int) (((hash & 0xFFFF) * (firstOfNode.length - 1)) >>> 16);
    int lanes = firstOfNode[node + 1] - firstOfNode[node];
    return firstOfNode[node] + (int) ((((hash >>> 16) & 0xFFFF) * lanes) >>> 16);
  }
}
