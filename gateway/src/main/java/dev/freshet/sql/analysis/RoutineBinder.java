package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static java.util.Objects.requireNonNull;

import dev.freshet.engine.plan.Expr;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.syntax.Path;
import dev.freshet.sql.syntax.RoutineDefinition;
import dev.freshet.sql.syntax.SqlParser;
import dev.freshet.sql.syntax.SqlType;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Routine;
import dev.freshet.storage.table.Times;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Binds CREATE and DROP of routines.
record RoutineBinder(Analysis analysis) {
  private static final int MAX_PARAMETERS = 256;

  BoundRoutine bind(RoutineDefinition statement) {
    return switch (statement) {
      case RoutineDefinition.Create create -> create(create);
      case RoutineDefinition.Drop drop -> {
        Optional<Routine> temporary =
            analysis.context().locals().function(drop.name().toString().toLowerCase(Locale.ROOT));
        yield new BoundRoutine.Drop(
            temporary.map(Routine::name).orElseGet(() -> analysis.names().routine(drop.name())),
            drop.kind(),
            temporary.isPresent(),
            drop.ifExists());
      }
    };
  }

  /// Raises what mistakes can be found before a call. With a parameter of ANY TYPE, and in a
  /// procedure, those are only of syntax.
  void check(Routine routine, boolean temporary) {
    checkParameters(routine);
    var calls = new RoutineCalls(analysis, routine, temporary);
    if (routine.kind() == Routine.Kind.PROCEDURE) {
      SqlParser.parseScript(routine.body());
    } else if (routine.parameters().stream().allMatch(it -> it.type() != null)) {
      List<Expr> arguments =
          Lists.map(
              routine.parameters(), it -> analysis.newColumn(it.name(), requireNonNull(it.type())));
      if (routine.kind() == Routine.Kind.SCALAR_FUNCTION) {
        calls.expression(arguments, new Deferred(analysis));
      } else {
        calls.query(arguments);
      }
    } else if (routine.kind() == Routine.Kind.SCALAR_FUNCTION) {
      SqlParser.parseExpression(routine.body());
    } else {
      SqlParser.parseQuery(routine.body());
    }
  }

  private BoundRoutine create(RoutineDefinition.Create create) {
    Path path = create.name();
    if (create.temporary() && path.parts().size() > 1) {
      throw invalidQuery("The name of a temporary function cannot have a dataset")
          .at(path.position());
    }
    Type returns = type(create.returns());
    boolean ofTable = create.kind() == Routine.Kind.TABLE_VALUED_FUNCTION;
    var routine =
        new Routine(
            create.temporary()
                ? new DatasetName(analysis.context().project(), Path.TEMPORARY)
                    .table(path.toString())
                : analysis.names().routine(path),
            create.kind(),
            Lists.map(
                create.parameters(),
                it -> new Routine.Parameter(it.name().text(), type(it.type()), it.mode())),
            ofTable ? null : returns,
            ofTable && returns instanceof StructType columns
                ? Lists.map(columns.fields(), it -> Field.of(it.name(), it.type()))
                : List.of(),
            create.text(),
            analysis.context().defaultDataset(),
            new OptionBinder(analysis).routine(create.options()).description(),
            Times.NONE);
    check(routine, create.temporary());
    return new BoundRoutine.Create(
        routine, create.temporary(), BoundDefinition.IfExists.valueOf(create.ifExists().name()));
  }

  private static void checkParameters(Routine routine) {
    if (routine.parameters().size() > MAX_PARAMETERS) {
      throw invalidQuery("A routine has at most " + MAX_PARAMETERS + " arguments");
    }
    Set<String> seen = new HashSet<>();
    for (Routine.Parameter parameter : routine.parameters()) {
      if (!seen.add(parameter.name().toLowerCase(Locale.ROOT))) {
        throw invalidQuery("Duplicate argument name " + parameter.name());
      }
      if (parameter.mode() != null && routine.kind() != Routine.Kind.PROCEDURE) {
        throw invalidQuery("Only a procedure's arguments can be IN, OUT or INOUT");
      }
    }
  }

  private static @Nullable Type type(@Nullable SqlType type) {
    return type == null ? null : Types.plain(type, "a routine's signature");
  }
}
