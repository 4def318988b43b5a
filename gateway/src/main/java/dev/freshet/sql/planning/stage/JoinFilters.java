package dev.freshet.sql.planning.stage;

import dev.freshet.engine.plan.Exchange.Distribution;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Stage.Placement;
import dev.freshet.sql.planning.condition.Equality;
import dev.freshet.sql.planning.estimate.Estimator;
import dev.freshet.sql.planning.estimate.Spread;
import dev.freshet.sql.planning.join.JoinCost;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Aggregate;
import dev.freshet.sql.relation.Relation.AggregatePhase;
import dev.freshet.sql.relation.Relation.Exchange;
import dev.freshet.sql.relation.Relation.Filter;
import dev.freshet.sql.relation.Relation.HashJoin;
import dev.freshet.sql.relation.Relation.HashKey;
import dev.freshet.sql.relation.Relation.Project;
import dev.freshet.sql.relation.Relation.Scan;
import dev.freshet.sql.relation.Relation.Share;
import dev.freshet.sql.relation.Relation.Sort;
import dev.freshet.sql.relation.Relation.UnionAll;
import dev.freshet.sql.relation.Relation.Unnest;
import dev.freshet.sql.relation.Relations;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.BiConsumer;

/// Finds the scans that may drop a row because a join above has no build row with its key.
///
/// A filter only ever goes from a join to a scan on its probe side, and never into a shared stage,
/// so no stage comes to wait for itself.
final class JoinFilters {
  /// A filter that keeps more of a scan's rows is not worth waiting for.
  private static final double MAX_SHARE_KEPT = 0.8;

  private final Estimator estimator;
  private final int shards;
  private final IdentityHashMap<Scan, List<Offer>> offers = new IdentityHashMap<>();

  /// Key number `key` of the join that reads `build`, for a scan's `column`.
  record Offer(Exchange build, int key, Column column, double shareKept) {}

  JoinFilters(Relation root, Estimator estimator, int shards) {
    this.estimator = estimator;
    this.shards = shards;
    visit(root);
  }

  /// A scan's filters, the most selective first.
  List<Offer> of(Scan scan) {
    return offers.getOrDefault(scan, List.of()).stream()
        .sorted(Comparator.comparingDouble(Offer::shareKept))
        .toList();
  }

  private void visit(Relation relation) {
    Relations.inputs(relation).forEach(this::visit);
    if (relation instanceof HashJoin join
        && join.build() instanceof Exchange build
        && JoinCost.dropsUnmatchedProbeRows(join.kind())
        && isWholeOnEveryNode(build)) {
      for (int i = 0; i < join.keys().size(); i++) {
        HashKey key = join.keys().get(i);
        int number = i;
        if (!key.nullSafe()) {
          Spread values = estimator.spread(build, key.build());
          trace(
              join.probe(),
              key.probe(),
              (rows, column) -> offer(rows, column, build, number, values));
        }
      }
    }
  }

  private boolean isWholeOnEveryNode(Exchange build) {
    return shards == 1
        || (build.distribution() == Distribution.BROADCAST
            && build.placement() == Placement.EVERY_SHARD);
  }

  private void offer(Relation rows, Column column, Exchange build, int key, Spread values) {
    Scan scan = (Scan) (rows instanceof Filter filter ? filter.input() : rows);
    double share = values.distinct() / estimator.spread(rows, column).domain();
    Offer offer = new Offer(build, key, column, share);
    List<Offer> known = offers.computeIfAbsent(scan, _ -> new ArrayList<>());
    if (share <= MAX_SHARE_KEPT
        && known.stream()
            .noneMatch(
                it ->
                    Lists.same(it.build(), build)
                        && it.key() == key
                        && it.column().equals(column))) {
      known.add(offer);
    }
  }

  /// Reports each scan, with its filter, and the column in it, such that dropping its rows with
  /// some value only drops rows of `relation` that have this value in `column`.
  private static void trace(Relation relation, Column column, BiConsumer<Relation, Column> found) {
    if (!Relations.columnIds(relation).get(column.id())) {
      return;
    }
    switch (relation) {
      case Scan _ -> found.accept(relation, column);
      case Filter(Scan _, _) -> found.accept(relation, column);
      case Filter _, Sort _, Unnest _, Exchange _, Share _ ->
          trace(Relations.inputs(relation).getLast(), column, found);
      case Project it when Relations.definitions(it).get(column) instanceof Column source ->
          trace(it.input(), source, found);
      case Aggregate it when it.keys().contains(column) -> trace(it.input(), column, found);
      case AggregatePhase it when it.keys().contains(column) -> trace(it.input(), column, found);
      case UnionAll union -> {
        int position = union.columns().indexOf(column);
        for (int i = 0; i < union.inputs().size(); i++) {
          trace(union.inputs().get(i), union.sources().get(i).get(position), found);
        }
      }
      case HashJoin join -> trace(join, column, found);
      default -> {}
    }
  }

  private static void trace(HashJoin join, Column column, BiConsumer<Relation, Column> found) {
    // Dropping a row from a side that another is matched against would change the other's fate.
    switch (join.kind()) {
      case INNER, SEMI, RIGHT_SEMI -> {
        for (Column equal :
            Lists.union(List.of(column), Equality.partners(column, join.condition()))) {
          trace(join.probe(), equal, found);
          trace(join.build(), equal, found);
        }
      }
      case LEFT, ANTI, MARK, IN_MARK -> trace(join.probe(), column, found);
      case RIGHT, RIGHT_ANTI -> trace(join.build(), column, found);
      case FULL -> {}
    }
  }
}
