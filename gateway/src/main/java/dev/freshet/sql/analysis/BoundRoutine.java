package dev.freshet.sql.analysis;

import dev.freshet.storage.table.Routine;
import dev.freshet.storage.table.TableName;

/// A CREATE or DROP of a routine. A temporary one is its session's, whatever dataset its name has.
public sealed interface BoundRoutine extends BoundStatement {
  boolean temporary();

  record Create(Routine routine, boolean temporary, BoundDefinition.IfExists ifExists)
      implements BoundRoutine {
    @Override
    public String statementType() {
      return "CREATE_" + routine.kind().keywords().replace(' ', '_');
    }
  }

  record Drop(TableName name, Routine.Kind kind, boolean temporary, boolean ifExists)
      implements BoundRoutine {
    @Override
    public String statementType() {
      return "DROP_" + kind.keywords().replace(' ', '_');
    }
  }
}
