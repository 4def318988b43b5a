package dev.freshet.shard;

import dev.freshet.storage.vector.Batch;
import java.util.List;

/// What a lane made of some whole splits: aggregate state, in which a group may come more than
/// once.
public record Delta(List<Integer> splits, List<Batch> states) {
  public long retainedBytes() {
    return states.stream().mapToLong(Batch::retainedBytes).sum();
  }
}
