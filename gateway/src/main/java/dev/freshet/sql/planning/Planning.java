package dev.freshet.sql.planning;

import dev.freshet.engine.plan.Step;
import dev.freshet.sql.planning.estimate.Estimator;
import dev.freshet.sql.planning.join.ChooseHashJoins;
import dev.freshet.sql.planning.join.ReorderJoins;
import dev.freshet.sql.planning.pruning.Pruner;
import dev.freshet.sql.planning.pruning.VisibleRows;
import dev.freshet.sql.planning.rule.PruneColumns;
import dev.freshet.sql.planning.rule.Rewriter;
import dev.freshet.sql.planning.rule.Rule;
import dev.freshet.sql.planning.rule.Rules;
import dev.freshet.sql.planning.stage.Explanation;
import dev.freshet.sql.planning.stage.PlaceExchanges;
import dev.freshet.sql.planning.stage.StageCutter;
import dev.freshet.sql.planning.stage.Stages;
import dev.freshet.sql.planning.subquery.Decorrelator;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Query;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Target;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.type.Longs;
import java.time.Instant;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/// The passes that take one query from its logical plan to stages.
final class Planning {
  /// A filter that one round infers may give the next something to infer from.
  private static final int INFERENCE_ROUNDS = 2;

  private final Query query;
  private final Segments segments;
  private final Target target;
  private final Rule.Observer observer;
  private final Pruner pruner;
  private final Estimator estimator;
  private final Relation joined;

  Planning(Query query, Segments segments, Target target, Rule.Observer observer) {
    this.query = query;
    this.segments = segments;
    this.target = target;
    this.observer = observer;
    this.pruner = new Pruner(segments, target.environment());
    Instant now = Longs.instant(target.environment().startMicros());
    Relation plan = rewrite(new VisibleRows(segments, now).restrict(query.root()));
    this.estimator = new Estimator(segments, pruner, plan);
    plan = pass(ReorderJoins.class, plan, new ReorderJoins(estimator, target)::reorder);
    this.joined =
        pass(
            ChooseHashJoins.class,
            plan,
            new ChooseHashJoins(estimator, query.ids(), target)::rewrite);
  }

  Stages forResult() {
    return cutter(PlaceExchanges::forResult).giving(query.outputs());
  }

  Stages forWriting(Step write) {
    return cutter(PlaceExchanges::forWriting).writing(query.outputs(), write);
  }

  Explanation explain(Stages stages) {
    return new Explanation(stages, estimator, segments, query.ids(), target.environment());
  }

  private Relation rewrite(Relation root) {
    Rewriter simplifier = new Rewriter(Rules.simplifying(target.environment()), observer);
    // Filters go down first, so that a subquery is computed only for the rows that pass them.
    Relation plan = simplify(prune(root), simplifier);
    Relation flat =
        pass(
            Decorrelator.class, plan, it -> Decorrelator.flatten(it, query.outputs(), query.ids()));
    plan = Lists.same(flat, plan) ? plan : simplify(flat, simplifier);
    Rewriter inferrer = new Rewriter(Rules.inferring(), observer);
    for (int round = 0; round < INFERENCE_ROUNDS; round++) {
      Relation inferred = inferrer.rewriteOnce(plan);
      if (Lists.same(inferred, plan)) {
        break;
      }
      plan = simplifier.rewrite(inferred);
    }
    return prune(new Rewriter(Rules.finishing(), observer).rewrite(plan));
  }

  /// Moving a filter can leave a column unneeded, and without it a projection may go.
  private Relation simplify(Relation plan, Rewriter simplifier) {
    return simplifier.rewrite(prune(simplifier.rewrite(plan)));
  }

  private Relation prune(Relation plan) {
    return pass(PruneColumns.class, plan, it -> PruneColumns.keeping(query.outputs(), it));
  }

  private StageCutter cutter(Function<PlaceExchanges, Relation> place) {
    PlaceExchanges placer = new PlaceExchanges(query, joined, estimator, target);
    Relation placed = pass(PlaceExchanges.class, joined, _ -> place.apply(placer));
    return new StageCutter(placed, pruner, estimator, target.environment(), target.shards());
  }

  private Relation pass(Class<?> name, Relation plan, UnaryOperator<Relation> pass) {
    Relation result = pass.apply(plan);
    observer.rewrote(name, plan, result);
    return result;
  }
}
