package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.error.FreshetException.notImplemented;

import dev.freshet.engine.expression.Evaluator;
import dev.freshet.engine.expression.Traits;
import dev.freshet.engine.function.aggregate.AggregateFunctions;
import dev.freshet.engine.function.scalar.ScalarFunctions;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.syntax.FromItem;
import dev.freshet.sql.syntax.Path;
import dev.freshet.sql.syntax.SqlExpression;
import dev.freshet.sql.syntax.SqlParser;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Routine;
import dev.freshet.storage.table.TableName;
import dev.freshet.storage.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/// Binds a call of a SQL function or a table function by putting its body in the call's place, so
/// that filters and pruning reach through it.
record RoutineCalls(Analysis analysis, Routine routine, boolean temporary) {
  /// A larger argument gets a column, or calls within calls could double in size at each level.
  private static final int MAX_REPEATED_NODES = 100;

  /// The call's value, if it is of a temporary function, or of a stored one and no built-in.
  static Optional<Expr> scalar(ExpressionBinder binder, SqlExpression.FunctionCall call) {
    Analysis analysis = binder.analysis();
    String name = String.join(".", call.name());
    String lower = name.toLowerCase(Locale.ROOT);
    Optional<Routine> temporary = analysis.context().locals().function(lower);
    return temporary
        .or(
            () ->
                isBuiltIn(lower)
                    ? Optional.empty()
                    : analysis
                        .names()
                        .findRoutine(new Path(call.position(), List.of(name.split("\\.", -1)))))
        .map(
            routine ->
                new RoutineCalls(analysis, routine, temporary.isPresent())
                    .scalarCall(binder, call));
  }

  static BoundQuery table(Analysis analysis, FromItem.FunctionItem call, Scope outer) {
    Routine routine =
        analysis
            .names()
            .findRoutine(call.name())
            .orElseThrow(() -> tableFunctionNotFound(call.name()));
    var calls = new RoutineCalls(analysis, routine, false);
    var deferred = new Deferred(analysis);
    var binder =
        new ExpressionBinder(analysis, outer, deferred, "the arguments of a table function", null);
    List<Expr> arguments = new ArrayList<>();
    for (Expr argument :
        calls.arguments(binder, Routine.Kind.TABLE_VALUED_FUNCTION, call.arguments())) {
      if (deferred.reaches(argument, deferred::isPending)) {
        throw notImplemented("a subquery as the argument of a table function");
      }
      if (Traits.isVolatile(argument) && !Expressions.columns(argument).isEmpty()) {
        throw notImplemented("a volatile argument of a table function that names a column");
      }
      arguments.add(
          Traits.isVolatile(argument)
              ? Evaluator.constant(argument, analysis.context().environment())
              : argument);
    }
    return calls.query(arguments);
  }

  Expr expression(List<Expr> arguments, Deferred deferred) {
    return inBody(
        arguments,
        () -> {
          var binder =
              new ExpressionBinder(analysis, Scope.EMPTY, deferred, "a function's body", null);
          SqlExpression body = SqlParser.parseExpression(routine.body());
          Type type = routine.returnType();
          return type == null
              ? binder.bind(body).expr()
              : binder.bindAs(body, type, "The function's body");
        });
  }

  BoundQuery query(List<Expr> arguments) {
    return inBody(
        arguments,
        () -> {
          BoundQuery rows = analysis.query(SqlParser.parseQuery(routine.body()));
          return routine.returnColumns().isEmpty()
              ? rows
              : asDeclared(Results.asColumns(analysis, rows));
        });
  }

  /// Each argument gets a column, which computes it once for a row. One that is cheap and always
  /// the same then takes that column's place, so that it fails only where it is evaluated.
  private Expr scalarCall(ExpressionBinder binder, SqlExpression.FunctionCall call) {
    if (!call.modifiers().equals(SqlExpression.Modifiers.NONE)) {
      throw invalidQuery("Function " + shown() + " is not an aggregate, and takes only arguments");
    }
    List<Expr> arguments = new ArrayList<>();
    Map<Column, Expr> repeatable = new HashMap<>();
    for (Expr value : arguments(binder, Routine.Kind.SCALAR_FUNCTION, call.arguments())) {
      if (Traits.isVolatile(value)) {
        arguments.add(binder.deferred().stable(value));
      } else if (value instanceof Expr.Call) {
        Column column = binder.deferred().alias("", value);
        arguments.add(column);
        if (Expressions.size(value) <= MAX_REPEATED_NODES) {
          repeatable.put(column, value);
        }
      } else {
        arguments.add(value);
      }
    }
    return Expressions.substitute(expression(arguments, binder.deferred()), repeatable);
  }

