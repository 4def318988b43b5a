package dev.freshet.engine.function.aggregate;

import dev.freshet.engine.function.Accumulator;
import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.function.Signature;
import dev.freshet.engine.function.TypePattern;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.ScalarType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;

/// The one declaration of an aggregate function, which feeds analysis, execution and the manual.
///
/// @param usage how it is called, starting with its name
/// @param signatures the types that it takes and gives
/// @param example a query without its SELECT, whose value is that of the expression `result`
record AggregateFunction(
    String usage,
    List<String> signatures,
    String summary,
    String example,
    String result,
    Set<Modifier> modifiers,
    Function<Aggregation, Accumulator> accumulators) {
  /// What a call may have besides its arguments.
  enum Modifier {
    DISTINCT,
    IGNORE_NULLS,
    ORDER_BY,
    LIMIT;

    boolean isIn(Aggregation call) {
      return switch (this) {
        case DISTINCT -> call.distinct();
        case IGNORE_NULLS -> call.ignoreNulls();
        case ORDER_BY -> !call.order().isEmpty();
        case LIMIT -> call.limit() != Long.MAX_VALUE;
      };
    }
  }

  String name() {
    return usage.substring(0, usage.indexOf('(')).toLowerCase(Locale.ROOT);
  }

  List<Signature> overloads() {
    List<Signature> overloads = new ArrayList<>();
    for (String signature : signatures) {
      List<TypePattern> types =
          Arrays.stream(signature.split(" -> |, ", -1))
              .filter(name -> !name.isBlank())
              .<TypePattern>map(
                  name ->
                      name.matches("ANY|ORDERABLE|ARRAY")
                          ? TypePattern.Generic.valueOf(name)
                          : new TypePattern.Exactly(ScalarType.valueOf(name)))
              .toList();
      overloads.add(new Signature(types.subList(0, types.size() - 1), false, types.getLast()));
    }
    return overloads;
  }

  Accumulator create(Aggregation call) {
    for (Modifier modifier : Modifier.values()) {
      if (modifier.isIn(call) && !modifiers.contains(modifier)) {
        throw FreshetException.invalidQuery(
            "Aggregate function %s does not support %s in arguments"
                .formatted(name().toUpperCase(Locale.ROOT), modifier.name().replace('_', ' ')));
      }
    }
    return call.distinct()
        ? new Distinct(call, () -> accumulators.apply(call))
        : accumulators.apply(call);
  }
}
