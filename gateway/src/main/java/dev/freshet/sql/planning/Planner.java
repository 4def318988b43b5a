package dev.freshet.sql.planning;

import dev.freshet.engine.function.Environment;
import dev.freshet.engine.plan.QueryPlan;
import dev.freshet.engine.plan.Split;
import dev.freshet.engine.plan.Step;
import dev.freshet.sql.planning.pruning.ScanBill;
import dev.freshet.sql.planning.rule.Rule;
import dev.freshet.sql.planning.stage.CutStage;
import dev.freshet.sql.planning.stage.Stages;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Query;
import dev.freshet.storage.segment.Segments;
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

  /// A plan that gives a query's rows, on this many shards.
  public PlannedQuery plan(Query query, Environment environment, int shards) {
    return planned(start(query, environment, shards).forResult(), environment);
  }

  /// A plan that writes `rows` to new segments of a dataset, and gives a row for each of those.
  public PlannedQuery planWrite(
      Query rows, DatasetName dataset, Layout layout, Environment environment, int shards) {
    Step.Write write = new Step.Write(dataset, layout);
    return planned(start(rows, environment, shards).forWriting(write), environment);
  }

  /// The stages of [#plan], as lines of text.
  public String explain(Query query, Environment environment, int shards) {
    return start(query, environment, shards).explain();
  }

  private Planning start(Query query, Environment environment, int shards) {
    return new Planning(query, segments, environment, shards, observer);
  }

  private PlannedQuery planned(Stages cut, Environment environment) {
    ScanBill bill = new ScanBill(segments);
    Map<Integer, List<Split>> splits = new HashMap<>();
    for (CutStage stage : cut.stages()) {
      stage
          .scan()
          .ifPresent(
              scan -> {
                bill.add(scan, stage.splits());
                splits.put(stage.stage().id(), Lists.map(stage.splits(), Split.OfSegment::new));
              });
    }
    QueryPlan plan =
        new QueryPlan(Lists.map(cut.stages(), CutStage::stage), cut.exchanges(), environment);
    return new PlannedQuery(
        plan, splits, bill.bytesProcessed(), bill.partitionsScanned(), bill.partitionsTotal());
  }
}
