package dev.freshet.server.mixer;

import dev.freshet.engine.operator.LaneContext;
import dev.freshet.engine.operator.Pipeline;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Step;
import dev.freshet.server.estimate.Estimate;
import dev.freshet.server.estimate.Projection;
import dev.freshet.sql.relation.Lists;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.BatchBuilder;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// The answer over the splits merged so far: the rest of the plan, run on the aggregate's state.
///
/// @param truncated whether `rows` are only the first of them
/// @param estimates in the shape of `rows`, or empty if the query has none
public record PartialResult(
    Batch rows, boolean truncated, List<List<@Nullable Estimate>> estimates) {
  private static final int MAX_ROWS = 1000;

  /// Gives nothing if the state has spilled, or if the plan fails on it, say by dividing by a sum
  /// that is still zero: that is no reason to fail the query.
  static Optional<PartialResult> compute(
      Pipeline merging, List<Step> steps, LaneContext context, @Nullable Projection projection) {
    List<Step> rest = steps.subList(1, steps.size());
    rest =
        Lists.concat(
            projection == null ? rest : carryingGroupNumbers(steps),
            List.of(new Step.Limit(0, MAX_ROWS + 1)));
    try (Pipeline pipeline = new Pipeline(rest, context)) {
      return merging
          .resultsSoFar()
          .map(
              results ->
                  drain(
                      results,
                      projection == null ? batch -> batch : projection::numbered,
                      pipeline))
          .map(rows -> of(rows, projection).head(MAX_ROWS));
    } catch (FreshetException _) {
      return Optional.empty();
    }
  }

  /// The steps after the aggregate, each passing on one more column at the end.
  private static List<Step> carryingGroupNumbers(List<Step> steps) {
    Step.Aggregate merge = (Step.Aggregate) steps.getFirst();
    int width = merge.keys().size() + merge.measures().size();
    List<Step> rest = new ArrayList<>();
    for (Step step : steps.subList(1, steps.size())) {
      if (step instanceof Step.Project(List<Expr> expressions)) {
        rest.add(
            new Step.Project(
                Lists.concat(expressions, List.of(new Expr.Column(width, ScalarType.INT64)))));
        width = expressions.size();
      } else {
        rest.add(step);
      }
    }
    return rest;
  }

  private static PartialResult of(Batch rows, @Nullable Projection projection) {
    if (projection == null || rows.size() == 0) {
      return new PartialResult(rows, false, List.of());
    }
    int width = rows.columns().size() - 1;
    return new PartialResult(
        new Batch(rows.size(), rows.columns().subList(0, width)),
        false,
        projection.estimates(rows.column(width)));
  }

  /// The same, cut to at most `count` rows.
  public PartialResult head(int count) {
    return rows.size() <= count
        ? this
        : new PartialResult(
            rows.slice(0, count, Allocator.HEAP),
            true,
            estimates.subList(0, Math.min(count, estimates.size())));
  }

  private static Batch drain(
      Iterator<Batch> input, UnaryOperator<Batch> prepare, Pipeline pipeline) {
    BatchBuilder rows = null;
    while (!pipeline.isDone()) {
      if (!pipeline.needsInput()) {
        Batch output = pipeline.advance();
        if (output != null) {
          rows = rows == null ? new BatchBuilder(output.types()) : rows;
          rows.appendAll(output);
        }
      } else if (input.hasNext()) {
        pipeline.accept(prepare.apply(input.next()));
      } else {
        pipeline.finish();
      }
    }
    return rows == null ? Batch.EMPTY : rows.build();
  }
}
