package dev.freshet.sql.analysis;

import dev.freshet.engine.plan.Step;
import dev.freshet.sql.relation.Query;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Origin;
import dev.freshet.storage.table.TableName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/// A CREATE or DROP of a dataset, a table or a view.
public sealed interface BoundDefinition extends BoundStatement {
  /// What CREATE does when the name is taken.
  enum IfExists {
    FAIL,
    SKIP,
    REPLACE
  }

  record CreateDataset(DatasetName name, Metadata metadata, IfExists ifExists)
      implements BoundDefinition {
    @Override
    public String statementType() {
      return "CREATE_SCHEMA";
    }
  }

  /// Makes a table, and fills it from `query`, which has the types of the layout's columns.
  record CreateTable(
      TableName name, Layout layout, Metadata metadata, IfExists ifExists, @Nullable Query query)
      implements BoundDefinition {
    @Override
    public String statementType() {
      return query == null ? "CREATE_TABLE" : "CREATE_TABLE_AS_SELECT";
    }
  }

  /// Makes a table with the rows of `source`. The query of `create` reads them, hidden columns and
  /// all.
  ///
  /// @param origin for a clone or a snapshot
  /// @param asOf the time of FOR SYSTEM_TIME AS OF
  record CopyTable(
      CreateTable create,
      Entity.Table source,
      Step.Write step,
      @Nullable Origin origin,
      @Nullable Instant asOf)
      implements BoundDefinition {
    @Override
    public String statementType() {
      return origin != null && origin.kind() == Origin.Kind.SNAPSHOT
          ? "CREATE_SNAPSHOT_TABLE"
          : "CREATE_TABLE";
    }
  }

  record CreateView(Entity.View view, IfExists ifExists) implements BoundDefinition {
    @Override
    public String statementType() {
      return "CREATE_" + view.kind();
    }
  }

  record DropDataset(DatasetName name, boolean ifExists, boolean cascade)
      implements BoundDefinition {
    @Override
    public String statementType() {
      return "DROP_SCHEMA";
    }
  }

  record Drop(TableName name, Entity.Kind kind, boolean ifExists) implements BoundDefinition {
    @Override
    public String statementType() {
      return "DROP_" + kind;
    }
  }
}
