package dev.freshet.sql.planning.stage;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.function.aggregate.AggregateFunctions;
import dev.freshet.engine.plan.Exchange.Distribution;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Stage.Placement;
import dev.freshet.engine.plan.Step.Phase;
import dev.freshet.sql.planning.estimate.Estimator;
import dev.freshet.sql.relation.ColumnIds;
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
import dev.freshet.sql.relation.Relation.HashKey;
import dev.freshet.sql.relation.Relation.Join;
import dev.freshet.sql.relation.Relation.Limit;
import dev.freshet.sql.relation.Relation.MarkJoin;
import dev.freshet.sql.relation.Relation.Measure;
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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/// Adds an exchange wherever rows must meet that lie in different lanes, and splits aggregates,
/// sorts and limits around them. The result ends in the mixer.
public final class PlaceExchanges {
  /// The mixer merges in one lane, and in the gateway's memory.
  private static final double MAX_MIXER_GROUPS = 200_000;

  /// Fewer rows than this are not worth handing from one lane to many.
  private static final double MIN_SPREAD_ROWS = 100_000;

  private final Estimator estimator;
  private final ColumnIds ids;
  private final int shards;
  private final Map<Integer, Placement> shared = new HashMap<>();

  /// A relation, and where its last step runs.
  private record Placed(Relation relation, Placement placement) {
    boolean isOneLane() {
      return placement != Placement.EVERY_SHARD;
    }

    /// Continues the same stage.
    Placed then(UnaryOperator<Relation> step) {
      return new Placed(step.apply(relation), placement);
    }

    /// Ends the stage. One that would only pass rows on is left out.
    Placed send(Distribution distribution, List<Column> keys, Placement to) {
      Relation rows =
          relation instanceof Exchange it && it.distribution() == Distribution.ANY
              ? it.input()
              : relation;
      return new Placed(new Exchange(rows, distribution, keys, to), to);
    }

    Placed sendTo(Placement to) {
      return send(Distribution.ANY, List.of(), to);
    }

    Placed inOneLane(Placement lane) {
      return isOneLane() ? this : sendTo(lane);
    }
  }

  public PlaceExchanges(Estimator estimator, ColumnIds ids, int shards) {
    this.estimator = estimator;
    this.ids = ids;
    this.shards = shards;
  }

  /// A plan whose rows end in the mixer.
  public Relation forResult(Relation root) {
    Placed placed = place(root, Placement.MIXER);
    return (placed.placement() == Placement.MIXER ? placed : placed.sendTo(Placement.MIXER))
        .relation();
  }

  /// A plan whose rows end on the shards.
  public Relation forWriting(Relation root) {
    return place(root, Placement.ONE_SHARD).relation();
  }

  /// Places a relation. `lane` is where rows go if they must all meet: the mixer, as long as it can
  /// run everything above.
  private Placed place(Relation relation, Placement lane) {
    return switch (relation) {
      case Scan _ -> new Placed(relation, Placement.EVERY_SHARD);
      case Values _ -> new Placed(relation, lane);
      case Filter _, Project _ -> placeInput(relation, lane).then(on(relation));
      case Unnest _ -> spreadIfLarge(placeInput(relation, lane).then(on(relation)), relation);
      case Sort _ -> placeInput(relation, lane).inOneLane(lane).then(on(relation));
      case TopN _ -> inEachLaneThenInOne(relation, on(relation), lane);
      case Limit limit -> inEachLaneThenInOne(limit, it -> new Limit(it, 0, limit.end()), lane);
      case Aggregate aggregate -> aggregate(aggregate, lane);
      case HashJoin join -> spreadIfLarge(join(join), join);
      case UnionAll union -> union(union);
      case Share share -> {
        Placed definition = place(share.definition(), Placement.ONE_SHARD);
        shared.put(share.id(), definition.placement());
        yield place(share.body(), lane)
            .then(body -> new Share(share.id(), definition.relation(), share.shared(), body));
      }
      case Reference it -> new Placed(it, requireNonNull(shared.get(it.id())));
      case Join _,
          MarkJoin _,
          ApplyScalar _,
          ApplyExists _,
          ApplyIn _,
          Exchange _,
          AggregatePhase _ ->
          throw new IllegalArgumentException("Cannot place " + relation.getClass().getSimpleName());
    };
  }

  private Placed inEachLaneThenInOne(Relation node, UnaryOperator<Relation> first, Placement lane) {
    Placed input = placeInput(node, lane);
    return (input.isOneLane() ? input : input.then(first).sendTo(lane)).then(on(node));
  }

  private Placed aggregate(Aggregate aggregate, Placement lane) {
    Placed input = placeInput(aggregate, lane);
    if (input.isOneLane()) {
      return input.then(on(aggregate));
    }
    List<Measure> partial = new ArrayList<>();
    List<Measure> merging = new ArrayList<>();
    for (Measure measure : aggregate.measures()) {
      Aggregation aggregation = measure.aggregation();
      Column state =
          ids.create(ids.nameOf(measure.column()), AggregateFunctions.stateType(aggregation));
      partial.add(new Measure(state, aggregation, measure.inputs()));
      merging.add(new Measure(measure.column(), aggregation, List.of(state)));
    }
    List<Column> keys = aggregate.keys();
    Placed states = input.then(it -> new AggregatePhase(it, Phase.PARTIAL, keys, partial));
    boolean inOneLane =
        keys.isEmpty()
            || (lane == Placement.MIXER && estimator.rows(aggregate) <= MAX_MIXER_GROUPS);
    Placed met =
        inOneLane
            ? states.sendTo(lane)
            : states.send(Distribution.HASH, keys, Placement.EVERY_SHARD);
    return met.then(it -> new AggregatePhase(it, Phase.FINAL, keys, merging));
  }

  private Placed join(HashJoin join) {
    Placed probe = place(join.probe(), Placement.ONE_SHARD);
    Placed build = place(join.build(), Placement.ONE_SHARD);
    Distribution distribution = Distribution.BROADCAST;
    List<Column> buildKeys = List.of();
    if (shards > 1 && join.kind().emitsBuildRows() && !probe.isOneLane()) {
      if (join.keys().isEmpty()) {
        probe = probe.sendTo(Placement.ONE_SHARD);
      } else {
        distribution = Distribution.HASH;
        buildKeys = Lists.map(join.keys(), HashKey::build);
        probe =
            probe.send(distribution, Lists.map(join.keys(), HashKey::probe), Placement.EVERY_SHARD);
      }
    }
    Relation table = build.send(distribution, buildKeys, probe.placement()).relation();
    return probe.then(it -> Relations.withInputs(join, List.of(it, table)));
  }

  private Placed union(UnionAll union) {
    List<Placed> inputs = Lists.map(union.inputs(), it -> place(it, Placement.ONE_SHARD));
    Placement to =
        inputs.stream().allMatch(Placed::isOneLane) ? Placement.ONE_SHARD : Placement.EVERY_SHARD;
    Relation senders = Relations.withInputs(union, Lists.map(inputs, Placed::relation));
    return new Placed(senders, to).sendTo(to);
  }

  private Placed spreadIfLarge(Placed placed, Relation estimated) {
    return placed.placement() == Placement.ONE_SHARD && estimator.rows(estimated) >= MIN_SPREAD_ROWS
        ? placed.sendTo(Placement.EVERY_SHARD)
        : placed;
  }

  private Placed placeInput(Relation node, Placement lane) {
    return place(Relations.inputs(node).getFirst(), lane);
  }

  private static UnaryOperator<Relation> on(Relation node) {
    return input -> Relations.withInput(node, input);
  }
}
