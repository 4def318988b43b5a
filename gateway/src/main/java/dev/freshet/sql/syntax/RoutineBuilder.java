package dev.freshet.sql.syntax;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.sql.syntax.GoogleSqlParser.CreateFunctionContext;
import dev.freshet.sql.syntax.GoogleSqlParser.CreateProcedureContext;
import dev.freshet.sql.syntax.GoogleSqlParser.CreateTableFunctionContext;
import dev.freshet.sql.syntax.GoogleSqlParser.DropRoutineContext;
import dev.freshet.sql.syntax.GoogleSqlParser.RoutineContext;
import dev.freshet.sql.syntax.GoogleSqlParser.RoutineParametersContext;
import dev.freshet.sql.syntax.GoogleSqlParser.StructFieldContext;
import dev.freshet.storage.error.Position;
import dev.freshet.storage.table.Routine;
import java.util.List;
import java.util.Locale;

/// Builds CREATE and DROP of routines from the parse tree.
final class RoutineBuilder {
  private RoutineBuilder() {}

  static RoutineDefinition routine(RoutineContext statement) {
    Position position = Trees.position(statement);
    return switch (statement) {
      case CreateFunctionContext it ->
          new RoutineDefinition.Create(
              position,
              Routine.Kind.SCALAR_FUNCTION,
              Trees.path(it.path()),
              it.temporary() != null,
              DefinitionBuilder.ifExists(it.orReplace(), it.ifNotExists()),
              parameters(it.routineParameters()),
              it.type() == null ? null : TypeBuilder.type(it.type()),
              it.optionList().stream()
                  .flatMap(list -> DefinitionBuilder.options(list).stream())
                  .toList(),
              DefinitionBuilder.text(it.expression()));
      case CreateTableFunctionContext it ->
          new RoutineDefinition.Create(
              position,
              Routine.Kind.TABLE_VALUED_FUNCTION,
              Trees.path(it.path()),
              false,
              DefinitionBuilder.ifExists(it.orReplace(), it.ifNotExists()),
              parameters(it.routineParameters()),
              it.RETURNS() == null
                  ? null
                  : new SqlType.StructOf(
                      position, Trees.map(it.structField(), RoutineBuilder::column)),
              DefinitionBuilder.options(it.optionList()),
              DefinitionBuilder.text(it.query()));
      case CreateProcedureContext it -> {
        ProceduralBuilder.TOP.block(position, null, it.block()); // For its errors.
        yield new RoutineDefinition.Create(
            position,
            Routine.Kind.PROCEDURE,
            Trees.path(it.path()),
            false,
            DefinitionBuilder.ifExists(it.orReplace(), it.ifNotExists()),
            parameters(it.routineParameters()),
            null,
            DefinitionBuilder.options(it.optionList()),
            DefinitionBuilder.text(it.block()));
      }
      case DropRoutineContext it ->
          new RoutineDefinition.Drop(
              position, kind(it), Trees.path(it.path()), it.ifExists() != null);
      default -> throw new AssertionError(statement.getClass());
    };
  }

  private static Routine.Kind kind(DropRoutineContext drop) {
    if (drop.PROCEDURE() != null) {
      return Routine.Kind.PROCEDURE;
    }
    return drop.TABLE() == null ? Routine.Kind.SCALAR_FUNCTION : Routine.Kind.TABLE_VALUED_FUNCTION;
  }

  private static SqlType.FieldDefinition column(StructFieldContext column) {
    if (column.identifier() == null) {
      throw invalidQuery("The columns of RETURNS TABLE must have names").at(Trees.position(column));
    }
    return new SqlType.FieldDefinition(
        Trees.position(column),
        Trees.identifier(column.identifier()).text(),
        TypeBuilder.type(column.fieldType().type()),
        false,
        List.of());
  }

  private static List<RoutineDefinition.Parameter> parameters(RoutineParametersContext list) {
    return Trees.map(
        list.routineParameter(),
        it ->
            new RoutineDefinition.Parameter(
                Trees.identifier(it.identifier()),
                it.type() == null ? null : TypeBuilder.type(it.type()),
                it.passing == null
                    ? null
                    : Routine.Mode.valueOf(it.passing.getText().toUpperCase(Locale.ROOT))));
  }
}
