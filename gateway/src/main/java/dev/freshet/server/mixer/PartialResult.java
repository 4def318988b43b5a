package dev.freshet.server.mixer;

import dev.freshet.engine.operator.LaneContext;
import dev.freshet.engine.operator.Pipeline;
import dev.freshet.engine.plan.Step;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.BatchBuilder;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/// The answer over the splits merged so far: the rest of the plan, run on the aggregate's state.
record PartialResult(Batch rows, boolean truncated) {
  private static final int MAX_ROWS = 1000;

  /// Gives nothing if the state has spilled, or if the plan fails on it, say by dividing by a sum
  /// that is still zero: that is no reason to fail the query.
  static Optional<PartialResult> compute(Pipeline merging, List<Step> steps, LaneContext context) {
    List<Step> rest = new ArrayList<>(steps.subList(1, steps.size()));
    rest.add(new Step.Limit(0, MAX_ROWS + 1));
    try (Pipeline pipeline = new Pipeline(rest, context)) {
      return merging
          .resultsSoFar()
          .map(results -> drain(results, pipeline))
          .map(
              rows ->
                  new PartialResult(
                      rows.slice(0, Math.min(rows.size(), MAX_ROWS), Allocator.HEAP),
                      rows.size() > MAX_ROWS));
    } catch (FreshetException _) {
      return Optional.empty();
    }
  }

  private static Batch drain(Iterator<Batch> input, Pipeline pipeline) {
    BatchBuilder rows = null;
    while (!pipeline.isDone()) {
      if (!pipeline.needsInput()) {
        Batch output = pipeline.advance();
        if (output != null) {
          rows = rows == null ? new BatchBuilder(output.types()) : rows;
          rows.appendAll(output);
        }
      } else if (input.hasNext()) {
        pipeline.accept(input.next());
      } else {
        pipeline.finish();
      }
    }
    return rows == null ? Batch.EMPTY : rows.build();
  }
}
