package dev.freshet.engine.operator;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.plan.Step;
import dev.freshet.storage.vector.Batch;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// A lane's operators in a row. It moves one batch one hop at a time, always the one furthest
/// along, so that its caller can pause anywhere and a batch on loan is used up before the next.
public final class Pipeline implements AutoCloseable {
  /// Stands in for an operator that has ended, so that what that one kept can be collected.
  private static final Operator ENDED = new MapOperator((batch, _) -> batch);

  private final List<Operator> operators = new ArrayList<>();
  private final boolean defersRows;

  /// The last operator that may have output, or -1 if none has.
  private int active = -1;

  /// The last operator told to finish, or -1.
  private int finishing = -1;

  public Pipeline(List<Step> steps, LaneContext context) {
    steps.forEach(step -> operators.add(operatorFor(step, context)));
    if (operators.isEmpty()) {
      operators.add(new MapOperator((batch, _) -> batch));
    }
    defersRows = operators.stream().anyMatch(SpilledJoinOperator.class::isInstance);
  }

  private static Operator operatorFor(Step step, LaneContext context) {
    return switch (step) {
      case Step.Filter filter -> MapOperator.filter(filter, context.environment());
      case Step.Project project -> MapOperator.project(project, context.environment());
      case Step.Join join ->
          switch (requireNonNull(context.builds().get(join.build()))) {
            case ResidentBuild build -> new JoinOperator(join, build, context.environment());
            case SpilledBuild build -> new SpilledJoinOperator(join, build, context);
          };
      case Step.Aggregate aggregate when aggregate.phase().writesState() ->
          new PartialAggregateOperator(aggregate, context);
      case Step.Aggregate aggregate -> new AggregateOperator(aggregate, context);
      case Step.Sort sort -> new SortOperator(sort, context);
      case Step.Window window -> new WindowOperator(window, context);
      case Step.Limit limit -> new LimitOperator(limit);
      case Step.Unnest unnest -> new UnnestOperator(unnest, context.environment());
      case Step.Export export -> new ExportOperator(export, context);
      case Step.Write write ->
          write.removes() == Step.Removes.NOTHING
              ? new WriteOperator(write, context)
              : new EditOperator(write, context);
    };
  }

  /// Whether it waits for [#accept], [#flush] or [#finish]. Otherwise it waits for [#advance].
  public boolean needsInput() {
    return active < 0;
  }

  /// Whether it must not [#advance] before another lane wakes this one.
  public boolean isWaiting() {
    return active >= 0 && !isDone() && operators.get(active).isWaiting();
  }

  /// Whether input is put aside for a join on disk. Its results then come only after all input, and
  /// from any of the node's lanes, so that [#flush] accounts for no split.
  public boolean defersRows() {
    return defersRows;
  }

  public boolean isDone() {
    return finishing == operators.size();
  }

  public void accept(Batch batch) {
    if (batch.size() > 0) {
      operators.getFirst().accept(batch);
      active = 0;
    }
  }

  /// Has the last step give what it holds back.
  public void flush() {
    active = operators.size() - 1;
    operators.get(active).flush();
  }

  public void finish() {
    finish(0);
  }

  private void finish(int index) {
    closeBefore(index);
    finishing = index;
    active = index;
    if (index < operators.size()) {
      operators.get(index).finish();
    }
  }

  /// Does one hop, and returns the batch if it left the last step. It is on loan, and has rows.
  public @Nullable Batch advance() {
    Operator operator = operators.get(active);
    Batch output = operator.poll();
    if (output == null) {
      if (active == finishing || operator.isSatisfied()) {
        finish(active + 1);
      } else {
        active--;
      }
    } else if (output.size() > 0) {
      if (active == operators.size() - 1) {
        return output;
      }
      operators.get(++active).accept(output);
    }
    return null;
  }

  /// What the first step, an aggregate, would give if its input ended now; nothing once it has
  /// spilled. The batches are on loan, and the pipeline must not move while they are read.
  public Optional<Iterator<Batch>> resultsSoFar() {
    return ((AggregateOperator) operators.getFirst()).resultsSoFar();
  }

  private void closeBefore(int index) {
    for (int i = 0; i < index; i++) {
      operators.set(i, ENDED).close();
    }
  }

  @Override
  public void close() {
    closeBefore(operators.size());
  }
}
