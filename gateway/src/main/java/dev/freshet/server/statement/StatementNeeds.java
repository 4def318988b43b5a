package dev.freshet.server.statement;

import static dev.freshet.server.access.AccessRole.ADMIN;
import static dev.freshet.server.access.AccessRole.WRITER;

import dev.freshet.server.access.Permissions;
import dev.freshet.sql.analysis.BoundAlteration;
import dev.freshet.sql.analysis.BoundDefinition;
import dev.freshet.sql.analysis.BoundManipulation;
import dev.freshet.sql.analysis.BoundRoutine;
import dev.freshet.sql.analysis.BoundStatement;
import dev.freshet.sql.analysis.BoundTransfer;

/// Checks what a statement would change. What it reads has passed the [GuardedCatalog].
final class StatementNeeds {
  private StatementNeeds() {}

  /// The switch has no default, so a new statement does not compile until it is decided here.
  static void check(BoundStatement statement, Permissions may) {
    switch (statement) {
      case BoundStatement.Select _, BoundStatement.ExplainAnalyze _ -> {}
      case BoundStatement.Explain explain -> check(explain.statement(), may);
      case BoundManipulation change -> may.require(WRITER, change.table().name());
      case BoundDefinition.CreateDataset create -> may.requireMayTryToCreate(create.name());
      case BoundDefinition.DropDataset drop -> may.require(ADMIN, drop.name());
      case BoundDefinition.CreateTable create -> may.require(WRITER, create.name());
      case BoundDefinition.CopyTable copy -> may.require(WRITER, copy.create().name());
      case BoundDefinition.CreateView create -> may.require(WRITER, create.view().name().dataset());
      case BoundDefinition.Drop drop -> may.require(WRITER, drop.name());
      case BoundAlteration.AlterDataset alter -> may.require(ADMIN, alter.name());
      case BoundAlteration.Optimize optimize -> may.require(WRITER, optimize.table().name());
      case BoundAlteration.Alter alter -> {
        may.require(WRITER, alter.before().name());
        may.require(WRITER, alter.after().name());
      }
      case BoundAlteration.Skip skip when skip.table() != null ->
          may.require(WRITER, skip.dataset().table(skip.table()));
      case BoundAlteration.Skip skip -> may.require(ADMIN, skip.dataset());
      case BoundRoutine routine when routine.temporary() -> {}
      case BoundRoutine.Create create -> may.require(WRITER, create.routine().name().dataset());
      case BoundRoutine.Drop drop -> may.require(WRITER, drop.name().dataset());
      case BoundTransfer.Export _ -> may.requireLocations();
      case BoundTransfer.Load load -> {
        may.require(WRITER, load.table());
        may.requireLocations();
      }
    }
  }
}
