package dev.freshet.server.statement;

import dev.freshet.server.mixer.QueryEvent;
import dev.freshet.server.mixer.StageStats;
import dev.freshet.sql.planning.ExplainedQuery;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.Batch;
import io.reactivex.rxjava3.core.Flowable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/// The result of EXPLAIN: a row for each line of each stage, and under it what the stage did.
final class PlanReport {
  static final List<Field> FIELDS = List.of(Field.of("plan", ScalarType.STRING));

  private PlanReport() {}

  /// The report's events. `ran` is empty if the query was only planned.
  static Flowable<QueryEvent> of(ExplainedQuery query, List<StageStats> ran) {
    List<String> lines = new ArrayList<>();
    for (int stage = 0; stage < query.stages().size(); stage++) {
      lines.addAll(query.stages().get(stage));
      if (!ran.isEmpty()) {
        lines.addAll(figures(ran.get(stage)));
      }
    }
    Batch rows = Batch.of(List.of(ScalarType.STRING), lines.stream().map(List::of).toList());
    return Flowable.just(new QueryEvent.Rows(rows), new QueryEvent.Done(ran));
  }

  private static List<String> figures(StageStats stage) {
    return String.format(
            Locale.ROOT,
            """
              = rows: %,d scanned, %,d in, %,d out
              = bytes: %,d read, %,d shuffled, %,d spilled
              = ms: %,.1f wait, %,.1f read, %,.1f compute, %,.1f write
              = ms a shard: %,.1f slowest, %,.1f average
            """,
            stage.rowsScanned(),
            stage.rowsIn(),
            stage.rowsOut(),
            stage.bytesRead(),
            stage.shuffleBytes(),
            stage.spillBytes(),
            stage.waitMs(),
            stage.readMs(),
            stage.computeMs(),
            stage.writeMs(),
            stage.slowestShardMs(),
            stage.averageShardMs())
        .lines()
        .toList();
  }
}
