package dev.freshet.engine.function.scalar;

import static dev.freshet.engine.function.ScalarFunction.Trait.INFALLIBLE;
import static dev.freshet.engine.function.ScalarFunction.Trait.SEES_NULLS;

import dev.freshet.engine.function.CallSite;
import dev.freshet.engine.function.Chapter;
import dev.freshet.engine.function.Kernel;
import dev.freshet.engine.function.Operators;
import dev.freshet.engine.function.OptionalParameter;
import dev.freshet.engine.function.ScalarFunction;
import dev.freshet.engine.function.ScalarFunction.Trait;
import dev.freshet.engine.function.Signature;
import dev.freshet.engine.function.TypePattern;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.StructVector;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/// Finds scalar functions by name. Names are in lower case.
public final class ScalarFunctions {
  private record Family(String title, List<Declaration> members) {}

  private static final List<Family> FAMILIES =
      List.of(
          new Family("Comparison and logic", ComparisonFunctions.ALL),
          new Family("Arithmetic", ArithmeticFunctions.ALL),
          new Family("Mathematics", MathFunctions.ALL),
          new Family("Strings and bytes", StringFunctions.ALL),
          new Family("Characters", CharacterFunctions.ALL),
          new Family("Regular expressions", RegexpFunctions.ALL),
          new Family("Encodings and hashes", EncodingFunctions.ALL),
          new Family("Making dates and times", TemporalFunctions.ALL),
          new Family("Calendar arithmetic", CalendarFunctions.ALL),
          new Family("Buckets of time", BucketFunctions.ALL),
          new Family("Dates and times as text", TemporalTextFunctions.ALL),
          new Family("Intervals", IntervalFunctions.ALL),
          new Family("Arrays", ArrayFunctions.ALL),
          new Family("Elements and vectors", ElementFunctions.ALL),
          new Family("Reading JSON", JsonFunctions.ALL),
          new Family("Making and changing JSON", JsonEditFunctions.ALL),
          new Family("Addresses and hosts", NetFunctions.ALL),
          new Family("Conversions", ConversionFunctions.ALL));

  private static final Map<String, Declaration> BY_NAME =
      FAMILIES.stream()
          .flatMap(family -> family.members().stream())
          .flatMap(member -> member.names().stream().map(n -> Map.entry(n, member)))
          .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

  private ScalarFunctions() {}

  /// A function's overloads in order of preference, or none if the name is unknown.
  public static List<ScalarFunction> overloads(String name) {
    Declaration declaration = BY_NAME.get(name);
    return declaration == null ? List.of() : declaration.overloads();
  }

  public static List<OptionalParameter> optionalParameters(String name) {
    Declaration declaration = BY_NAME.get(name);
    return declaration == null ? List.of() : declaration.optionalParameters();
  }

  public static Set<String> names() {
    return BY_NAME.keySet();
  }

  /// The overload for a call whose types analysis has settled.
  public static ScalarFunction resolve(String name, List<Type> argumentTypes, Type result) {
    return switch (name) {
      case Operators.CAST -> {
        Type from = argumentTypes.getFirst();
        yield settled(
            name,
            argumentTypes,
            result,
            Casts.isInfallible(from, result) ? Set.of(INFALLIBLE) : Set.of(),
            site -> Casts.kernel(from, result, site.environment()));
      }
      case Operators.FORMATTED_CAST ->
          settled(name, argumentTypes, result, Set.of(), FormattedCasts::kernel);
      case Operators.ARRAY ->
          constructor(name, argumentTypes, result, ArrayKernels.of((ArrayType) result));
      case Operators.STRUCT ->
          constructor(
              name,
              argumentTypes,
              result,
              call -> new StructVector((StructType) result, call.size(), call.arguments(), null));
      case Operators.FIELD ->
          settled(name, argumentTypes, result, Set.of(INFALLIBLE), ScalarFunctions::field);
      case Operators.RANGE_SHARE ->
          settled(name, argumentTypes, result, Set.of(SEES_NULLS, INFALLIBLE), RangeShare::new);
      default -> declared(name, argumentTypes);
    };
  }

  /// Whether a call that could otherwise fail cannot, given a literal as its last argument: a sound
  /// LIKE pattern, say, or a divisor that is not zero.
  public static boolean isInfallibleIfLast(String name, int index, Object literal) {
    Declaration declaration = BY_NAME.get(name);
    return declaration != null && declaration.isInfallibleIfLast(index, literal);
  }

  /// Whether CAST takes a value of one type to the other.
  public static boolean canCast(Type from, Type to) {
    return Casts.isAllowed(from, to);
  }

  /// Whether such a CAST may have a FORMAT.
  public static boolean canCastWithFormat(Type from, Type to) {
    return FormattedCasts.isAllowed(from, to);
  }

  /// The scalar functions' part of the reference.
  public static List<Chapter> chapters() {
    return FAMILIES.stream()
        .map(f -> new Chapter(f.title(), f.members().stream().map(Declaration::entry).toList()))
        .toList();
  }

  private static ScalarFunction declared(String name, List<Type> argumentTypes) {
    int required = argumentTypes.size() - optionalParameters(name).size();
    for (ScalarFunction overload : overloads(name)) {
      if (overload.signature().takes(argumentTypes.subList(0, required))) {
        return overload;
      }
    }
    throw new IllegalArgumentException("No overload of " + name + " takes " + argumentTypes);
  }

  private static Kernel field(CallSite site) {
    int index = Math.toIntExact((Long) site.constants().get(1).orElseThrow().value(0));
    return call -> ((StructVector) call.argument(0)).field(index, call.allocator());
  }

  private static ScalarFunction constructor(
      String name, List<Type> argumentTypes, Type result, Kernel kernel) {
    return settled(name, argumentTypes, result, Set.of(SEES_NULLS, INFALLIBLE), _ -> kernel);
  }

  private static ScalarFunction settled(
      String name,
      List<Type> argumentTypes,
      Type result,
      Set<Trait> traits,
      Function<CallSite, Kernel> kernels) {
    List<TypePattern> parameters =
        argumentTypes.stream().<TypePattern>map(TypePattern.Exactly::new).toList();
    Signature signature = new Signature(parameters, false, new TypePattern.Exactly(result));
    return new ScalarFunction(name, signature, traits, kernels);
  }
}