  private List<Expr> arguments(
      ExpressionBinder binder, Routine.Kind kind, List<SqlExpression> given) {
    if (routine.kind() != kind) {
      throw invalidQuery(
          "%s is a %s, not a %s".formatted(shown(), routine.kind().keywords(), kind.keywords()));
    }
    List<Routine.Parameter> parameters = routine.parameters();
    String mismatch = "No matching signature for function " + shown() + ": ";
    if (given.size() != parameters.size()) {
      throw invalidQuery(
          mismatch
              + "it takes %s arguments, and was given %s"
                  .formatted(parameters.size(), given.size()));
    }
    List<Expr> arguments = new ArrayList<>();
    for (Routine.Parameter parameter : parameters) {
      SqlExpression argument = given.get(arguments.size());
      Type type = parameter.type();
      arguments.add(
          type == null
              ? binder.bind(argument).expr()
              : binder.bindAs(
                  argument,
                  type,
                  found ->
                      mismatch
                          + "argument %s takes %s, and was given %s"
                              .formatted(parameter.name(), type, found)));
    }
    return arguments;
  }

  /// RETURNS TABLE picks the query's columns by name.
  private BoundQuery asDeclared(BoundQuery rows) {
    List<BoundQuery.Output> outputs = new ArrayList<>();
    for (Field field : routine.returnColumns()) {
      List<BoundQuery.Output> named =
          Lists.filter(rows.outputs(), it -> it.name().equalsIgnoreCase(field.name()));
      if (named.size() != 1 || !Coercions.allows(named.getFirst().value(), field.type())) {
        throw invalidQuery(
            "The query must give one column %s of type %s".formatted(field.name(), field.type()));
      }
      outputs.add(
          new BoundQuery.Output(field.name(), named.getFirst().column(), named.getFirst().value()));
    }
    return Results.convert(
        analysis,
        new BoundQuery(rows.relation(), outputs, false, List.of()),
        Lists.map(routine.returnColumns(), Field::type));
  }

  private <T> T inBody(List<Expr> arguments, Supplier<T> body) {
    Map<String, Expr> named = new HashMap<>();
    routine
        .parameters()
        .forEach(it -> named.put(it.name().toLowerCase(Locale.ROOT), arguments.get(named.size())));
    AnalysisContext caller = analysis.context();
    var context =
        new AnalysisContext(
            caller.catalog().within(null),
            routine.name().dataset().project(),
            routine.defaultDataset(),
            Map.of(),
            List.of(),
            caller.environment(),
            new Arguments(named, temporary ? caller.locals() : Locals.NONE));
    try {
      return analysis.expandRoutine(routine.name(), context, body);
    } catch (FreshetException failure) {
      // The failure's own place is in the body's text, not in this statement's.
      throw new FreshetException(
          failure.reason(), failure.getMessage() + " in the body of " + shown() + ",");
    }
  }

  private String shown() {
    return temporary ? routine.name().table() : routine.name().toString();
  }

  private static boolean isBuiltIn(String name) {
    return name.startsWith("safe.")
        || !ScalarFunctions.overloads(name).isEmpty()
        || AggregateFunctions.names().contains(name)
        || ConditionalBinder.FUNCTIONS.containsKey(name);
  }

  private static FreshetException tableFunctionNotFound(Path name) {
    String upper = name.toString().toUpperCase(Locale.ROOT);
    return upper.matches(
            "(ML|AI)\\..*|APPENDS|CHANGES|EXTERNAL_\\w+|GAP_FILL|RANGE_SESSIONIZE|VECTOR_SEARCH")
        ? notImplemented("the table function " + upper)
        : invalidQuery("Table-valued function not found: " + name);
  }

  /// A body sees its arguments and, if it is temporary, its script's names but for the variables.
  private record Arguments(Map<String, Expr> values, Locals script) implements Locals {
    @Override
    public Optional<Expr> variable(String name) {
      return Optional.ofNullable(values.get(name));
    }

    @Override
    public Literal systemVariable(String name) {
      return script.systemVariable(name);
    }

    @Override
    public Optional<Routine> function(String name) {
      return script.function(name);
    }

    @Override
    public boolean hasTemporaryTables() {
      return script.hasTemporaryTables();
    }

    @Override
    public TableName temporaryTable(String name) {
      return script.temporaryTable(name);
    }
  }
}
