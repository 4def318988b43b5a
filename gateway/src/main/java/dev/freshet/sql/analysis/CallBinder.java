package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.error.FreshetException.notImplemented;
import static dev.freshet.storage.type.ScalarType.BYTES;
import static dev.freshet.storage.type.ScalarType.STRING;

import dev.freshet.engine.function.CallSite;
import dev.freshet.engine.function.Operators;
import dev.freshet.engine.function.ScalarFunction;
import dev.freshet.engine.function.Signature;
import dev.freshet.engine.function.TypePattern.Generic;
import dev.freshet.engine.function.aggregate.AggregateFunctions;
import dev.freshet.engine.function.scalar.ScalarFunctions;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.engine.window.WindowFunction;
import dev.freshet.sql.syntax.SqlExpression;
import dev.freshet.sql.syntax.SqlExpression.Extract;
import dev.freshet.sql.syntax.SqlExpression.FunctionCall;
import dev.freshet.sql.syntax.SqlExpression.IntervalExpression;
import dev.freshet.sql.syntax.SqlExpression.Modifiers;
import dev.freshet.sql.syntax.SqlExpression.Name;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/// Binds calls of functions by name, with the date parts and intervals that only they can take.
record CallBinder(ExpressionBinder binder) {
  private static final Set<String> EXTRACTED_BY_CONVERSION = Set.of("DATE", "TIME", "DATETIME");

  private static final Set<String> CONCATENATIONS = Set.of("concat", Operators.CONCAT);

  Expr call(FunctionCall call) {
    return RoutineCalls.scalar(binder, call).orElseGet(() -> builtIn(call));
  }

  private Expr builtIn(FunctionCall call) {
    String written = String.join(".", call.name());
    String name = written.toLowerCase(Locale.ROOT);
    boolean safe = name.startsWith("safe.");
    name = safe ? name.substring("safe.".length()) : name;
    if (WindowFunction.named(name).isPresent()) {
      throw invalidQuery(
          "Analytic function " + upper(name) + " cannot be called without an OVER clause");
    }
    if (name.equals("session_user")) {
      if (!call.arguments().isEmpty() || !call.modifiers().equals(Modifiers.NONE)) {
        throw invalidQuery(
            "No matching signature for function SESSION_USER: it takes no arguments");
      }
      return Exprs.string(binder.analysis().context().catalog().user());
    }
    if (name.equals("grouping")) {
      return new AggregateBinder(binder).grouping(call);
    }
    if (AggregateFunctions.names().contains(name)) {
      if (safe) {
        throw notImplemented("SAFE. before an aggregate function");
      }
      return new AggregateBinder(binder).call(name, call);
    }
    boolean conditional = ConditionalBinder.FUNCTIONS.containsKey(name);
    List<Signature> signatures = name.startsWith("$") ? List.of() : signatures(name);
    if (signatures.isEmpty() && !conditional) {
      throw unknown(name, written);
    }
    if (!call.modifiers().equals(Modifiers.NONE)) {
      throw invalidQuery(
          "Non-aggregate function "
              + upper(name)
              + " cannot be called with *, DISTINCT, NULL handling, ORDER BY or LIMIT");
    }
    if (conditional) {
      // These cannot fail themselves, so SAFE. changes nothing.
      return new ConditionalBinder(binder).function(name, call.arguments());
    }
    CallArguments given = CallArguments.of(binder, name, call.arguments());
    List<Argument> arguments = new ArrayList<>();
    for (SqlExpression argument : given.positional()) {
      arguments.add(argument(argument, signatures, arguments.size()));
    }
    return resolve(name, "function " + upper(name), arguments, given.optional(), safe);
  }

  Expr extract(Extract extract) {
    Argument.DatePart part = datePart(extract.part());
    List<Argument> arguments = new ArrayList<>(List.of(binder.bind(extract.source())));
    SqlExpression zone = extract.zone();
    if (zone != null) {
      arguments.add(binder.bind(zone));
    }
    if (EXTRACTED_BY_CONVERSION.contains(part.name())) {
      return resolve(part.name().toLowerCase(Locale.ROOT), "function EXTRACT", arguments, false);
    }
    arguments.addFirst(part);
    return resolve(Operators.EXTRACT, "function EXTRACT", arguments, false);
  }

