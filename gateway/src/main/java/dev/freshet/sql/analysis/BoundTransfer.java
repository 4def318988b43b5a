package dev.freshet.sql.analysis;

import dev.freshet.sql.relation.Query;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.TableName;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A LOAD DATA or an EXPORT DATA. Its options for files are by name in lower case, with their
/// values boxed; none is NULL.
public sealed interface BoundTransfer extends BoundStatement {
  /// `columns` is empty if the files or the table are to say.
  record Load(
      TableName table,
      boolean overwrite,
      List<Field> columns,
      @Nullable String partitionBy,
      List<String> clusterBy,
      Metadata metadata,
      Map<String, Object> options)
      implements BoundTransfer {
    @Override
    public String statementType() {
      return "LOAD_DATA";
    }
  }

  record Export(Query query, Map<String, Object> options) implements BoundTransfer {
    @Override
    public String statementType() {
      return "EXPORT_DATA";
    }
  }
}
