package dev.freshet.sql.planning.stage;

import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.engine.plan.JoinKind;
import dev.freshet.sql.relation.ColumnIds;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Aggregate;
import dev.freshet.sql.relation.Relation.Assignment;
import dev.freshet.sql.relation.Relation.Filter;
import dev.freshet.sql.relation.Relation.HashJoin;
import dev.freshet.sql.relation.Relation.Measure;
import dev.freshet.sql.relation.Relation.Project;
import dev.freshet.sql.relation.Relation.Scan;
import dev.freshet.sql.relation.Relation.Sort;
import dev.freshet.sql.relation.Relation.TopN;
import dev.freshet.sql.relation.Relations;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.SortKey;
import java.util.ArrayList;
import java.util.List;

/// Finds where each row falls in a sort, from a sample of the keys, so that lanes can each sort one
/// range. The sample decides only how even the ranges are: with any sample, the order is right.
///
///     Project[share := RANGE_SHARE(sample, keys)] <- Join on TRUE <- rows
///       with Aggregate[sample := ARRAY_AGG(STRUCT(keys) ORDER BY keys)] <- TopN[RAND()] <- rows
final class SortRanges {
  private static final int MAX_SAMPLE_ROWS = 1000;

  /// Every node holds the sample, as one value that cannot spill.
  private static final double MAX_SAMPLE_BYTES = 1 << 20;

  private final ColumnIds ids;
  private final List<SortKey> order;
  private final List<Column> keys;
  private final List<Column> columns;
  private final long sampleRows;
  private final Column share;

  SortRanges(Sort sort, Sizes sizes, ColumnIds ids) {
    this.ids = ids;
    this.order = sort.keys();
    this.columns = sizes.neededColumns(sort.input());
    this.keys = Lists.map(order, key -> columns.get(Pipeline.position(key.column(), columns)));
    this.sampleRows =
        (long) Math.clamp(MAX_SAMPLE_BYTES / sizes.rowBytes(keys), 1, MAX_SAMPLE_ROWS);
    this.share = ids.create("share", ScalarType.FLOAT64);
  }

  /// Whether reading the keys again costs less than holding every row until the sample is known.
  static boolean isCheapToRepeat(Relation rows) {
    return switch (rows) {
      case Scan _ -> true;
      case Filter _, Project _ -> isCheapToRepeat(Relations.inputs(rows).getFirst());
      default -> false;
    };
  }

  /// The columns that the sort needs of its input.
  List<Column> columns() {
    return columns;
  }

  /// How far along the sort a row comes, from 0 to 1.
  Column share() {
    return share;
  }

  /// The [#columns] of `rows`, which is read twice, and the [#share].
  Relation withShares(Relation rows) {
    StructType tuple = StructType.anonymous(Lists.map(keys, Column::type));
    Column sample = ids.create("sample", new ArrayType(tuple));
    List<Expr> arguments = new ArrayList<>(List.of(sample));
    for (int i = 0; i < keys.size(); i++) {
      arguments.add(keys.get(i));
      arguments.add(new Literal(order.get(i).descending(), ScalarType.BOOL));
      arguments.add(new Literal(order.get(i).nullsFirst(), ScalarType.BOOL));
    }
    Relation sorted = inOrder(drawn(rows), tuple, sample);
    return adding(
        new HashJoin(JoinKind.INNER, rows, sorted, List.of(), Expr.TRUE, null),
        columns,
        new Assignment(share, new Call(Operators.RANGE_SHARE, arguments, share.type(), false)));
  }

  private Relation drawn(Relation rows) {
    Column lot = ids.create("lot", ScalarType.FLOAT64);
    Relation lots = adding(rows, keys, new Assignment(lot, Expr.call("rand", lot.type())));
    return new TopN(lots, List.of(SortKey.ascending(lot.id())), sampleRows);
  }

  private Relation inOrder(Relation rows, StructType type, Column sample) {
    Column tuple = ids.create("keys", type);
    List<Column> inputs = Lists.concat(List.of(tuple), keys);
    List<SortKey> byInput =
        Lists.map(
            order,
            it ->
                new SortKey(
                    Pipeline.position(it.column(), inputs), it.descending(), it.nullsFirst()));
    List<Type> types = Lists.map(inputs, Column::type);
    Aggregation list =
        new Aggregation(
            "array_agg", types, 1, sample.type(), false, false, byInput, Long.MAX_VALUE);
    Expr value = new Call(Operators.STRUCT, List.copyOf(keys), type, false);
    return new Aggregate(
        adding(rows, keys, new Assignment(tuple, value)),
        List.of(),
        List.of(new Measure(sample, list, inputs)));
  }

  private static Relation adding(Relation rows, List<Column> kept, Assignment added) {
    List<Column> eachOnce = kept.stream().distinct().toList();
    return new Project(rows, Lists.concat(Relations.passThrough(eachOnce), List.of(added)));
  }
}
