package dev.freshet.sql.relation;

import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Exchange.Distribution;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.JoinKind;
import dev.freshet.engine.plan.Stage.Placement;
import dev.freshet.engine.plan.Step.Phase;
import dev.freshet.engine.plan.WindowCall;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.vector.SortKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A bag of rows. Each column id is defined in one place in a plan, so a WITH table or a view is
/// analyzed anew, with new ids, for each use.
public sealed interface Relation {
  /// Some of a table's columns: `columns` and `stored` are parallel.
  ///
  /// @param share how much of the table to read, which is 1 unless it is sampled
  record Scan(Entity.Table table, List<Column> columns, List<TableColumn> stored, double share)
      implements Relation {}

  /// Rows of expressions that name no column. A SELECT with no FROM reads one empty row.
  record Values(List<Column> columns, List<List<Expr>> rows) implements Relation {}

  record Filter(Relation input, Expr condition) implements Relation {}

  /// Exactly these columns. One that passes through is assigned to itself.
  record Project(Relation input, List<Assignment> assignments) implements Relation {}

  /// A column and its value.
  record Assignment(Column column, Expr value) {}

  /// A join whose sides do not name each other's columns. A cross join is INNER, on TRUE.
  record Join(JoinKind kind, Relation left, Relation right, Expr condition) implements Relation {
    public Join mirroredAs(JoinKind newKind) {
      return new Join(newKind, /* left= */ right, /* right= */ left, condition);
    }
  }

  /// The keys, which keep their ids, then the measures. DISTINCT is keys alone.
  record Aggregate(Relation input, List<Column> keys, List<Measure> measures) implements Relation {}

  /// A column, and the aggregate of `inputs` that it holds.
  record Measure(Column column, Aggregation aggregation, List<Column> inputs) {}

  /// Each input row with the values of some functions over the rows that share its `partition`.
  record Window(
      Relation input, List<Column> partition, List<SortKey> order, List<Analytic> functions)
      implements Relation {}

  /// A column, and the window function of `inputs` that it holds.
  record Analytic(Column column, WindowCall call, List<Column> inputs) {}

  record Sort(Relation input, List<SortKey> keys) implements Relation {}

  record Limit(Relation input, long offset, long count) implements Relation {
    /// How many input rows it reads at most.
    public long end() {
      return offset + Math.min(count, Long.MAX_VALUE - offset);
    }
  }

  /// The rows of every input. `sources` has, for each input, its columns that become `columns`.
  record UnionAll(List<Relation> inputs, List<List<Column>> sources, List<Column> columns)
      implements Relation {}

  /// Each input row with each element of its `array` that meets `condition`. If `outer`, a row with
  /// none comes out once, with NULLs.
  record Unnest(
      Relation input, Expr array, Column element, Column offset, Expr condition, boolean outer)
      implements Relation {}

  /// Each input row with the columns of `subquery`, which may name the columns of this input and of
  /// any enclosing one, and always has exactly one row.
  ///
  /// Analysis makes a scalar subquery so by aggregating it to a count and any value. The expression
  /// that uses it raises the error for a count above one, and so only where it is evaluated.
  record ApplyScalar(Relation input, Relation subquery) implements Relation {}

  /// Each input row with `EXISTS (subquery)` in `mark`. The subquery may be correlated.
  record ApplyExists(Relation input, Relation subquery, Column mark) implements Relation {}

  /// Each input row with `value IN (SELECT candidate FROM subquery)` in `mark`. The two have one
  /// type, and the subquery may be correlated.
  record ApplyIn(Relation input, Expr value, Relation subquery, Column candidate, Column mark)
      implements Relation {}

  /// The rows of `base`, and of `step` again and again until it gives none. In `step`, the
  /// [Reference] with this `id` reads the rows of the round before, which are named `previous`. It
  /// is run, and replaced with its rows, before the query around it is planned.
  ///
  /// @param sources the columns of `base` and of `step` that become `columns`
  record Recursion(
      int id,
      Relation base,
      Relation step,
      List<List<Column>> sources,
      List<Column> previous,
      List<Column> columns)
      implements Relation {}

  // Only planning makes the nodes from here on.

  /// Each left row with `mark`: the three-valued OR of `test` over the right rows that `condition`
  /// matches it with, and FALSE if there are none.
  record MarkJoin(Relation left, Relation right, Expr condition, Expr test, Column mark)
      implements Relation {}

  /// The first `count` rows of a sort.
  record TopN(Relation input, List<SortKey> keys, long count) implements Relation {}

  /// The rows of `body`, in which each [Reference] with this `id` reads `shared`, some columns of
  /// `definition`. That is computed once.
  record Share(int id, Relation definition, List<Column> shared, Relation body)
      implements Relation {}

  /// The rows of an enclosing [Share]'s definition, with its `sources` as `columns`. One reference
  /// may keep their ids.
  record Reference(int id, List<Column> sources, List<Column> columns) implements Relation {}

  // The nodes from here on say how the work is done, and come after every rewrite.

  /// The end of a stage. The rows go on to one that runs at `placement`.
  record Exchange(Relation input, Distribution distribution, List<Column> keys, Placement placement)
      implements Relation {}

  /// A join as the engine runs it. `mark` is for the two kinds that have one.
  record HashJoin(
      JoinKind kind,
      Relation probe,
      Relation build,
      List<HashKey> keys,
      Expr residual,
      @Nullable Column mark)
      implements Relation {
    /// The keys and the residual, as one condition.
    public Expr condition() {
      return Expressions.and(Lists.concat(Lists.map(keys, HashKey::toExpr), List.of(residual)));
    }
  }

  /// Columns of a hash join's two sides that must be equal.
  record HashKey(Column probe, Column build, boolean nullSafe) {
    Expr toExpr() {
      return Expressions.test(nullSafe ? Operators.NOT_DISTINCT : Operators.EQUAL, probe, build);
    }
  }

  /// One part of an aggregation. All but the last give a column of state for each measure.
  record AggregatePhase(Relation input, Phase phase, List<Column> keys, List<Measure> measures)
      implements Relation {}
}
