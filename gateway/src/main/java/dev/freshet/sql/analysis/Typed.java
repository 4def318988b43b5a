package dev.freshet.sql.analysis;

import static dev.freshet.storage.type.ScalarType.INT64;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;

/// A bound expression, with what coercion must know about how it was written: literals, parameters
/// and constructors convert more freely than other values of their type.
sealed interface Typed extends Argument {
  Expr expr();

  default Type type() {
    return expr().type();
  }

  @Override
  default String describe() {
    return this instanceof UntypedNull ? "NULL" : type().toString();
  }

  /// Whether any type will do for this value.
  default boolean isUntyped() {
    return this instanceof UntypedNull || this instanceof Failure;
  }

  /// A value whose type is settled.
  record Fixed(Expr expr) implements Typed {}

  /// A literal with no type name, or a parameter.
  record Constant(Literal expr) implements Typed {}

  /// A floating point literal, with the exact value of its text.
  record Decimal(Literal expr, BigDecimal exact) implements Typed {}

  /// A bare NULL, which is an INT64 unless something else is wanted.
  record UntypedNull() implements Typed {
    @Override
    public Expr expr() {
      return new Literal(null, INT64);
    }
  }

  /// A call of ERROR, which has no value and so takes any type.
  record Failure(Call expr) implements Typed {}

  /// An ARRAY or STRUCT constructor that names no type, and so converts part by part.
  record Constructed(Expr expr, List<Typed> parts) implements Typed {}

  static List<Expr> exprs(List<Typed> values) {
    return values.stream().map(Typed::expr).toList();
  }

  /// This value as seen from outside the query that computed it into `result`.
  default Typed readFrom(Expr result) {
    if (expr() instanceof Literal) {
      return this;
    }
    if (this instanceof Constructed(Expr _, List<Typed> parts) && type() instanceof StructType) {
      return new Constructed(
          result,
          IntStream.range(0, parts.size())
              .mapToObj(i -> parts.get(i).readFrom(Exprs.field(result, i)))
              .toList());
    }
    return new Fixed(result);
  }
}
