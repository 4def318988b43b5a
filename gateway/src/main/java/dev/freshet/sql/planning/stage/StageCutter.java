package dev.freshet.sql.planning.stage;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.expression.Evaluator;
import dev.freshet.engine.function.Environment;
import dev.freshet.engine.plan.Exchange.Distribution;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Source;
import dev.freshet.engine.plan.Stage.Placement;
import dev.freshet.engine.plan.Step;
import dev.freshet.engine.plan.Step.Phase;
import dev.freshet.sql.planning.estimate.Estimator;
import dev.freshet.sql.planning.pruning.PartitionFilter;
import dev.freshet.sql.planning.pruning.Pruner;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Aggregate;
import dev.freshet.sql.relation.Relation.AggregatePhase;
import dev.freshet.sql.relation.Relation.Assignment;
import dev.freshet.sql.relation.Relation.Exchange;
import dev.freshet.sql.relation.Relation.Filter;
import dev.freshet.sql.relation.Relation.HashJoin;
import dev.freshet.sql.relation.Relation.Limit;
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
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.SortKey;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Cuts a plan at its exchanges into stages, each of which carries only the columns needed above.
public final class StageCutter {
  private final Pruner pruner;
  private final Estimator estimator;
  private final Environment environment;
  private final JoinFilters joinFilters;
  private final Wiring wiring = new Wiring();
  private final Map<Integer, Share> shares = new HashMap<>();
  private final Map<Integer, Wiring.Sender> sharedStages = new HashMap<>();
  private final Relation root;

  public StageCutter(
      Relation root, Pruner pruner, Estimator estimator, Environment environment, int shards) {
    this.root = root;
    this.pruner = pruner;
    this.estimator = estimator;
    this.environment = environment;
    this.joinFilters = new JoinFilters(root, estimator, shards);
  }

  /// The stages of a plan that ends in the mixer, which gives `outputs`.
  public Stages giving(List<Column> outputs) {
    return wiring.finish(cut(root, outputs));
  }

  /// The stages of a plan that ends on the shards, which write `outputs`. The mixer gives the
  /// files.
  public Stages writing(List<Column> outputs, Step write) {
    Pipeline rows = cut(root, outputs);
    boolean oneFile = write instanceof Step.Export export && export.fileBytes() == Long.MAX_VALUE;
    if (oneFile && rows.placement() != Placement.ONE_SHARD) {
      int gathered = wiring.open(Distribution.ANY, List.of(), false);
      wiring.close(rows).feed(gathered);
      rows =
          new Pipeline(Placement.ONE_SHARD, new Source.Receive(gathered), List.of(), root, outputs);
    }
    int files = wiring.open(Distribution.ANY, List.of(), false);
    wiring.close(rows.add(write, List.of())).feed(files);
    return wiring.finish(
        new Pipeline(
            Placement.MIXER, new Source.Receive(files), List.of(), Relations.ONE_ROW, List.of()));
  }

  /// The open stage that gives exactly these columns of a relation.
  private Pipeline cut(Relation relation, List<Column> columns) {
    return cut(relation, Expressions.columnIds(columns)).keep(columns);
  }

  /// The open stage that gives a relation's `needed` columns, and perhaps others.
  private Pipeline cut(Relation relation, BitSet needed) {
    return switch (relation) {
      case Scan scan -> scan(scan, Expr.TRUE, needed);
      case Filter(Scan scan, Expr condition) -> scan(scan, condition, needed).noting(relation);
      case Values values -> values(values);
      case Exchange exchange -> {
        List<Column> columns = carried(exchange, needed);
        Source source = new Source.Receive(send(exchange, columns));
        yield new Pipeline(exchange.placement(), source, List.of(), exchange, columns);
      }
      case Share share -> {
        shares.put(share.id(), share);
        yield cut(share.body(), needed);
      }
      case Reference reference -> reference(reference);
      case Project(Relation input, List<Assignment> all) -> {
        List<Assignment> assignments = Lists.filter(all, it -> needed.get(it.column().id()));
        List<Expr> values = Lists.map(assignments, Assignment::value);
        yield cut(input, Sizes.neededBelow(relation, needed))
            .project(values, Lists.map(assignments, Assignment::column))
            .noting(new Project(input, assignments));
      }
      case HashJoin join -> join(join, needed).noting(join);
      default -> step(relation, needed).noting(relation);
    };
  }

