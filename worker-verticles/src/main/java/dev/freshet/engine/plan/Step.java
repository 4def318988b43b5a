package dev.freshet.engine.plan;

import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.export.ExportOptions;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.SortKey;
import java.util.List;

/// One operation of a stage, over the positions of the step before it.
public sealed interface Step {
  record Filter(Expr condition) implements Step {}

  record Project(List<Expr> expressions) implements Step {}

  /// Matches each row against the rows of the exchange `build`. With no keys, every pair matches.
  ///
  /// @param residual a further condition, over the input's columns followed by the build's
  /// @param outputs positions in that same pair. A mark comes after them.
  record Join(
      JoinKind kind,
      int build,
      List<Type> probeTypes,
      List<Type> buildTypes,
      List<JoinKey> keys,
      Expr residual,
      List<Integer> outputs)
      implements Step {}

  /// Positions in a join's two sides that must be equal: by `=`, for a scalar type, or, if
  /// `nullSafe`, by IS NOT DISTINCT FROM, for any type.
  record JoinKey(int probe, int build, boolean nullSafe) {}

  /// Gives the keys, then a column for each measure. With no keys it gives one row even for no
  /// input, unless it gives state.
  record Aggregate(Phase phase, List<Column> keys, List<Measure> measures) implements Step {}

  /// An aggregate, and the positions of its inputs or, where it reads state, of that one column.
  record Measure(Aggregation aggregation, List<Integer> inputs) {}

  /// The part of an aggregation that a step does.
  enum Phase {
    /// Rows to state. A group may come out more than once.
    PARTIAL,
    /// State to state, in an intermediate mixer. A group may come out more than once.
    MERGE,
    /// State to results.
    FINAL,
    /// Rows to results, where each group is whole within a lane.
    SINGLE;

    public boolean readsState() {
      return this == MERGE || this == FINAL;
    }

    public boolean writesState() {
      return this == PARTIAL || this == MERGE;
    }
  }

  /// Gives the lane's first `limit` rows in order; `Long.MAX_VALUE` gives them all.
  record Sort(List<SortKey> keys, long limit) implements Step {}

  /// Gives its input, which is sorted by `partition` and then by `order`, and a column for each
  /// function.
  record Window(List<Integer> partition, List<SortKey> order, List<Analytic> functions)
      implements Step {}

  /// A window function, and the positions of its inputs.
  record Analytic(WindowCall call, List<Integer> inputs) {}

  record Limit(long offset, long count) implements Step {}

  /// Gives a row for each element of the ARRAY at position `array`.
  ///
  /// @param condition which of them to keep, over the input's columns, the element and its offset
  /// @param outer whether a row with no element kept comes out once, with NULL for those two
  /// @param outputs positions among those same columns
  record Unnest(int array, Expr condition, boolean outer, List<Integer> outputs) implements Step {}

  /// Writes its input to users' files, under keys that start with `keyPrefix`.
  ///
  /// @param fileBytes the size at which a lane starts another file; `Long.MAX_VALUE` for one in all
  record Export(List<Field> fields, ExportOptions options, String keyPrefix, long fileBytes)
      implements Step {}

  /// Writes its input, which has the layout's columns and then the `hidden` ones, to new segments
  /// of a dataset. It gives [Written] rows, and commits nothing.
  record Write(DatasetName dataset, Layout layout, List<TableColumn> hidden, Removes removes)
      implements Step {
    public Write(DatasetName dataset, Layout layout) {
      this(dataset, layout, List.of(), Removes.NOTHING);
    }
  }

  /// Which rows a write takes from its table. If any, its input has two more columns: the
  /// [dev.freshet.storage.table.RowAddress] of a row to remove, or NULL, and a BOOL that says
  /// whether to write a row.
  enum Removes {
    NOTHING,
    ROWS,
    ROWS_ONCE_EACH;

    /// Called on finding that a row is removed again.
    public void checkRepeat() {
      if (this == ROWS_ONCE_EACH) {
        throw FreshetException.invalidQuery(
            "UPDATE/MERGE must match at most one source row for each target row");
      }
    }
  }
}
