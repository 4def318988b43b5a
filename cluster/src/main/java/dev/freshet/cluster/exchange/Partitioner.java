package dev.freshet.cluster.exchange;

import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.DoubleVector;
import dev.freshet.storage.vector.Hashes;
import dev.freshet.storage.vector.Scratch;
import dev.freshet.storage.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/// Deals a batch's rows out to receivers.
final class Partitioner {
  /// Takes the rows that belong to one receiver.
  interface Sink {
    void accept(int receiver, int[] rows, int count);
  }

  private final Routing.ByRow routing;
  private final int receivers;
  private final Scratch scratch = new Scratch();

  /// Node `n`'s receivers are those from `firstOfNode[n]` up to `firstOfNode[n + 1]`.
  private final int[] firstOfNode;

  /// The ends of each node must be next to each other.
  Partitioner(Routing.ByRow routing, List<Endpoint> ends) {
    this.routing = routing;
    this.receivers = ends.size();
    this.firstOfNode =
        IntStream.rangeClosed(0, receivers)
            .filter(
                i -> i == 0 || i == receivers || !ends.get(i).node().equals(ends.get(i - 1).node()))
            .toArray();
  }

  void deal(Batch batch, Sink sink) {
    scratch.reset();
    int size = batch.size();
    int[] targets =
        switch (routing) {
          case Routing.Hash(List<Integer> keys) -> byHash(batch.columns(keys), size);
          case Routing.Range(int column) -> byRange(batch.column(column), size);
        };
    int[][] rows = new int[receivers][];
    Arrays.setAll(rows, _ -> scratch.ints(size));
    int[] counts = new int[receivers];
    for (int row = 0; row < size; row++) {
      rows[targets[row]][counts[targets[row]]++] = row;
    }
    for (int receiver = 0; receiver < receivers; receiver++) {
      if (counts[receiver] > 0) {
        sink.accept(receiver, rows[receiver], counts[receiver]);
      }
    }
  }

  /// The node does not depend on how many lanes it has, so a join's two sides agree on it.
  private int[] byHash(List<Vector> keys, int size) {
    long[] hashes = Hashes.of(Vector.flatten(keys, scratch), size, scratch);
    int[] targets = scratch.ints(size);
    for (int row = 0; row < size; row++) {
      int node = (int) (((hashes[row] & 0xFFFF) * (firstOfNode.length - 1)) >>> 16);
      int lanes = firstOfNode[node + 1] - firstOfNode[node];
      targets[row] = firstOfNode[node] + (int) ((((hashes[row] >>> 16) & 0xFFFF) * lanes) >>> 16);
    }
    return targets;
  }

  private int[] byRange(Vector column, int size) {
    double[] shares = ((DoubleVector) column.flatten(scratch)).values();
    int[] targets = scratch.ints(size);
    for (int row = 0; row < size; row++) {
      targets[row] = Math.min((int) (shares[row] * receivers), receivers - 1);
    }
    return targets;
  }
}
