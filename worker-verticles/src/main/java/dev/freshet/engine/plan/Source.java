package dev.freshet.engine.plan;

import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.storage.format.FileColumn;
import dev.freshet.storage.format.ReadOptions;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.vector.Batch;
import java.util.List;

/// Where a stage's rows come from.
public sealed interface Source {
  /// Whether the mixer hands it out in splits.
  default boolean hasSplits() {
    return !(this instanceof Receive || this instanceof Values);
  }

  /// The splits that the mixer hands out.
  ///
  /// @param filters conditions over positions in `columns`; a row must pass all, and each sees only
  ///   the rows that passed those before it
  /// @param outputs the positions in `columns` to pass on
  record Scan(
      List<TableColumn> columns,
      List<Expr> filters,
      List<JoinFilter> joinFilters,
      List<Integer> outputs)
      implements Source {}

  /// Lets a scan drop rows whose `column` equals no value of a join's key number `key`. The join
  /// reads `exchange`, is in this stage or downstream of it, and has all its build rows on each
  /// node that runs this scan.
  record JoinFilter(int exchange, int key, Column column) {}

  /// The parts of users' files that the mixer hands out, as a `PartReader` gives them.
  record Files(List<FileColumn> columns, ReadOptions options) implements Source {}

  /// The rows of an exchange.
  record Receive(int exchange) implements Source {}

  /// Rows known when planning. The stage has one lane.
  record Values(Batch rows) implements Source {}
}
