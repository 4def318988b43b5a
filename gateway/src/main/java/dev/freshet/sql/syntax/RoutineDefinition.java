package dev.freshet.sql.syntax;

import dev.freshet.storage.error.Position;
import dev.freshet.storage.table.Routine;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A CREATE or DROP of a function, a table function or a procedure.
public sealed interface RoutineDefinition extends Statement {
  /// `text` is the body's own, which is what a routine stores.
  ///
  /// @param returns for a table function, a STRUCT of its columns
  record Create(
      Position position,
      Routine.Kind kind,
      Path name,
      boolean temporary,
      Definition.IfExists ifExists,
      List<Parameter> parameters,
      @Nullable SqlType returns,
      List<Option> options,
      String text)
      implements RoutineDefinition {}

  record Drop(Position position, Routine.Kind kind, Path name, boolean ifExists)
      implements RoutineDefinition {}

  /// It has no type if it is of ANY TYPE.
  record Parameter(Identifier name, @Nullable SqlType type, Routine.@Nullable Mode mode) {}
}
