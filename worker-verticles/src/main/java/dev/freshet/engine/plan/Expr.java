package dev.freshet.engine.plan;

import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A typed expression.
public sealed interface Expr {
  Literal TRUE = new Literal(true, ScalarType.BOOL);
  Literal FALSE = new Literal(false, ScalarType.BOOL);

  Type type();

  /// An input. In a logical plan `id` is unique in the query; in a stage it is a position.
  record Column(int id, Type type) implements Expr {}

  /// A constant, boxed as [Type] describes.
  record Literal(@Nullable Object value, Type type) implements Expr {}

  /// A function whose overload takes exactly the arguments' types. A `safe` call gives NULL where
  /// the function itself would fail; a failure in an argument is still raised.
  record Call(String function, List<Expr> arguments, Type type, boolean safe) implements Expr {
    public Call {
      arguments = List.copyOf(arguments);
    }

    public Call withArguments(List<Expr> newArguments) {
      return new Call(function, newArguments, type, safe);
    }
  }

  static Call call(String function, Type type, Expr... arguments) {
    return new Call(function, List.of(arguments), type, false);
  }
}
