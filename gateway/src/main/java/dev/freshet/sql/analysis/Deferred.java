package dev.freshet.sql.analysis;

import dev.freshet.engine.expression.Traits;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Relation;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// The columns of one SELECT that are computed only once a clause needs them: its subqueries and
/// its aliases. Whether that is before or after grouping depends on the clause.
final class Deferred {
  sealed interface Definition {
    /// The columns that must exist first. Any that are not this SELECT's can be ignored.
    List<Column> inputs();
  }

  record Alias(Expr value) implements Definition {
    @Override
    public List<Column> inputs() {
      return Expressions.columns(value);
    }
  }

  /// `apply` adds `outputs` to a relation.
  record Subquery(List<Column> outputs, List<Column> inputs, UnaryOperator<Relation> apply)
      implements Definition {}

  private final Analysis analysis;
  private final Map<Column, Definition> pending = new HashMap<>();

  private final Set<Column> stabilized = new HashSet<>();

  Deferred(Analysis analysis) {
    this.analysis = analysis;
  }

  Column alias(String name, Expr value) {
    if (value instanceof Column column) {
      return column;
    }
    Column column = analysis.newColumn(name, value.type());
    pending.put(column, new Alias(value));
    return column;
  }

  /// A value that can be repeated and compared: one like `RAND()` gets a column of its own.
  Expr stable(Expr value) {
    if (!Traits.isVolatile(value)) {
      return value;
    }
    Column column = alias("", value);
    stabilized.add(column);
    return column;
  }

  void subquery(List<Column> outputs, List<Column> inputs, UnaryOperator<Relation> apply) {
    Subquery subquery = new Subquery(outputs, inputs, apply);
    outputs.forEach(output -> pending.put(output, subquery));
  }

  boolean isPending(Column column) {
    return pending.containsKey(column);
  }

  /// Hands over the definition of a column, once.
  @Nullable Definition take(Column column) {
    Definition definition = pending.remove(column);
    if (definition instanceof Subquery subquery) {
      subquery.outputs().forEach(pending::remove);
    }
    return definition;
  }

  /// Replaces aliases with what they stand for, but for those of [#stable].
  Expr inline(Expr value) {
    return Exprs.replaceColumns(
        value,
        column ->
            pending.get(column) instanceof Alias(Expr aliased) && !stabilized.contains(column)
                ? aliased
                : column);
  }

  /// Whether `value` uses such a column, directly or through the definitions of those it uses.
  boolean reaches(Expr value, Predicate<Column> wanted) {
    for (Column column : Expressions.columns(value)) {
      Definition definition = pending.get(column);
      if (wanted.test(column)
          || (definition != null
              && definition.inputs().stream().anyMatch(input -> reaches(input, wanted)))) {
        return true;
      }
    }
    return false;
  }
}
