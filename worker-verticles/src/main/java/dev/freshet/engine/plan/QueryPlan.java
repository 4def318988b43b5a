package dev.freshet.engine.plan;

import dev.freshet.engine.function.Environment;
import java.util.List;

/// A whole query, as every node that takes part is given it. The last stage is the mixer's.
///
/// Stages and exchanges are listed by id, from zero, and a stage comes after those that feed it.
public record QueryPlan(
    List<Stage> stages, List<Exchange> exchanges, Environment environment, Settings settings) {
  public QueryPlan {
    stages = List.copyOf(stages);
    exchanges = List.copyOf(exchanges);
  }

  public QueryPlan(List<Stage> stages, List<Exchange> exchanges, Environment environment) {
    this(stages, exchanges, environment, Settings.DEFAULT);
  }

  public Stage mixerStage() {
    return stages.getLast();
  }
}
