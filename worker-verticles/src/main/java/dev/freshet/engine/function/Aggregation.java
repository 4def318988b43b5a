package dev.freshet.engine.function;

import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.SortKey;
import java.util.List;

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
    long limit) {
  public Aggregation {
    inputTypes = List.copyOf(inputTypes);
    order = List.copyOf(order);
  }

  public Aggregation withoutDistinct() {
    return new Aggregation(function, inputTypes, arity, type, false, ignoreNulls, order, limit);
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
