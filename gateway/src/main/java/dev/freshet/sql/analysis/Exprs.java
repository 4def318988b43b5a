package dev.freshet.sql.analysis;

import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.STRING;

import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Makes the engine's expressions for literals, constructors and fields.
final class Exprs {
  private Exprs() {}

  static Literal integer(long value) {
    return new Literal(value, INT64);
  }

  static Literal string(String value) {
    return new Literal(value, STRING);
  }

  static Expr field(Expr struct, int index) {
    Type type = ((StructType) struct.type()).fields().get(index).type();
    return Expr.call(Operators.FIELD, type, struct, integer(index));
  }

  /// An ARRAY or a STRUCT of these parts, as one literal if they all are.
  static Expr construct(Type type, List<Expr> parts) {
    List<@Nullable Object> values = new ArrayList<>();
    for (Expr part : parts) {
      if (!(part instanceof Literal literal)) {
        String function = type instanceof ArrayType ? Operators.ARRAY : Operators.STRUCT;
        return new Call(function, parts, type, false);
      }
      values.add(literal.value());
    }
    return new Literal(Collections.unmodifiableList(values), type);
  }

  static List<Type> types(List<? extends Expr> values) {
    return values.stream().map(Expr::type).toList();
  }

  static Expr replaceColumns(Expr value, Function<Column, Expr> replacement) {
    return Expressions.rewrite(
        value, node -> node instanceof Column column ? replacement.apply(column) : node);
  }
}
