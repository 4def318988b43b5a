package dev.freshet.sql.planning;

import dev.freshet.engine.function.Environment;
import dev.freshet.engine.plan.QueryPlan;
import dev.freshet.engine.plan.Split;
import dev.freshet.engine.plan.Step;
import dev.freshet.sql.planning.pruning.Pruner;
import dev.freshet.sql.planning.pruning.ScanBill;
import dev.freshet.sql.planning.rule.Rule;
import dev.freshet.sql.planning.stage.CutStage;
import dev.freshet.sql.planning.stage.Stages;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Query;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Target;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Layout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Plans queries. It reads segments' statistics, so it may block; any thread may call it.
public final class Planner {
  private final Segments segments;
  private final Rule.Observer observer;

  public Planner(Segments segments) {
    this(segments, Rule.Observer.NONE);
  }

  /// A planner that shows each rewrite to `observer`.
  public Planner(Segments segments, Rule.Observer observer) {
    this.segments = segments;
    this.observer = observer;
  }

  /// A plan that gives a query's rows.
  public PlannedQuery plan(Query query, Target target) {
    Planning planning = start(query, target);
    return planned(planning, planning.forResult(), target);
  }

  /// A plan that writes `rows` to new segments of a dataset, and gives a row for each of those.
  public PlannedQuery planWrite(Query rows, DatasetName dataset, Layout layout, Target target) {
    return planWrite(rows, new Step.Write(dataset, layout), target);
  }

  /// The same for any write.
  public PlannedQuery planWrite(Query rows, Step write, Target target) {
    Planning planning = start(rows, target);
    return planned(planning, planning.forWriting(write), target);
  }

  /// Whether `file`, were it the table's, might have a row for this filter over a scan.
  public boolean mayMatch(Relation.Filter filter, DataFile file, Environment environment) {
    Relation.Scan scan = (Relation.Scan) filter.input();
    var alone =
        new Relation.Scan(
            scan.table().withFiles(List.of(file), Map.of()), scan.columns(), scan.stored(), 1);
    return !new Pruner(segments, environment).splits(alone, filter.condition()).isEmpty();
  }

  /// A [#plan], with its stages as text.
  public ExplainedQuery explain(Query query, Target target) {
    Planning planning = start(query, target);
    Stages stages = planning.forResult();
    return new ExplainedQuery(planned(planning, stages, target), planning.explain(stages).lines());
  }

  private Planning start(Query query, Target target) {
    return new Planning(query, segments, target, observer);
  }

  private PlannedQuery planned(Planning planning, Stages cut, Target target) {
    ScanBill bill = new ScanBill(segments);
    Map<Integer, List<Split>> splits = new HashMap<>();
    for (CutStage stage : cut.stages()) {
      stage
          .scan()
          .ifPresent(
              scan -> {
                bill.add(scan, stage.splits());
                splits.put(
                    stage.stage().id(),
                    Lists.map(
                        SplitOrder.of(stage.stage(), stage.splits(), segments),
                        Split.OfSegment::new));
              });
    }
    QueryPlan plan =
        new QueryPlan(
            Lists.map(cut.stages(), CutStage::stage),
            cut.exchanges(),
            target.environment(),
            target.settings());
    return new PlannedQuery(
        plan,
        splits,
        bill.bytesProcessed(),
        bill.partitionsScanned(),
        bill.partitionsTotal(),
        planning.explain(cut).outlines());
  }
}
