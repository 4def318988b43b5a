package dev.freshet.engine.plan;

import java.util.List;

/// A pipeline: rows leave the source, pass each step, and go to every exchange in `outputs`.
///
/// It runs as one or more lanes, each a copy of the steps that sees some of the source's rows. A
/// lane starts once the build sides that its joins and its scan's join filters read are whole.
public record Stage(
    int id, Placement placement, Source source, List<Step> steps, List<Integer> outputs) {
  public Stage {
    steps = List.copyOf(steps);
    outputs = List.copyOf(outputs);
  }

  public boolean receives(int exchange) {
    return source instanceof Source.Receive receive && receive.exchange() == exchange;
  }

  public List<Step.Join> joins() {
    return steps.stream().filter(Step.Join.class::isInstance).map(Step.Join.class::cast).toList();
  }

  /// Where a stage's lanes are.
  public enum Placement {
    /// On every shard, a lane for each thread, or just one if the query is brief.
    EVERY_SHARD,
    /// One lane, on one shard.
    ONE_SHARD,
    /// A level of intermediate mixers, each one lane that merges the aggregate state of
    /// [Settings#fanIn] shards, or of as many mixers of the level before.
    RELAY,
    /// One lane, in the gateway, whose rows are the result. It reads an exchange or values, and has
    /// no join. If its first step is a final aggregate, the query has partial results.
    MIXER;

    public boolean mixes() {
      return this == RELAY || this == MIXER;
    }
  }
}
