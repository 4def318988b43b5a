package dev.freshet.sql.planning.pruning;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.expression.Condition;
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
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.HiddenColumns;
import dev.freshet.storage.table.Positions;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Prunes the scans of one query. Each range of a file has statistics of its own, so one test
/// prunes by partition, by clustering and by any other column, however the file was written.
public final class Pruner {
  private final Segments segments;
  private final Environment environment;

  /// Estimates and the final plan ask about the same scan, through different nodes. One table may
  /// be read at two of its versions, which share an id.
  private final IdentityHashMap<Entity.Table, Map<Expr, List<SegmentSplit>>> answers =
      new IdentityHashMap<>();

  public Pruner(Segments segments, Environment environment) {
    this.segments = segments;
    this.environment = environment;
  }

  /// The ranges that may have a live row that meets `condition`, in the order of the files.
  public List<SegmentSplit> splits(Scan scan, Expr condition) {
    return answers
        .computeIfAbsent(scan.table(), _ -> new HashMap<>())
        .computeIfAbsent(condition, _ -> prune(scan, condition));
  }

  private List<SegmentSplit> prune(Scan scan, Expr condition) {
    MayMatch rewriter = new MayMatch(environment);
    Optional<Condition> mayMatch = compile(rewriter, condition);
    Map<Column, TableColumn> stored = Lists.zip(scan.columns(), scan.stored());
    List<TableColumn> read = Lists.map(rewriter.columns(), it -> requireNonNull(stored.get(it)));
    segments.prepare(scan.table().files(), read);
    List<SegmentSplit> splits = new ArrayList<>();
    List<DataFile> files = scan.table().files();
    for (int index = 0; index < files.size(); index++) {
      DataFile file = files.get(index);
      Segment segment = segments.open(file);
      Selection all = Selection.all(segment.rangeCount());
      Selection kept =
          all.size() == 0 || mayMatch.isEmpty()
              ? all
              : mayMatch.get().select(statistics(segment, read), all, Allocator.HEAP);
      addSplits(splits, file, index, scan.table().deleted(file), segment, kept);
    }
    return splits;
  }

  /// Neighbours in one row group make one split.
  private static void addSplits(
      List<SegmentSplit> splits,
      DataFile file,
      int fileIndex,
      Positions deleted,
      Segment segment,
      Selection ranges) {
    int from = 0;
    int to = 0;
    for (int i = 0; i < ranges.size(); i++) {
      int range = ranges.rows()[i];
      int first = segment.firstRow(range);
      int end = first + segment.rows(range);
      if (deleted.count(first, end) == end - first) {
        continue;
      }
      if (first != to || segment.startsRowGroup(range)) {
        addSplit(splits, file, fileIndex, deleted, from, to);
        from = first;
      }
      to = end;
    }
    addSplit(splits, file, fileIndex, deleted, from, to);
  }

  private static void addSplit(
      List<SegmentSplit> splits, DataFile file, int index, Positions deleted, int from, int to) {
    if (from < to) {
      splits.add(new SegmentSplit(file, index, from, to - from, deleted.slice(from, to)));
    }
  }

  /// Empty if the condition rules nothing out.
  private Optional<Condition> compile(MayMatch rewriter, Expr condition) {
    try {
      Expr mayMatch = rewriter.mayBe(true, condition);
      return mayMatch.equals(Expr.TRUE)
          ? Optional.empty()
          : Optional.of(Condition.compile(mayMatch, environment));
    } catch (FreshetException _) {
      // A bad time zone, say. The scan raises it, if any row gets that far.
      return Optional.empty();
    }
  }

  private static Batch statistics(Segment segment, List<TableColumn> columns) {
    int ranges = segment.rangeCount();
    List<Vector> vectors = new ArrayList<>();
    for (TableColumn column : columns) {
      ColumnStatistics statistics = segment.statistics(column);
      boolean computed = column.equals(HiddenColumns.ADDRESS);
      long[] hasNulls = new long[ranges];
      long[] hasValues = new long[ranges];
      for (int range = 0; range < ranges; range++) {
        hasNulls[range] = statistics.nullCount()[range] > 0 ? 1 : 0;
        hasValues[range] = computed || statistics.nullCount()[range] < segment.rows(range) ? 1 : 0;
      }
      vectors.add(statistics.min());
      vectors.add(statistics.max());
      vectors.add(new LongVector(ScalarType.BOOL, ranges, hasNulls, null));
      vectors.add(new LongVector(ScalarType.BOOL, ranges, hasValues, null));
    }
    return new Batch(ranges, vectors);
  }
}
