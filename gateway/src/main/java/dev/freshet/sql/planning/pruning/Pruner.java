package dev.freshet.sql.planning.pruning;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.expression.Evaluator;
import dev.freshet.engine.function.Environment;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation.Scan;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.segment.ColumnStatistics;
import dev.freshet.storage.segment.Segment;
import dev.freshet.storage.segment.SegmentSplit;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/// Prunes the scans of one query. A row group lies within one partition, so a partition is pruned
/// when all its row groups are.
public final class Pruner {
  private final Segments segments;
  private final Environment environment;
  private final Map<Request, List<SegmentSplit>> answers = new HashMap<>();

  /// Estimates and the final plan ask about the same scan, through different nodes.
  private record Request(String tableId, Expr condition) {}

  public Pruner(Segments segments, Environment environment) {
    this.segments = segments;
    this.environment = environment;
  }

  /// The row groups that may have a row that meets `condition`, in the order of the files.
  public List<SegmentSplit> splits(Scan scan, Expr condition) {
    return answers.computeIfAbsent(
        new Request(scan.table().id(), condition), _ -> prune(scan, condition));
  }

  private List<SegmentSplit> prune(Scan scan, Expr condition) {
    MayMatch rewriter = new MayMatch(environment);
    Optional<Evaluator> mayMatch = compile(rewriter, condition);
    Map<Column, TableColumn> stored = Lists.zip(scan.columns(), scan.stored());
    List<TableColumn> read = Lists.map(rewriter.columns(), it -> requireNonNull(stored.get(it)));
    segments.prepare(scan.table().files(), read);
    List<SegmentSplit> splits = new ArrayList<>();
    for (DataFile file : scan.table().files()) {
      Segment segment = segments.open(file);
      int groups = segment.rangeCount();
      Vector kept =
          mayMatch
              .map(
                  it ->
                      it.evaluate(statistics(segment, read), Selection.all(groups), Allocator.HEAP))
              .orElse(null);
      for (int group = 0; group < groups; group++) {
        if (kept == null || Objects.equals(kept.get(group), true)) {
          splits.add(new SegmentSplit(file, segment.firstRow(group), segment.rows(group)));
        }
      }
    }
    return splits;
  }

  /// Empty if the condition rules nothing out.
  private Optional<Evaluator> compile(MayMatch rewriter, Expr condition) {
    try {
      Expr mayMatch = rewriter.mayBe(true, condition);
      return mayMatch.equals(Expr.TRUE)
          ? Optional.empty()
          : Optional.of(Evaluator.compile(mayMatch, environment));
    } catch (FreshetException _) {
      // A bad time zone, say. The scan raises it, if any row gets that far.
      return Optional.empty();
    }
  }

  private static Batch statistics(Segment segment, List<TableColumn> columns) {
    int groups = segment.rangeCount();
    List<Vector> vectors = new ArrayList<>();
    for (TableColumn column : columns) {
      ColumnStatistics statistics = segment.statistics(column);
      long[] hasNulls = new long[groups];
      long[] hasValues = new long[groups];
      for (int group = 0; group < groups; group++) {
        hasNulls[group] = statistics.nullCount()[group] > 0 ? 1 : 0;
        hasValues[group] = statistics.nullCount()[group] < segment.rows(group) ? 1 : 0;
      }
      vectors.add(statistics.min());
      vectors.add(statistics.max());
      vectors.add(new LongVector(ScalarType.BOOL, groups, hasNulls, null));
      vectors.add(new LongVector(ScalarType.BOOL, groups, hasValues, null));
    }
    return new Batch(groups, vectors);
  }
}
