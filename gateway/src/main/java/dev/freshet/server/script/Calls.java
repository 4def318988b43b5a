package dev.freshet.server.script;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.error.FreshetException.notImplemented;

import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.server.session.Sessions;
import dev.freshet.server.statement.Parameters;
import dev.freshet.sql.syntax.Identifier;
import dev.freshet.sql.syntax.Path;
import dev.freshet.sql.syntax.Procedural;
import dev.freshet.sql.syntax.SqlExpression;
import dev.freshet.sql.syntax.SqlParser;
import dev.freshet.sql.syntax.SqlQuery;
import dev.freshet.sql.syntax.Statement;
import dev.freshet.sql.syntax.Written;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Routine;
import dev.freshet.storage.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/// CALL and EXECUTE IMMEDIATE, which run another text in a frame of its own.
record Calls(
    Interpreter interpreter, Sessions sessions, Evaluation values, Place place, boolean isLast) {
  private static final int MAX_DEPTH = 50;
  private static final String DYNAMIC = "EXECUTE IMMEDIATE";

  void procedure(Procedural.Call call) {
    if (call.name().parts().getFirst().equalsIgnoreCase("BQ") && builtIn(call)) {
      return;
    }
    Routine procedure = values.analyzer().procedure(call.name());
    List<Routine.Parameter> parameters = procedure.parameters();
    if (call.arguments().size() != parameters.size()) {
      throw invalidQuery(
          "Procedure %s expects %s arguments; %s provided"
              .formatted(call.name(), parameters.size(), call.arguments().size()));
    }
    Frame inner =
        enter(procedure.name().toString().replace(':', '.'), new Parameters(Map.of(), List.of()));
    List<Identifier> outputs = new ArrayList<>();
    List<String> sources = new ArrayList<>();
    for (int i = 0; i < parameters.size(); i++) {
      Routine.Parameter parameter = parameters.get(i);
      SqlExpression argument = call.arguments().get(i);
      Literal value = passed(parameter, argument);
      inner.variables().declare(Field.of(parameter.name(), value.type()), value);
      if (parameter.isOutput()) {
        Identifier variable = variable(parameter, argument);
        // A variable that cannot take the result is refused before the procedure does anything.
        values.analyzer().convert(new Literal(null, value.type()), values.typeOf(variable));
        outputs.add(variable);
        sources.add(parameter.name());
      }
    }
    interpreter.all(SqlParser.parseWritten(procedure.body()), inner, isLast);
    values.assignAll(outputs, i -> inner.variables().find(sources.get(i)).orElseThrow());
  }

  void immediate(Procedural.ExecuteImmediate dynamic) {
    String sql = values.text(dynamic.sql());
    if (sql == null) {
      throw invalidQuery(DYNAMIC + " sql string cannot be NULL");
    }
    Frame inner = enter(DYNAMIC, parameters(dynamic.using()));
    Written statement = parse(sql);
    if (dynamic.into().isEmpty()) {
      interpreter.all(List.of(statement), inner, isLast);
      return;
    }
    if (!(statement.statement() instanceof Statement.QueryStatement)) {
      throw invalidQuery(DYNAMIC + " with INTO needs a query");
    }
    Evaluation.Rows rows;
    try {
      rows = new Evaluation(values.runner(), values.job(), inner).rows(statement.statement());
    } catch (FreshetException failure) {
      throw Raised.of(failure, inner.place(statement));
    }
    values.assignRow(dynamic.into(), rows);
  }

  /// Returns false if BigQuery has no such procedure, and so the name may be a user's.
  private boolean builtIn(Procedural.Call call) {
    String name = call.name().toString().toUpperCase(Locale.ROOT);
    switch (name) {
      case "BQ.ABORT_SESSION" -> {
        String own = values.frame().session().id();
        sessions.abort(
            values.frame().context().user(),
            call.arguments().isEmpty() && own != null ? own : onlyArgument(call));
      }
      // It is never stale, so there is only its name to check.
      case "BQ.REFRESH_MATERIALIZED_VIEW" ->
          values
              .analyzer()
              .entity(new Path(call.position(), List.of(onlyArgument(call).split("\\.", -1))))
              .require(Entity.Kind.MATERIALIZED_VIEW, "refresh");
      case "BQ.JOBS.CANCEL", "BQ.CANCEL_INDEX_ALTERATION", "BQ.REFRESH_EXTERNAL_METADATA_CACHE" ->
          throw notImplemented("the procedure " + name);
      default -> {
        return false;
      }
    }
    return true;
  }

  private String onlyArgument(Procedural.Call call) {
    String text = call.arguments().size() == 1 ? values.text(call.arguments().getFirst()) : null;
    if (text == null) {
      throw invalidQuery("Procedure " + call.name() + " expects one STRING");
    }
    return text;
  }

  private Literal passed(Routine.Parameter parameter, SqlExpression argument) {
    Type type = parameter.type();
    return parameter.mode() == Routine.Mode.OUT
        ? new Literal(null, type == null ? values.typeOf(variable(parameter, argument)) : type)
        : values.value(argument, type);
  }

  private Parameters parameters(List<SqlQuery.Aliased> using) {
    List<Parameters.Given> given = new ArrayList<>();
    for (SqlQuery.Aliased argument : using) {
      Literal value = values.value(argument.expression(), null);
      given.add(
          new Parameters.Given(
              argument.alias() == null ? "" : argument.alias().text(), () -> value));
    }
    return Parameters.read(given);
  }

  private Frame enter(String source, Parameters parameters) {
    if (place.stack().size() > MAX_DEPTH) {
      throw FreshetException.resourcesExceeded("calls are nested more than " + MAX_DEPTH + " deep");
    }
    return values.frame().calling(source, place, parameters);
  }

  private static Identifier variable(Routine.Parameter parameter, SqlExpression argument) {
    if (argument instanceof SqlExpression.Name name) {
      return new Identifier(name.position(), name.text());
    }
    throw invalidQuery(
            "The %s argument %s must be a variable".formatted(parameter.mode(), parameter.name()))
        .at(argument.position());
  }

  private static Written parse(String sql) {
    List<Written> statements;
    try {
      statements = SqlParser.parseWritten(sql);
    } catch (FreshetException failure) {
      throw new FreshetException(
          failure.reason(), failure.getMessage() + " in " + DYNAMIC + ", called");
    }
    Statement only = statements.getFirst().statement();
    if (statements.size() > 1
        || (only instanceof Procedural
            && !(only instanceof Procedural.Call
                || only instanceof Procedural.Assert
                || only instanceof Procedural.TransactionControl))) {
      throw invalidQuery(DYNAMIC + " takes one SQL statement, and no control statement");
    }
    return statements.getFirst();
  }
}
