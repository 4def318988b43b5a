package dev.freshet.sql.syntax;

import dev.freshet.storage.error.Position;

/// One statement of a script, as it was written. Each family of statements has its own file.
public sealed interface Statement
    permits Statement.QueryStatement,
        Statement.Explain,
        Definition,
        Alteration,
        Manipulation,
        Procedural,
        RoutineDefinition,
        Transfer {
  Position position();

  record QueryStatement(Position position, SqlQuery query) implements Statement {}

  record Explain(Position position, boolean analyze, Statement statement) implements Statement {}
}
