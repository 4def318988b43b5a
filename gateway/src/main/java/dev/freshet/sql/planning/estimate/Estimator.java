package dev.freshet.sql.planning.estimate;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.engine.plan.JoinKind;
import dev.freshet.sql.planning.condition.Equality;
import dev.freshet.sql.planning.pruning.Pruner;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Aggregate;
import dev.freshet.sql.relation.Relation.AggregatePhase;
import dev.freshet.sql.relation.Relation.ApplyExists;
import dev.freshet.sql.relation.Relation.ApplyIn;
import dev.freshet.sql.relation.Relation.ApplyScalar;
import dev.freshet.sql.relation.Relation.Exchange;
import dev.freshet.sql.relation.Relation.Filter;
import dev.freshet.sql.relation.Relation.HashJoin;
import dev.freshet.sql.relation.Relation.Join;
import dev.freshet.sql.relation.Relation.Limit;
import dev.freshet.sql.relation.Relation.MarkJoin;
import dev.freshet.sql.relation.Relation.Project;
import dev.freshet.sql.relation.Relation.Reference;
import dev.freshet.sql.relation.Relation.Scan;
import dev.freshet.sql.relation.Relation.Share;
import dev.freshet.sql.relation.Relation.Sort;
import dev.freshet.sql.relation.Relation.TopN;
import dev.freshet.sql.relation.Relation.UnionAll;
import dev.freshet.sql.relation.Relation.Unnest;
import dev.freshet.sql.relation.Relation.Values;
import dev.freshet.sql.relation.Relations;
import dev.freshet.storage.segment.SegmentSplit;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.type.ScalarType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Estimates the nodes of one query's plans, on demand, and remembers what it found.
public final class Estimator {
  private static final double USUAL_ARRAY_LENGTH = 4;
  private static final double USUAL_VALUE_BYTES = 24;

  /// Keeps the product of many joins finite.
  private static final double MAX_ROWS = 1e30;

  private final Segments segments;
  private final Pruner pruner;
  private final Map<Integer, Relation> definitions = new HashMap<>();
  private final IdentityHashMap<Relation, Double> rows = new IdentityHashMap<>();
  private final IdentityHashMap<Relation, BitSet> columnIds = new IdentityHashMap<>();
  private final IdentityHashMap<Relation, Map<Column, Spread>> spreads = new IdentityHashMap<>();

  /// For `root`, and any plan that is made from its parts.
  public Estimator(Segments segments, Pruner pruner, Relation root) {
    this.segments = segments;
    this.pruner = pruner;
    noteDefinitions(root);
  }

  /// Learns of the shared relations in a plan, so that it can estimate references to them.
  public void noteDefinitions(Relation relation) {
    if (relation instanceof Share share) {
      definitions.put(share.id(), share.definition());
    }
    Relations.inputs(relation).forEach(this::noteDefinitions);
  }

  /// How many rows a relation gives: at least one.
  public double rows(Relation relation) {
    Double known = rows.get(relation);
    if (known == null) {
      double count = count(relation);
      known = Double.isNaN(count) ? MAX_ROWS : Math.clamp(count, 1, MAX_ROWS);
      rows.put(relation, known);
    }
    return known;
  }

  /// The values of one of a relation's columns.
  public Spread spread(Relation relation, Column column) {
    Map<Column, Spread> known = spreads.computeIfAbsent(relation, _ -> new HashMap<>());
    Spread spread = known.get(column);
    if (spread == null) {
      spread = trace(relation, column).atMost(rows(relation));
      known.put(column, spread);
    }
    return spread;
  }

  /// The share of a relation's rows that meet a condition.
  public double share(Relation relation, Expr condition) {
    return over(relation).apply(condition);
  }

  /// The average size of a column's values. `origin` is the scan that reads it, if one does.
  public double valueBytes(Column column, @Nullable Scan origin) {
    if (column.type() instanceof ScalarType type
        && type != ScalarType.STRING
        && type != ScalarType.BYTES) {
      return Long.BYTES;
    }
    if (origin == null) {
      return USUAL_VALUE_BYTES;
    }
    TableColumn stored = origin.stored().get(origin.columns().indexOf(column));
    long bytes =
        origin.table().files().stream()
            .mapToLong(it -> segments.open(it).totals(stored).logicalBytes())
            .sum();
    return Math.max(1, (double) bytes / Spread.writtenRows(origin));
  }

  private double count(Relation relation) {
    return switch (relation) {
      case Scan scan -> Spread.rowsOf(scan);
      case Values values -> values.rows().size();
      case Filter(Scan scan, Expr condition) ->
          Math.min(
              rows(scan) * share(scan, condition),
              pruner.splits(scan, condition).stream().mapToDouble(SegmentSplit::liveRows).sum());
      case Filter(Relation input, Expr condition) -> rows(input) * share(input, condition);
      case Join it -> joinRows(it.kind(), it.left(), it.right(), it.condition());
      case HashJoin it -> joinRows(it.kind(), it.probe(), it.build(), it.condition());
      case Aggregate it -> groups(it.input(), it.keys());
      case AggregatePhase it -> groups(it.input(), it.keys());
      case Limit it -> Math.min(rows(it.input()), (double) it.count());
      case TopN it -> Math.min(rows(it.input()), (double) it.count());
      case UnionAll union -> union.inputs().stream().mapToDouble(this::rows).sum();
      case Unnest it -> rows(it.input()) * length(it.array());
      case Relation.Window window -> rows(window.input());
      case Relation.Recursion _ ->
          throw new IllegalArgumentException("A recursion is run, not planned");
      case Share share -> rows(share.body());
      case Reference reference -> rows(definition(reference));
      case Project _, Sort _, Exchange _, MarkJoin _, ApplyScalar _, ApplyExists _, ApplyIn _ ->
          rows(Relations.inputs(relation).getFirst());
    };
  }