  /// Cuts a node that is one step over one input.
  private Pipeline step(Relation node, BitSet needed) {
    BitSet used = Sizes.neededBelow(node, needed);
    Pipeline rows = cut(Relations.inputs(node).getFirst(), used);
    if (node instanceof Sort || node instanceof TopN || node instanceof Relation.Window) {
      rows.keep(among(rows.layout(), used));
    }
    List<Column> layout = rows.layout();
    return switch (node) {
      case Filter it -> rows.add(new Step.Filter(Pipeline.bind(it.condition(), layout)), layout);
      case Limit it -> rows.add(new Step.Limit(it.offset(), it.count()), layout);
      case Sort it -> rows.add(sort(it.keys(), Long.MAX_VALUE, layout), layout);
      case TopN it -> rows.add(sort(it.keys(), it.count(), layout), layout);
      case Aggregate it ->
          rows.add(
              aggregate(Phase.SINGLE, it.keys(), it.measures(), layout), Relations.ownColumns(it));
      case AggregatePhase it ->
          rows.add(
              aggregate(it.phase(), it.keys(), it.measures(), layout), Relations.ownColumns(it));
      case Unnest it -> unnest(it, rows, needed);
      case Relation.Window it ->
          rows.add(window(it, layout), Lists.concat(layout, Relations.ownColumns(it)));
      default ->
          throw new IllegalArgumentException("Cannot cut " + node.getClass().getSimpleName());
    };
  }

  private Pipeline scan(Scan scan, Expr condition, BitSet needed) {
    PartitionFilter.check(scan, condition);
    List<Column> columns = scan.columns();
    List<Column> outputs = among(columns, needed);
    Source source =
        new Source.Scan(
            scan.stored(),
            Lists.map(
                ScanFilters.inOrder(scan, condition, estimator), it -> Pipeline.bind(it, columns)),
            Lists.map(
                joinFilters.of(scan),
                it ->
                    new Source.JoinFilter(
                        wiring.idOf(it.build()),
                        it.key(),
                        (Column) Pipeline.bind(it.column(), columns))),
            Pipeline.positions(outputs, columns));
    return new Pipeline(
        Placement.EVERY_SHARD, source, pruner.splits(scan, condition), scan, outputs);
  }

