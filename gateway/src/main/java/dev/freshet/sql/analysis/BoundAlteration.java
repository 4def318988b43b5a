package dev.freshet.sql.analysis;

import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Metadata;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// A change to a dataset, a table or a view that exists.
public sealed interface BoundAlteration extends BoundStatement {
  /// An ALTER ... IF EXISTS of something that does not.
  record Skip(String statementType, DatasetName dataset, @Nullable String table)
      implements BoundAlteration {}

  record AlterDataset(DatasetName name, UnaryOperator<Metadata> change) implements BoundAlteration {
    @Override
    public String statementType() {
      return "ALTER_SCHEMA";
    }
  }

  /// Gives a table or a view the name, metadata and layout of `after`, if it is still as `before`.
  record Alter(Entity before, Entity after) implements BoundAlteration {
    @Override
    public String statementType() {
      return before instanceof Entity.View ? "ALTER_" + before.kind() : "ALTER_TABLE";
    }
  }

  record Optimize(Entity.Table table) implements BoundAlteration {
    @Override
    public String statementType() {
      return "OPTIMIZE_TABLE";
    }
  }
}
