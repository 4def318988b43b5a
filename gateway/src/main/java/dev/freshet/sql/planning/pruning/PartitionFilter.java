package dev.freshet.sql.planning.pruning;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation.Scan;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.table.TableName;
import java.util.List;

/// Enforces a table's `require_partition_filter`.
public final class PartitionFilter {
  private static final String INGESTION_NAMES =
      "'_PARTITION_LOAD_TIME', '_PARTITIONDATE', '_PARTITIONTIME'";

  private PartitionFilter() {}

  /// Takes the condition that has reached the scan, from whichever clause or view.
  public static void check(Scan scan, Expr condition) {
    Entity.Table table = scan.table();
    Partitioning partitioning = table.layout().partitioning();
    if (partitioning == null || !table.metadata().requiresPartitionFilter()) {
      return;
    }
    int at = Lists.map(scan.stored(), TableColumn::id).indexOf(partitioning.columnId());
    if (at >= 0 && constrains(condition, scan.columns().get(at))) {
      return;
    }
    TableName name = table.name();
    throw FreshetException.invalidQuery(
        "Cannot query over table '%s.%s.%s' without a filter over column(s) %s that can be used for partition elimination"
            .formatted(
                name.dataset().project(),
                name.dataset().dataset(),
                name.table(),
                table
                    .layout()
                    .column(partitioning.columnId())
                    .map(column -> "'" + column.name() + "'")
                    .orElse(INGESTION_NAMES)));
  }

  /// Whether every row that meets the condition has met a test of this column alone.
  private static boolean constrains(Expr condition, Column column) {
    List<Expr> all = Expressions.conjuncts(condition);
    if (all.size() > 1) {
      return all.stream().anyMatch(part -> constrains(part, column));
    }
    List<Expr> any = Expressions.disjuncts(condition);
    return any.size() > 1
        ? any.stream().allMatch(part -> constrains(part, column))
        : Expressions.columns(condition).equals(List.of(column));
  }
}
