package dev.freshet.server.statement;

import dev.freshet.server.session.Session;
import dev.freshet.sql.analysis.BoundRoutine;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.table.Routine;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/// What CREATE and DROP of a routine do.
record Routines(Workspace workspace, Session session) {
  Execution run(BoundRoutine statement) {
    Effect effect =
        switch (statement) {
          case BoundRoutine.Create create when create.temporary() ->
              create(create, session::function, session::define);
          case BoundRoutine.Create create ->
              workspace.commit(
                  create.routine().name().dataset(),
                  it -> create(create, it::routine, it::putRoutine));
          case BoundRoutine.Drop drop when drop.temporary() ->
              drop(drop, session::function, session::dropFunction);
          case BoundRoutine.Drop drop ->
              workspace.commit(
                  drop.name().dataset(), it -> drop(drop, it::routine, it::dropRoutine));
        };
    return Execution.committed(statement, statement.temporary() ? null : effect);
  }

  private static Effect create(
      BoundRoutine.Create create, Function<String, Optional<Routine>> find, Consumer<Routine> put) {
    Routine routine = create.routine();
    Optional<Routine> existing = find.apply(routine.name().table());
    Effect.Operation operation =
        existing.isEmpty()
            ? Effect.Operation.CREATE
            : switch (create.ifExists()) {
              case SKIP -> Effect.Operation.SKIP;
              case FAIL ->
                  throw new FreshetException(
                      Reason.DUPLICATE, "Already Exists: Routine " + routine.name());
              case REPLACE -> {
                requireKind(existing.get(), routine.kind(), "replace");
                yield Effect.Operation.REPLACE;
              }
            };
    if (operation != Effect.Operation.SKIP) {
      put.accept(routine);
    }
    return new Effect.RoutineDdl(operation, routine.name());
  }

  private static Effect drop(
      BoundRoutine.Drop drop, Function<String, Optional<Routine>> find, Consumer<String> remove) {
    Optional<Routine> existing = find.apply(drop.name().table());
    if (existing.isEmpty() && drop.ifExists()) {
      return new Effect.RoutineDdl(Effect.Operation.SKIP, drop.name());
    }
    existing.ifPresent(routine -> requireKind(routine, drop.kind(), "drop"));
    remove.accept(drop.name().table());
    return new Effect.RoutineDdl(Effect.Operation.DROP, drop.name());
  }

  private static void requireKind(Routine routine, Routine.Kind kind, String verb) {
    if (routine.kind() != kind) {
      throw FreshetException.invalid(
          "Cannot %s %s: it is a %s, not a %s"
              .formatted(verb, routine.name(), routine.kind().keywords(), kind.keywords()));
    }
  }
}
