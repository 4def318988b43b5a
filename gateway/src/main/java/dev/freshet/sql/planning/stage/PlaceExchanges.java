package dev.freshet.sql.planning.stage;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.function.aggregate.AggregateFunctions;
import dev.freshet.engine.plan.Exchange.Distribution;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Settings;
import dev.freshet.engine.plan.Stage.Placement;
import dev.freshet.engine.plan.Step.Phase;
import dev.freshet.sql.planning.estimate.Estimator;
import dev.freshet.sql.relation.ColumnIds;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Query;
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
import dev.freshet.sql.relation.Target;
import dev.freshet.storage.vector.SortKey;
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

  /// One lane sorts less than this in about the time that sampling and shuffling it would take.
  private static final double MIN_RANGE_SORT_BYTES = 16 << 20;

  private final Relation root;
  private final Estimator estimator;
  private final ColumnIds ids;
  private final Target target;
  private final Sizes sizes;
  private final Map<Integer, Placement> shared = new HashMap<>();

  /// For `root`, a plan of `query` whose joins are the engine's.
  public PlaceExchanges(Query query, Relation root, Estimator estimator, Target target) {
    this.root = root;
    this.estimator = estimator;
    this.ids = query.ids();
    this.target = target;
    this.sizes = new Sizes(estimator, root, query.outputs());
  }

  /// A plan whose rows end in the mixer.
  public Relation forResult() {
    Placed placed = place(root, Placement.MIXER);
    return (placed.placement() == Placement.MIXER ? placed : placed.sendTo(Placement.MIXER))
        .relation();
  }

  /// A plan whose rows end on the shards.
  public Relation forWriting() {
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
      case Sort sort -> sort(sort, lane);
      case Relation.Window window -> window(window, lane);
      case TopN _ -> inEachLaneThenInOne(relation, on(relation), lane);
      case Limit limit -> inEachLaneThenInOne(limit, it -> new Limit(it, 0, limit.end()), lane);
      case Aggregate aggregate -> aggregate(aggregate, lane);
      case HashJoin join -> spreadIfLarge(join(join), join);
      case UnionAll union -> union(union);
      case Share it -> share(it, place(it.definition(), Placement.ONE_SHARD), lane);
      case Reference it -> new Placed(it, requireNonNull(shared.get(it.id())));
      case Join _,
          Relation.Recursion _,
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

  private Placed sort(Sort sort, Placement lane) {
    Placed input = placeInput(sort, lane);
    if (input.isOneLane() || !sortsByRange(sort)) {
      return input.inOneLane(lane).then(on(sort));
    }
    SortRanges ranges = new SortRanges(sort, sizes, ids);
    Placed shares =
        SortRanges.isCheapToRepeat(sort.input())
            ? place(ranges.withShares(sort.input()), Placement.ONE_SHARD)
            : share(input, ranges.columns(), ranges::withShares);
    return shares
        .send(Distribution.RANGE, List.of(ranges.share()), Placement.EVERY_SHARD)
        .then(on(sort))
        .send(Distribution.ORDERED, List.of(), lane);
  }

  /// Brings each partition into one lane, in order. Windows that share keys share a shuffle.
  private Placed window(Relation.Window window, Placement lane) {
    List<Column> keys = window.partition();
    Sort sort =
        new Sort(
            window.input(),
            Lists.concat(Lists.map(keys, it -> SortKey.ascending(it.id())), window.order()));
    if (keys.isEmpty()) {
      return (sort.keys().isEmpty() ? placeInput(window, lane).inOneLane(lane) : sort(sort, lane))
          .then(on(window));
    }
    Placed input = placeInput(window, lane);
    boolean together =
        input.isOneLane()
            || (window.input() instanceof Relation.Window below
                && !below.partition().isEmpty()
                && keys.equals(below.partition()));
    return (together ? input : input.shuffle(keys)).then(on(sort)).then(on(window));
  }

  private boolean sortsByRange(Sort sort) {
    return !sort.keys().isEmpty()
        && (target.settings().joins() == Settings.Joins.SHUFFLE
            || (target.shards() > 1 && sizes.bytes(sort.input()) >= MIN_RANGE_SORT_BYTES));
  }

  /// Places what `reader` makes of some rows, which it may read often and are computed once.
  private Placed share(Placed rows, List<Column> columns, UnaryOperator<Relation> reader) {
    int id = ids.createShare();
    Relation body = reader.apply(new Reference(id, columns, columns));
    Share share = new Share(id, rows.relation(), columns, body);
    estimator.noteDefinitions(share);
    return share(share, rows, Placement.ONE_SHARD);
  }

  private Placed share(Share share, Placed definition, Placement lane) {
    shared.put(share.id(), definition.placement());
    return place(share.body(), lane)
        .then(body -> new Share(share.id(), definition.relation(), share.shared(), body));
  }

  private Placed aggregate(Aggregate aggregate, Placement lane) {
    Placed input = placeInput(aggregate, lane);
    if (input.isOneLane()) {
      return input.then(on(aggregate));
    }
    List<Column> keys = aggregate.keys();
    Placed states = input.then(it -> phase(aggregate, Phase.PARTIAL, it));
    Placed met;
    if (lane == Placement.MIXER && estimator.rows(aggregate) <= MAX_MIXER_GROUPS) {
      met = relayed(aggregate, states).sendTo(lane);
    } else {
      met = keys.isEmpty() ? states.sendTo(lane) : states.shuffle(keys);
    }
    return met.then(it -> phase(aggregate, Phase.FINAL, it));
  }

  /// Adds levels of intermediate mixers, until the last has no more lanes than one mixer merges.
  private Placed relayed(Aggregate aggregate, Placed states) {
    int fanIn = target.settings().fanIn();
    Placed level = states;
    for (int lanes = target.shards(); lanes > fanIn; lanes = Math.ceilDiv(lanes, fanIn)) {
      level = level.sendTo(Placement.RELAY).then(it -> phase(aggregate, Phase.MERGE, it));
    }
    return level;
  }

  /// One phase of an aggregate. State has a column for each measure, after those of the keys.
  private Relation phase(Aggregate aggregate, Phase phase, Relation input) {
    List<Column> given = Relations.columns(input);
    List<Measure> measures = new ArrayList<>();
    for (Measure whole : aggregate.measures()) {
      Aggregation aggregation = whole.aggregation();
      Column column =
          phase.writesState()
              ? ids.create(ids.nameOf(whole.column()), AggregateFunctions.stateType(aggregation))
              : whole.column();
      List<Column> inputs =
          phase.readsState()
              ? List.of(given.get(aggregate.keys().size() + measures.size()))
              : whole.inputs();
      measures.add(new Measure(column, aggregation, inputs));
    }
    return new AggregatePhase(input, phase, aggregate.keys(), measures);
  }

  private Placed join(HashJoin join) {
    Placed probe = place(join.probe(), Placement.ONE_SHARD);
    Placed build = place(join.build(), Placement.ONE_SHARD);
    return new PlaceJoin(join, probe, build, sizes, target).place();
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
