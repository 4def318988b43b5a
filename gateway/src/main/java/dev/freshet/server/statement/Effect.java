package dev.freshet.server.statement;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.TableName;
import org.jspecify.annotations.Nullable;

/// What a statement changed.
public sealed interface Effect {
  /// BigQuery's `dmlStats`.
  record Dml(TableName table, long inserted, long updated, long deleted) implements Effect {
    public long affectedRows() {
      return inserted + updated + deleted;
    }
  }

  /// A LOAD DATA, with the `statistics.load` of a load job.
  record Load(JsonNode statistics) implements Effect {}

  /// BigQuery's `exportDataStatistics`.
  record Export(long files, long rows) implements Effect {}

  /// A change of definition.
  ///
  /// @param table the table or view, unless the statement is about the dataset itself
  record Ddl(Operation operation, DatasetName dataset, @Nullable String table) implements Effect {
    Ddl(Operation operation, TableName table) {
      this(operation, table.dataset(), table.table());
    }
  }

  /// The same for a stored function or procedure.
  record RoutineDdl(Operation operation, TableName routine) implements Effect {}

  /// BigQuery's `ddlOperationPerformed`.
  enum Operation {
    CREATE,
    REPLACE,
    ALTER,
    DROP,
    SKIP
  }
}
