package dev.freshet.engine.function.aggregate;

import dev.freshet.engine.function.Accumulator;
import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.function.Chapter;
import dev.freshet.engine.function.Signature;
import dev.freshet.storage.error.FreshetException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;

/// The one declaration of an aggregate function, which feeds analysis, execution and the manual.
record AggregateFunction(
    Chapter.Entry entry, Set<Modifier> modifiers, Function<Aggregation, Accumulator> accumulators) {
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
    return entry.usage().substring(0, entry.usage().indexOf('(')).toLowerCase(Locale.ROOT);
  }

  List<Signature> overloads() {
    return entry.signatures().stream().flatMap(text -> Signature.parse(text).stream()).toList();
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
