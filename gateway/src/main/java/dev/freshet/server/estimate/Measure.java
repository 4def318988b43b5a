package dev.freshet.server.estimate;

import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.function.aggregate.Totals;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Source;
import dev.freshet.engine.plan.Stage;
import dev.freshet.engine.plan.Step;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/// An aggregate that can be projected.
///
/// @param column its position among the aggregate's keys and measures
/// @param addend what each row adds to its total
record Measure(int column, Aggregation call, Trace addend) {
  boolean isAverage() {
    return call.function().equals("avg");
  }

  boolean isCount() {
    return isCount(call);
  }

  private static boolean isCount(Aggregation call) {
    return call.function().startsWith("count");
  }

  /// The measures of a stage that scans a table and ends in a partial aggregate.
  static List<Measure> of(Stage stage, Source.Scan scan, SplitStatistics statistics) {
    List<Trace> scanned = scan.columns().stream().map(each -> Trace.of(each, statistics)).toList();
    List<Trace> tests = new ArrayList<>(traces(scan.filters(), scanned));
    List<Trace> row = pick(scan.outputs(), scanned);
    for (Step step : stage.steps().subList(0, stage.steps().size() - 1)) {
      switch (step) {
        case Step.Filter filter -> tests.add(Trace.of(filter.condition(), row));
        case Step.Project project -> row = traces(project.expressions(), row);
        case Step.Join join -> row = joined(join, row, tests);
        case Step.Unnest unnest -> row = Collections.nCopies(unnest.outputs().size(), Trace.LOST);
        default -> throw new IllegalArgumentException("Not a step of single rows: " + step);
      }
    }
    return ofAggregate((Step.Aggregate) stage.steps().getLast(), row, tests);
  }

  private static List<Trace> joined(Step.Join join, List<Trace> probe, List<Trace> tests) {
    List<Trace> pair = new ArrayList<>(probe);
    pair.addAll(Collections.nCopies(join.buildTypes().size(), Trace.LOST));
    tests.add(Trace.of(join.residual(), pair));
    join.keys().forEach(key -> tests.add(probe.get(key.probe())));
    List<Trace> outputs = new ArrayList<>(pick(join.outputs(), pair));
    outputs.add(Trace.LOST); // The mark, if there is one.
    return outputs;
  }

  private static List<Measure> ofAggregate(
      Step.Aggregate aggregate, List<Trace> row, List<Trace> tests) {
    List<Measure> measures = new ArrayList<>();
    for (int i = 0; i < aggregate.measures().size(); i++) {
      Aggregation call = aggregate.measures().get(i).aggregation();
      List<Trace> inputs = pick(aggregate.measures().get(i).inputs(), row);
      if (Totals.areKeptBy(call)) {
        Trace addend =
            isCount(call)
                ? Trace.constant(1).where(call.function().equals("countif") ? inputs : List.of())
                : inputs.getFirst();
        measures.add(new Measure(aggregate.keys().size() + i, call, addend.where(tests)));
      }
    }
    return measures;
  }

  private static List<Trace> traces(List<Expr> expressions, List<Trace> inputs) {
    return expressions.stream().map(each -> Trace.of(each, inputs)).toList();
  }

  private static List<Trace> pick(List<Integer> positions, List<Trace> row) {
    return positions.stream().map(row::get).toList();
  }
}
