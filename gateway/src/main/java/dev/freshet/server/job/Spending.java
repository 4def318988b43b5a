package dev.freshet.server.job;

import dev.freshet.server.mixer.QueryEvent;
import dev.freshet.server.statement.Effect;
import dev.freshet.server.statement.Execution;
import dev.freshet.server.statement.Usage;
import dev.freshet.sql.planning.PlannedQuery;
import java.time.Duration;
import java.util.List;

/// What the statements of one script have cost so far. One thread uses it at a time.
final class Spending {
  private final Usage usage;
  private final long startNanos = System.nanoTime();
  private JobStats.Cost cost = JobStats.Cost.NONE;

  Spending(long maxBytes) {
    this.usage = new Usage(maxBytes);
  }

  Usage usage() {
    return usage;
  }

  JobStats.Cost cost() {
    return cost;
  }

  /// Counts a statement that has ended.
  void add(Execution execution, QueryEvent.Done done) {
    if (execution.effect() instanceof Effect.Dml dml) {
      usage.refer(dml.table());
    }
    PlannedQuery plan = execution.plan();
    if (plan != null) {
      cost = cost.plus(plan, done.stages());
      usage.spend(plan);
    }
  }

  /// These costs, with the rest from the last statement.
  JobStats stats(String statementType, long totalRows, Execution last, QueryEvent.Done done) {
    PlannedQuery plan = last.plan();
    return new JobStats(
        statementType,
        totalRows,
        last.effect(),
        Duration.ofNanos(System.nanoTime() - startNanos),
        cost,
        usage.tables(),
        done.stages(),
        plan == null ? List.of() : plan.stageInputs(),
        plan == null ? List.of() : plan.outlines());
  }
}
