package dev.freshet.engine.function.aggregate;

import dev.freshet.engine.function.Accumulator;
import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.function.Chapter;
import dev.freshet.engine.function.Signature;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Allocator;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Finds aggregate functions by their names, which are in lower case.
public final class AggregateFunctions {
  private static final List<AggregateFunction> ALL =
      Stream.concat(Declarations.ALL.stream(), SummaryDeclarations.ALL.stream())
          .sorted(Comparator.comparing(AggregateFunction::name))
          .toList();

  private static final Map<String, AggregateFunction> BY_NAME =
      ALL.stream()
          .collect(Collectors.toUnmodifiableMap(AggregateFunction::name, Function.identity()));

  /// Parsed on first use.
  private static final Map<String, List<Signature>> OVERLOADS = new ConcurrentHashMap<>();

  private AggregateFunctions() {}

  public static Set<String> names() {
    return BY_NAME.keySet();
  }

  /// Their section of the function reference.
  public static Chapter chapter() {
    return new Chapter("Aggregates", ALL.stream().map(AggregateFunction::entry).toList());
  }

  /// The ways to call a function, in order of preference. Empty if there is no such function.
  public static List<Signature> overloads(String name) {
    AggregateFunction function = BY_NAME.get(name);
    return function == null
        ? List.of()
        : OVERLOADS.computeIfAbsent(name, _ -> function.overloads());
  }

  /// The type of a call, which is its overload's unless no signature can spell it.
  public static Type resultType(String name, List<Type> arguments, Type ofOverload) {
    return name.startsWith("approx_top_") ? TopValues.resultType(arguments) : ofOverload;
  }

  /// An empty accumulator for a call whose arguments match one of the overloads.
  ///
  /// @throws FreshetException if the call has a modifier that its function does not take
  public static Accumulator create(Aggregation call) {
    if (call.having() != null) {
      return new AtExtreme(
          call.having().of(), call.inputTypes().getLast(), call.having().greatest());
    }
    return Objects.requireNonNull(BY_NAME.get(call.function()), call.function()).create(call);
  }

  /// The type of the vectors that a call's accumulators give and merge.
  public static Type stateType(Aggregation call) {
    return create(call).state(0, 0, Allocator.HEAP).type();
  }
}
