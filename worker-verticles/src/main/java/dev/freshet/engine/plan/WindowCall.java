package dev.freshet.engine.plan;

import static dev.freshet.storage.type.ScalarType.INT64;

import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.storage.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A function as a query calls it over a window.
///
/// @param function in lower case
/// @param aggregation the call, if the function is an aggregate
/// @param constants the arguments that are the same for all rows, with defaults filled in
public record WindowCall(
    String function,
    @Nullable Aggregation aggregation,
    Type type,
    boolean ignoreNulls,
    List<Literal> constants,
    WindowFrame frame) {
  public WindowCall {
    constants = List.copyOf(constants);
  }

  public static WindowCall rowNumber() {
    return new WindowCall("row_number", null, INT64, false, List.of(), WindowFrame.PARTITION);
  }
}
