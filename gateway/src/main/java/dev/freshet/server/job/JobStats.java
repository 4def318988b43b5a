package dev.freshet.server.job;

import dev.freshet.server.mixer.StageStats;
import dev.freshet.server.statement.Effect;
import dev.freshet.sql.planning.PlannedQuery;
import dev.freshet.sql.planning.stage.StageOutline;
import dev.freshet.storage.table.TableName;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What a script did. The costs are sums over its statements; the rest describes the last one.
///
/// @param statementType BigQuery's name for the kind of statement, or SCRIPT for several
/// @param effect for DML and DDL
/// @param stageInputs for each stage, the ids of those that feed it
public record JobStats(
    String statementType,
    long totalRows,
    @Nullable Effect effect,
    Duration elapsed,
    Cost cost,
    List<TableName> referencedTables,
    List<StageStats> stages,
    List<List<Integer>> stageInputs,
    List<StageOutline> outlines) {

  /// For DML.
  public @Nullable Long affectedRows() {
    return effect instanceof Effect.Dml dml ? dml.affectedRows() : null;
  }

  /// What was read and moved.
  ///
  /// @param bytesProcessed BigQuery's logical size of the columns and partitions needed
  /// @param slotMs the time that threads spent on it, without waiting
  public record Cost(
      long bytesProcessed,
      long bytesRead,
      long rowsScanned,
      long partitionsScanned,
      long partitionsTotal,
      long shuffleBytes,
      long spillBytes,
      double slotMs) {
    static final Cost NONE = new Cost(0, 0, 0, 0, 0, 0, 0, 0);

    Cost plus(PlannedQuery plan, List<StageStats> stages) {
      return new Cost(
          bytesProcessed + plan.bytesProcessed(),
          bytesRead + stages.stream().mapToLong(StageStats::bytesRead).sum(),
          rowsScanned + stages.stream().mapToLong(StageStats::rowsScanned).sum(),
          partitionsScanned + plan.partitionsScanned(),
          partitionsTotal + plan.partitionsTotal(),
          shuffleBytes + stages.stream().mapToLong(StageStats::shuffleBytes).sum(),
          spillBytes + stages.stream().mapToLong(StageStats::spillBytes).sum(),
          slotMs
              + stages.stream().mapToDouble(s -> s.readMs() + s.computeMs() + s.writeMs()).sum());
    }
  }
}
