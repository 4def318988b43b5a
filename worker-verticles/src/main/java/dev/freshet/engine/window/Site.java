package dev.freshet.engine.window;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.function.Accumulator;
import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.function.aggregate.AggregateFunctions;
import dev.freshet.engine.plan.WindowCall;
import dev.freshet.storage.vector.SortKey;
import java.util.List;

/// What a [PageFunction] is made from.
///
/// @param inputs the positions of the arguments that are not constants
record Site(WindowCall call, List<Integer> inputs, List<SortKey> order, Tape tape) {
  Tape.Cursor argument() {
    return tape.new Cursor(inputs.getFirst());
  }

  Number number() {
    return (Number) requireNonNull(call.constants().getFirst().value());
  }

  Aggregation aggregation() {
    return requireNonNull(call.aggregation());
  }

  Accumulator newAccumulator() {
    return AggregateFunctions.create(aggregation());
  }
}