  private double joinRows(JoinKind kind, Relation left, Relation right, Expr condition) {
    Selectivity pairs = new Selectivity(it -> spread(gives(left, it) ? left : right, it));
    List<JoinRows.KeySpreads> keys = new ArrayList<>();
    List<Expr> residual = new ArrayList<>();
    for (Expr conjunct : Expressions.conjuncts(condition)) {
      Equality.between(conjunct, idsOf(left), idsOf(right))
          .ifPresentOrElse(
              it ->
                  keys.add(
                      new JoinRows.KeySpreads(
                          pairs.spreadOf(it.left()), pairs.spreadOf(it.right()))),
              () -> residual.add(conjunct));
    }
    // A conjunct on one side has been counted there already, through its safe copy.
    residual.removeIf(
        it -> !Expressions.names(it, idsOf(left)) || !Expressions.names(it, idsOf(right)));
    return new JoinRows(rows(left), rows(right), keys, pairs.apply(Expressions.and(residual)))
        .of(kind);
  }

  /// Keys from one table have no more combinations than it has rows.
  private double groups(Relation input, List<Column> keys) {
    double groups = 1;
    IdentityHashMap<Scan, Double> byTable = new IdentityHashMap<>();
    for (Column key : keys) {
      Spread spread = spread(input, key);
      Scan origin = spread.origin();
      if (origin == null) {
        groups *= spread.distinct();
      } else {
        byTable.merge(origin, spread.distinct(), (a, b) -> Math.min(a * b, rows(origin)));
      }
    }
    for (double combinations : byTable.values()) {
      groups *= combinations;
    }
    return Math.min(groups, rows(input));
  }

  private static double length(Expr array) {
    if (array instanceof Literal(List<?> elements, _)) {
      return elements.size();
    }
    if (array instanceof Call(String function, List<Expr> arguments, _, _)
        && function.equals("generate_array")) {
      List<Double> numbers =
          Lists.map(
              arguments, it -> it instanceof Literal(Number n, _) ? n.doubleValue() : Double.NaN);
      double length =
          (numbers.get(1) - numbers.get(0)) / (numbers.size() > 2 ? numbers.get(2) : 1) + 1;
      return Double.isFinite(length) ? length : USUAL_ARRAY_LENGTH;
    }
    return USUAL_ARRAY_LENGTH;
  }

  private Spread trace(Relation relation, Column column) {
    int own = Relations.ownColumns(relation).indexOf(column);
    return switch (relation) {
      case Scan scan -> Spread.ofStored(segments, scan, scan.stored().get(own));
      case Reference it -> spread(definition(it), it.sources().get(own));
      case Project it -> over(it.input()).spreadOf(it.assignments().get(own).value());
      case Aggregate it when own < it.keys().size() -> spread(it.input(), column);
      case AggregatePhase it when own < it.keys().size() -> spread(it.input(), column);
      case UnionAll it ->
          Spread.of(
              IntStream.range(0, it.inputs().size())
                  .mapToDouble(
                      i -> spread(it.inputs().get(i), it.sources().get(i).get(own)).distinct())
                  .sum());
      case Filter(Relation input, Expr condition) -> {
        Selectivity kept = over(input);
        kept.apply(
            Expressions.and(
                Lists.filter(
                    Expressions.conjuncts(condition),
                    it -> Expressions.columns(it).equals(List.of(column)))));
        yield kept.spreadOf(column);
      }
      case Join it -> joined(it.kind(), it.left(), it.right(), it.condition(), column);
      case HashJoin it when own < 0 ->
          joined(it.kind(), it.probe(), it.build(), it.condition(), column);
      default -> {
        for (Relation input : Relations.visibleInputs(relation)) {
          if (gives(input, column)) {
            yield spread(input, column);
          }
        }
        yield Spread.of(column.type() == ScalarType.BOOL ? 2 : rows(relation));
      }
    };
  }

  private Spread joined(
      JoinKind kind, Relation left, Relation right, Expr condition, Column column) {
    Spread spread = spread(gives(left, column) ? left : right, column);
    if (kind == JoinKind.INNER || kind == JoinKind.SEMI || kind == JoinKind.RIGHT_SEMI) {
      for (Column partner : Equality.partners(column, condition)) {
        spread = spread.equalTo(spread(gives(left, partner) ? left : right, partner));
      }
    }
    return spread;
  }

  private Selectivity over(Relation relation) {
    return new Selectivity(column -> spread(relation, column));
  }

  private boolean gives(Relation relation, Column column) {
    return idsOf(relation).get(column.id());
  }

  private BitSet idsOf(Relation relation) {
    BitSet ids = columnIds.get(relation);
    if (ids == null) {
      ids = Expressions.columnIds(Relations.ownColumns(relation));
      for (Relation input : Relations.visibleInputs(relation)) {
        ids.or(idsOf(input));
      }
      columnIds.put(relation, ids);
    }
    return ids;
  }

  private Relation definition(Reference reference) {
    return requireNonNull(definitions.get(reference.id()));
  }
}
