package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.STRING;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.freshet.engine.function.Signature;
import dev.freshet.engine.function.TypePattern;
import dev.freshet.engine.function.TypePattern.Exactly;
import dev.freshet.engine.function.TypePattern.Generic;
import dev.freshet.engine.plan.Expr;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Picks the signature that takes a call's arguments most cheaply, and converts them to it.
final class Overloads {
  /// The arguments as the function takes them, an interval as two, and the type of its result.
  record Match(List<Expr> arguments, Type type) {}

  private record Candidate(Signature signature, Type variable, long cost) {}

  /// Makes `SQRT(4)` and `1 / 2` FLOAT64, though NUMERIC is nearer to INT64.
  private static final long UNASKED_DECIMAL = 4 * Coercions.VALUE_STEP;

  private final List<? extends Argument> arguments;
  private final Set<Type> givenTypes;

  private Overloads(List<? extends Argument> arguments) {
    this.arguments = arguments;
    this.givenTypes =
        arguments.stream()
            .filter(Typed.class::isInstance)
            .map(value -> ((Typed) value).type())
            .collect(Collectors.toSet());
  }

  /// `callee` is for the error: `function SUBSTR`, or `operator +`.
  static Match resolve(
      String callee,
      List<Signature> signatures,
      List<? extends Argument> arguments,
      Coercions coercions) {
    Overloads call = new Overloads(arguments);
    List<Candidate> cheapest = new ArrayList<>();
    for (Signature signature : signatures) {
      Candidate candidate = call.consider(signature);
      if (candidate != null) {
        cheapest.removeIf(other -> other.cost() > candidate.cost());
        if (cheapest.isEmpty() || cheapest.getFirst().cost() == candidate.cost()) {
          cheapest.add(candidate);
        }
      }
    }
    // A string literal costs the same as any date or time, so only its text can tell them apart.
    FreshetException firstFailure = null;
    for (Candidate candidate : cheapest) {
      try {
        return call.convert(candidate, coercions);
      } catch (FreshetException failure) {
        firstFailure = requireNonNullElse(firstFailure, failure);
      }
    }
    throw firstFailure == null ? call.noMatch(callee, signatures) : firstFailure;
  }

  private @Nullable Candidate consider(Signature signature) {
    int count = signature.parameters().size();
    if (signature.variadic() ? arguments.size() < count : arguments.size() != count) {
      return null;
    }
    if (signature.parameters().contains(Generic.PAIR) && (arguments.size() - count) % 2 == 0) {
      return null;
    }
    Type variable = variable(signature).orElse(null);
    if (variable == null) {
      return null;
    }
    long cost = 0;
    for (int i = 0; i < arguments.size(); i++) {
      cost = Coercions.add(cost, cost(arguments.get(i), parameter(signature, i), variable));
    }
    return cost == Coercions.IMPOSSIBLE ? null : new Candidate(signature, variable, cost);
  }

  /// The type `T` of a signature's generic parameters.
  private Optional<Type> variable(Signature signature) {
    List<Typed> values = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      if (parameter(signature, i) instanceof Generic generic
          && generic != Generic.EACH
          && arguments.get(i) instanceof Typed value) {
        if (generic != Generic.ARRAY) {
          values.add(value);
        } else if (value.type() instanceof ArrayType) {
          values.addAll(Supertypes.elements(value));
        }
      }
    }
    return Supertypes.of(values);
  }

  private long cost(Argument argument, TypePattern parameter, Type variable) {
    return switch (argument) {
      case Argument.DatePart _ -> parameter == Generic.DATE_PART ? 0 : Coercions.IMPOSSIBLE;
      case Argument.IntervalOf _ -> parameter == Generic.INTERVAL_OF ? 0 : Coercions.IMPOSSIBLE;
      case Typed _ when parameter == Generic.EACH -> 0;
      case Typed value when parameter instanceof Exactly(Type type) -> cost(value, type);
      case Typed value when accepts((Generic) parameter, variable) ->
          Coercions.cost(value, concrete(parameter, variable));
      case Typed _ -> Coercions.IMPOSSIBLE;
    };
  }

  private long cost(Typed value, Type type) {
    long cost = Coercions.cost(value, type);
    if (!Decimals.isDecimal(type) || givenTypes.contains(type)) {
      return cost;
    }
    return value instanceof Typed.Decimal
        ? Coercions.IMPOSSIBLE
        : Coercions.add(cost, UNASKED_DECIMAL);
  }

  private static boolean accepts(Generic parameter, Type variable) {
    return switch (parameter) {
      case ANY -> true;
      case EQUATABLE -> Types.isEquatable(variable);
      case ORDERABLE -> Types.isOrderable(variable);
      case ARRAY -> !(variable instanceof ArrayType);
      case DATE_PART, INTERVAL_OF, EACH, PAIR -> false;
    };
  }

  private Match convert(Candidate chosen, Coercions coercions) {
    List<Expr> converted = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      switch (arguments.get(i)) {
        case Argument.DatePart(String name) -> converted.add(Exprs.string(name));
        case Argument.IntervalOf(Expr amount, Argument.DatePart(String name)) ->
            converted.addAll(List.of(amount, Exprs.string(name)));
        case Typed value -> {
          TypePattern parameter = parameter(chosen.signature(), i);
          Type type =
              parameter == Generic.EACH ? value.type() : concrete(parameter, chosen.variable());
          converted.add(coercions.coerce(value, type));
        }
      }
    }
    return new Match(converted, concrete(chosen.signature().result(), chosen.variable()));
  }

  private static TypePattern parameter(Signature signature, int index) {
    int last = signature.parameters().size() - 1;
    TypePattern parameter = signature.parameters().get(Math.min(index, last));
    if (parameter == Generic.PAIR) {
      return (index - last) % 2 == 0 ? new Exactly(STRING) : Generic.EACH;
    }
    return parameter;
  }

  private static Type concrete(TypePattern pattern, Type variable) {
    return switch (pattern) {
      case Exactly(Type type) -> type;
      case Generic generic -> generic == Generic.ARRAY ? Types.arrayOf(variable) : variable;
    };
  }

  private FreshetException noMatch(String callee, List<Signature> signatures) {
    int shown = 10;
    String given =
        arguments.stream().limit(shown).map(Argument::describe).collect(joining(", "))
            + (arguments.size() > shown ? ", ..." : "");
    return invalidQuery(
        "No matching signature for "
            + callee
            + (given.isEmpty() ? " with no arguments" : " for argument types: " + given)
            + ". Supported signatures: "
            + signatures.stream().map(Overloads::describe).distinct().collect(joining("; ")));
  }

  private static String describe(Signature signature) {
    return signature.parameters().stream()
        .map(
            pattern -> pattern instanceof Exactly(Type type) ? type.toString() : pattern.toString())
        .collect(joining(", ", "(", signature.variadic() ? ", ...)" : ")"));
  }
}
