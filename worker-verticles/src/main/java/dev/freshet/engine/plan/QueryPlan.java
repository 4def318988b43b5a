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

  public Stage mixerStage() {
    return stages.getLast();
  }

  /// Whether the mixer merges aggregate state, and so has an answer at any time.
  public boolean mergesInMixer() {
    List<Step> steps = mixerStage().steps();
    return !steps.isEmpty()
        && steps.getFirst() instanceof Step.Aggregate first
        && first.phase() == Step.Phase.FINAL;
  }

  public boolean writes() {
    return stages.stream()
        .flatMap(stage -> stage.steps().stream())
        .anyMatch(step -> step instanceof Step.Write || step instanceof Step.Export);
  }

  /// The stage that reads an exchange, as its source or as a build side.
  public Stage readerOf(int exchange) {
    return stages.stream()
        .filter(
            stage ->
                stage.receives(exchange)
                    || stage.joins().stream().anyMatch(join -> join.build() == exchange))
        .findFirst()
        .orElseThrow();
  }

  public List<Stage> writersOf(int exchange) {
    return stages.stream().filter(stage -> stage.outputs().contains(exchange)).toList();
  }
}
