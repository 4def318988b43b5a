package dev.freshet.sql.planning.condition;

import dev.freshet.engine.expression.Traits;
import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/// A conjunct that equates a value of one side of a join with a value of the other.
///
/// @param nullSafe whether it is IS NOT DISTINCT FROM, rather than `=`
public record Equality(Expr left, Expr right, boolean nullSafe) {
  /// Reads a conjunct as an equality, in either order, between sides with these columns.
  public static Optional<Equality> between(Expr conjunct, BitSet leftIds, BitSet rightIds) {
    return of(conjunct)
        .map(it -> Expressions.names(it.left, leftIds) ? it : it.mirrored())
        .filter(it -> isOf(it.left, leftIds, rightIds) && isOf(it.right, rightIds, leftIds))
        .filter(_ -> !Traits.isVolatile(conjunct));
  }

  /// Reads a conjunct as an equality of any two values.
  public static Optional<Equality> of(Expr conjunct) {
    if (conjunct instanceof Call call) {
      boolean nullSafe = call.function().equals(Operators.NOT_DISTINCT);
      if (nullSafe || call.function().equals(Operators.EQUAL)) {
        return Optional.of(
            new Equality(call.arguments().get(0), call.arguments().get(1), nullSafe));
      }
    }
    return Optional.empty();
  }

  /// The columns that a condition makes equal to `column` by `=`.
  public static List<Column> partners(Column column, Expr condition) {
    List<Column> partners = new ArrayList<>();
    for (Expr conjunct : Expressions.conjuncts(condition)) {
      if (Expressions.isCall(conjunct, Operators.EQUAL)
          && of(conjunct).orElseThrow() instanceof Equality(Column a, Column b, _)
          && a.equals(column) != b.equals(column)) {
        partners.add(a.equals(column) ? b : a);
      }
    }
    return partners;
  }

  public Equality mirrored() {
    return new Equality(/* left= */ right, /* right= */ left, nullSafe);
  }

  public Expr toExpr() {
    return Expressions.test(nullSafe ? Operators.NOT_DISTINCT : Operators.EQUAL, left, right);
  }

  private static boolean isOf(Expr value, BitSet side, BitSet otherSide) {
    return Expressions.names(value, side) && !Expressions.names(value, otherSide);
  }

  /// Whether equal values of a type are alike in every way. 0.0 and -0.0 are not, and nor are one
  /// month and thirty days.
  public static boolean meansIdentity(Type type) {
    return switch (type) {
      case ScalarType scalar -> scalar != ScalarType.FLOAT64 && scalar != ScalarType.INTERVAL;
      case ArrayType array -> meansIdentity(array.element());
      case StructType struct -> struct.fields().stream().allMatch(it -> meansIdentity(it.type()));
    };
  }
}
