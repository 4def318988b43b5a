package dev.freshet.sql.planning;

import dev.freshet.engine.function.Environment;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Source;
import dev.freshet.sql.planning.pruning.PartitionFilter;
import dev.freshet.sql.planning.pruning.Pruner;
import dev.freshet.sql.planning.pruning.ScanBill;
import dev.freshet.sql.planning.pruning.VisibleRows;
import dev.freshet.sql.planning.rule.Rewriter;
import dev.freshet.sql.planning.rule.Rule;
import dev.freshet.sql.planning.rule.Rules;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Filter;
import dev.freshet.sql.relation.Relation.Scan;
import dev.freshet.storage.segment.SegmentSplit;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.type.Longs;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/// A filtered scan with no query around it, for a reader that takes the splits in order.
///
/// @param splits what pruning has left, in the order of the table's files
public record LoneScan(Source.Scan source, List<SegmentSplit> splits, long bytesProcessed) {

  /// Plans a filter over a scan, which gives the `wanted` columns or parts of them.
  public static LoneScan plan(
      Filter filter, List<TableColumn> wanted, Segments segments, Environment environment) {
    Scan whole = (Scan) filter.input();
    Instant now = Longs.instant(environment.startMicros());
    Scan scan = (Scan) new VisibleRows(segments, now).restrict(whole);
    Expr condition = simplify(filter, environment);
    PartitionFilter.check(scan, condition);
    List<SegmentSplit> splits =
        condition.equals(Expr.FALSE)
            ? List.of()
            : new Pruner(segments, environment).splits(scan, condition);

    List<TableColumn> read = new ArrayList<>(wanted);
    Map<Column, Column> positions = new HashMap<>();
    for (Column column : Expressions.columns(condition)) {
      TableColumn stored = scan.stored().get(scan.columns().indexOf(column));
      if (!read.contains(stored)) {
        read.add(stored);
      }
      positions.put(column, new Column(read.indexOf(stored), column.type()));
    }
    List<Expr> filters =
        Lists.map(Expressions.conjuncts(condition), it -> Expressions.substitute(it, positions));
    var bill = new ScanBill(segments);
    bill.add(new Scan(scan.table(), List.of(), read, 1), splits);
    List<Integer> outputs = IntStream.range(0, wanted.size()).boxed().toList();
    return new LoneScan(
        new Source.Scan(read, filters, List.of(), outputs), splits, bill.bytesProcessed());
  }

  private static Expr simplify(Filter filter, Environment environment) {
    Relation simple =
        new Rewriter(Rules.simplifying(environment), Rule.Observer.NONE).rewrite(filter);
    return switch (new Rewriter(Rules.finishing(), Rule.Observer.NONE).rewrite(simple)) {
      case Filter(Scan _, Expr condition) -> condition;
      case Scan _ -> Expr.TRUE;
      case Relation.Values none when none.rows().isEmpty() -> Expr.FALSE;
      default -> filter.condition();
    };
  }
}