  Expr function(String name, List<Typed> arguments) {
    return resolve(name, "function " + upper(name), arguments, false);
  }

  /// `callee` is how an error names the function.
  Expr resolve(String name, String callee, List<? extends Argument> arguments, boolean safe) {
    return resolve(name, callee, arguments, List.of(), safe);
  }

  private Expr resolve(
      String name,
      String callee,
      List<? extends Argument> arguments,
      List<Expr> optional,
      boolean safe) {
    Overloads.Match match =
        Overloads.resolve(
            callee,
            signatures(name),
            CONCATENATIONS.contains(name) ? asText(arguments) : arguments,
            binder.coercions());
    if (!arguments.stream().allMatch(Typed.class::isInstance)) {
      checkDateParts(name, arguments, match);
    }
    List<Expr> all = Stream.concat(match.arguments().stream(), optional.stream()).toList();
    return new Call(name, all, match.type(), safe);
  }

  /// Concatenation casts numbers, dates and their like to STRING.
  private List<Argument> asText(List<? extends Argument> arguments) {
    List<Argument> converted = new ArrayList<>();
    for (Argument argument : arguments) {
      boolean cast =
          argument instanceof Typed value
              && !value.isUntyped()
              && value.type() instanceof ScalarType
              && value.type() != BYTES;
      converted.add(
          cast
              ? new Typed.Fixed(binder.coercions().cast((Typed) argument, STRING, false))
              : argument);
    }
    return converted;
  }

  private Argument argument(SqlExpression argument, List<Signature> signatures, int index) {
    if (argument instanceof IntervalExpression interval
        && interval.lastPart() == null
        && takes(signatures, index, Generic.INTERVAL_OF)) {
      return new IntervalBinder(binder).amountAndPart(interval);
    }
    return takes(signatures, index, Generic.DATE_PART) ? datePart(argument) : binder.bind(argument);
  }

  private static Argument.DatePart datePart(SqlExpression part) {
    if (part instanceof Name name) {
      return new Argument.DatePart(upper(name.text()));
    }
    if (part instanceof FunctionCall call
        && call.arguments().size() == 1
        && call.arguments().getFirst() instanceof Name day) {
      return new Argument.DatePart(upper(String.join(".", call.name()) + "(" + day.text() + ")"));
    }
    throw invalidQuery("A valid date part name is required").at(part.position());
  }

  /// A function knows which parts it takes, and says so when its kernel is made.
  private void checkDateParts(
      String name, List<? extends Argument> arguments, Overloads.Match match) {
    List<Optional<FlatVector>> constants = new ArrayList<>();
    for (Argument argument : arguments) {
      if (!(argument instanceof Argument.DatePart)) {
        constants.add(Optional.empty());
      }
      if (!(argument instanceof Typed)) {
        Literal part = (Literal) match.arguments().get(constants.size());
        constants.add(Optional.of(Vector.of(STRING, Collections.singletonList(part.value()))));
      }
    }
    List<Type> types = Exprs.types(match.arguments());
    CallSite site =
        new CallSite(types, match.type(), constants, binder.analysis().context().environment());
    var _ = ScalarFunctions.resolve(name, types, match.type()).kernels().apply(site);
  }

  private static boolean takes(List<Signature> signatures, int index, Generic pattern) {
    return signatures.stream()
        .map(Signature::parameters)
        .anyMatch(list -> index < list.size() && list.get(index) == pattern);
  }

  private static List<Signature> signatures(String name) {
    return ScalarFunctions.overloads(name).stream().map(ScalarFunction::signature).toList();
  }

  private static FreshetException unknown(String name, String written) {
    if (BigQueryFunctions.includes(name)) {
      return notImplemented("the function " + upper(name));
    }
    Stream<String> known =
        Stream.of(
                ScalarFunctions.names(),
                AggregateFunctions.names(),
                ConditionalBinder.FUNCTIONS.keySet())
            .flatMap(Set::stream)
            .filter(candidate -> !candidate.startsWith("$"));
    return invalidQuery("Function not found: " + written + Spelling.suggestion(name, known));
  }

  private static String upper(String name) {
    return name.toUpperCase(Locale.ROOT);
  }
}
