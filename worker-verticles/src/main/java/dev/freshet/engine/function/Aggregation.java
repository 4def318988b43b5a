package dev.freshet.engine.function;

import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.SortKey;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// An aggregate function as a query calls it.
///
/// @param function in lower case; `COUNT(*)` is `count` with no argument
/// @param inputTypes those of the `arity` arguments, then those of the values to order by
/// @param order the call's ORDER BY, by position among the inputs
/// @param limit the call's LIMIT, or `Long.MAX_VALUE`
public record Aggregation(
    String function,
    List<Type> inputTypes,
    int arity,
    Type type,
    boolean distinct,
    boolean ignoreNulls,
    List<SortKey> order,
    long limit,
    @Nullable Having having) {
  /// HAVING MAX or HAVING MIN: another call, over the rows whose last input is their group's
  /// extreme.
  public record Having(Aggregation of, boolean greatest) {}

  public Aggregation(
      String function,
      List<Type> inputTypes,
      int arity,
      Type type,
      boolean distinct,
      boolean ignoreNulls,
      List<SortKey> order,
      long limit) {
    this(function, inputTypes, arity, type, distinct, ignoreNulls, order, limit, null);
  }

  public Aggregation {
    inputTypes = List.copyOf(inputTypes);
    order = List.copyOf(order);
  }

  /// This call with HAVING MAX or MIN of one more input. It has a name of its own and no modifiers,
  /// so that nothing takes its state for this one's.
  public Aggregation atExtreme(Type key, boolean greatest) {
    List<Type> inputs = Stream.concat(inputTypes.stream(), Stream.of(key)).toList();
    return new Aggregation(
        greatest ? "$having_max" : "$having_min",
        inputs,
        inputs.size(),
        type,
        false,
        false,
        List.of(),
        Long.MAX_VALUE,
        new Having(this, greatest));
  }

  public Aggregation withoutDistinct() {
    return new Aggregation(
        function, inputTypes, arity, type, false, ignoreNulls, order, limit, having);
  }

  /// A call with no modifier.
  public static Aggregation of(String function, List<Type> argumentTypes, Type type) {
    return new Aggregation(
        function,
        argumentTypes,
        argumentTypes.size(),
        type,
        false,
        false,
        List.of(),
        Long.MAX_VALUE);
  }
}