  private Pipeline values(Values values) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (List<Expr> row : values.rows()) {
      List<@Nullable Object> boxed = new ArrayList<>();
      row.forEach(value -> boxed.add(Evaluator.constant(value, environment).value()));
      rows.add(boxed);
    }
    Source source = new Source.Values(Batch.of(typesOf(values.columns()), rows));
    return new Pipeline(Placement.ONE_SHARD, source, List.of(), values, values.columns());
  }

  private Pipeline reference(Reference reference) {
    Share share = requireNonNull(shares.get(reference.id()));
    Wiring.Sender sender = sharedStages.get(share.id());
    if (sender == null) {
      sender = wiring.close(cut(share.definition(), share.shared()));
      sharedStages.put(share.id(), sender);
    }
    int exchange = wiring.open(Distribution.ANY, List.of(), true);
    sender.feed(exchange);
    return new Pipeline(
            sender.placement(), new Source.Receive(exchange), List.of(), reference, share.shared())
        .project(reference.sources(), reference.columns());
  }

  private Pipeline join(HashJoin join, BitSet needed) {
    BitSet used = Sizes.neededBelow(join, needed);
    Exchange exchange = (Exchange) join.build();
    List<Column> build = carried(exchange, used);
    int table = send(exchange, build);
    Pipeline rows = cut(join.probe(), used);
    List<Column> probe = rows.layout();
    List<Column> pair = Lists.concat(probe, build);
    BitSet visible = Relations.columnIds(join);
    visible.and(needed);
    List<Column> outputs = among(pair, visible);
    Step step =
        new Step.Join(
            join.kind(),
            table,
            typesOf(probe),
            typesOf(build),
            Lists.map(
                join.keys(),
                it ->
                    new Step.JoinKey(
                        Pipeline.position(it.probe().id(), probe),
                        Pipeline.position(it.build().id(), build),
                        it.nullSafe())),
            Pipeline.bind(join.residual(), pair),
            Pipeline.positions(outputs, pair));
    return rows.add(step, Lists.concat(outputs, Relations.ownColumns(join)));
  }

  /// Closes the stages that feed an exchange with these columns, and gives its id.
  private int send(Exchange exchange, List<Column> columns) {
    List<Wiring.Sender> senders = new ArrayList<>();
    if (exchange.input() instanceof UnionAll union) {
      List<Integer> positions = Pipeline.positions(columns, union.columns());
      for (int i = 0; i < union.inputs().size(); i++) {
        senders.add(
            wiring.close(
                cut(union.inputs().get(i), Lists.map(positions, union.sources().get(i)::get))));
      }
    } else {
      senders.add(wiring.close(cut(exchange.input(), columns)));
    }
    int id = wiring.open(exchange, Pipeline.positions(exchange.keys(), columns));
    senders.forEach(sender -> sender.feed(id));
    return id;
  }

  private static Pipeline unnest(Unnest unnest, Pipeline rows, BitSet needed) {
    List<Column> input = rows.layout();
    int array = input.indexOf(unnest.array());
    if (array < 0) {
      array = input.size();
      List<Column> extended = Lists.concat(input, List.of(new Column(-1, unnest.array().type())));
      rows.project(Lists.concat(input, List.of(unnest.array())), extended);
    }
    List<Column> all = Lists.concat(rows.layout(), Relations.ownColumns(unnest));
    List<Column> outputs = among(Lists.concat(input, Relations.ownColumns(unnest)), needed);
    Expr condition = Pipeline.bind(unnest.condition(), all);
    return rows.add(
        new Step.Unnest(array, condition, unnest.outer(), Pipeline.positions(outputs, all)),
        outputs);
  }

  private static Step sort(List<SortKey> keys, long limit, List<Column> layout) {
    return new Step.Sort(positioned(keys, layout), limit);
  }

  private static Step window(Relation.Window window, List<Column> layout) {
    return new Step.Window(
        Pipeline.positions(window.partition(), layout),
        positioned(window.order(), layout),
        Lists.map(
            window.functions(),
            it -> new Step.Analytic(it.call(), Pipeline.positions(it.inputs(), layout))));
  }

  private static List<SortKey> positioned(List<SortKey> keys, List<Column> layout) {
    return Lists.map(
        keys,
        it ->
            new SortKey(Pipeline.position(it.column(), layout), it.descending(), it.nullsFirst()));
  }

  private static Step aggregate(
      Phase phase, List<Column> keys, List<Measure> measures, List<Column> layout) {
    return new Step.Aggregate(
        phase,
        Lists.map(keys, key -> (Column) Pipeline.bind(key, layout)),
        Lists.map(
            measures,
            it -> new Step.Measure(it.aggregation(), Pipeline.positions(it.inputs(), layout))));
  }

  private static List<Column> carried(Exchange exchange, BitSet needed) {
    return among(Relations.columns(exchange), Sizes.neededBelow(exchange, needed));
  }

  private static List<Column> among(List<Column> columns, BitSet ids) {
    return Lists.filter(columns, column -> ids.get(column.id()));
  }

  private static List<Type> typesOf(List<Column> columns) {
    return Lists.map(columns, Column::type);
  }
}
