package dev.freshet.sql.planning.join;

import dev.freshet.engine.expression.Traits;
import dev.freshet.engine.plan.Expr;
import dev.freshet.sql.planning.condition.Equality;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relations;
import dev.freshet.storage.type.ScalarType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/// A join's condition, as equalities to look rows up by and the rest, which tests each pair found.
record JoinKeys(List<Equality> equalities, Expr residual) {
  static JoinKeys of(Expr condition, Relation left, Relation right) {
    BitSet leftIds = Relations.columnIds(left);
    BitSet rightIds = Relations.columnIds(right);
    List<Equality> keys = new ArrayList<>();
    List<Expr> residual = new ArrayList<>();
    for (Expr conjunct : Expressions.conjuncts(condition)) {
      Optional<Equality> key = Equality.between(conjunct, leftIds, rightIds);
      if (key.isPresent() && Traits.mayFail(conjunct)) {
        key = keys.isEmpty() ? shielded(key.get(), residual, leftIds, rightIds) : Optional.empty();
      }
      if (key.isEmpty()) {
        residual.add(conjunct);
      } else if (key.get().left().type() instanceof ScalarType) {
        keys.add(key.get());
      } else {
        // Equal STRUCTs are not distinct, but with a NULL field the reverse does not hold.
        keys.add(new Equality(key.get().left(), key.get().right(), true));
        if (!key.get().nullSafe()) {
          residual.add(conjunct);
        }
      }
    }
    return new JoinKeys(keys, Expressions.and(residual));
  }

  /// A key is computed for every row of its side. So one that may fail is computed only where the
  /// conjuncts before it hold, which takes each of them to name one side.
  private static Optional<Equality> shielded(
      Equality key, List<Expr> earlier, BitSet leftIds, BitSet rightIds) {
    List<Expr> onLeft = Lists.filter(earlier, it -> !Expressions.names(it, rightIds));
    List<Expr> onRight = Lists.filter(earlier, it -> !Expressions.names(it, leftIds));
    if (!earlier.stream()
        .allMatch(it -> (onLeft.contains(it) || onRight.contains(it)) && !Traits.isVolatile(it))) {
      return Optional.empty();
    }
    return Optional.of(
        new Equality(where(onLeft, key.left()), where(onRight, key.right()), key.nullSafe()));
  }

  private static Expr where(List<Expr> conditions, Expr value) {
    return Expressions.onlyIf(Expressions.and(conditions), value);
  }
}
