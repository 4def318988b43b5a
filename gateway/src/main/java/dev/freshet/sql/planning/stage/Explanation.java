package dev.freshet.sql.planning.stage;

import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.function.Environment;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Source;
import dev.freshet.engine.plan.Stage;
import dev.freshet.engine.plan.Step;
import dev.freshet.sql.planning.estimate.Estimator;
import dev.freshet.sql.planning.pruning.Unpruned;
import dev.freshet.sql.relation.ColumnIds;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Aggregate;
import dev.freshet.sql.relation.Relation.AggregatePhase;
import dev.freshet.sql.relation.Relation.Assignment;
import dev.freshet.sql.relation.Relation.Filter;
import dev.freshet.sql.relation.Relation.HashJoin;
import dev.freshet.sql.relation.Relation.Limit;
import dev.freshet.sql.relation.Relation.Measure;
import dev.freshet.sql.relation.Relation.Project;
import dev.freshet.sql.relation.Relation.Scan;
import dev.freshet.sql.relation.Relation.Sort;
import dev.freshet.sql.relation.Relation.TopN;
import dev.freshet.sql.relation.Relation.Unnest;
import dev.freshet.sql.relation.Relation.Values;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.vector.SortKey;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/// The text of EXPLAIN: each stage, with a line for each thing that it does to its rows.
public final class Explanation {
  private static final int MAX_STEP_LENGTH = 500;

  private final Stages plan;
  private final Estimator estimator;
  private final Segments segments;
  private final ColumnIds ids;
  private final Environment environment;
  private final ExpressionText text;

  public Explanation(
      Stages plan, Estimator estimator, Segments segments, ColumnIds ids, Environment environment) {
    this.plan = plan;
    this.estimator = estimator;
    this.segments = segments;
    this.ids = ids;
    this.environment = environment;
    this.text = new ExpressionText(ids);
  }

  /// The lines of each stage.
  public List<List<String>> lines() {
    return Lists.map(plan.stages(), this::describe);
  }

  /// Each stage, without the estimates.
  public List<StageOutline> outlines() {
    return Lists.map(
        plan.stages(),
        cut ->
            new StageOutline(
                cut.stage().placement(),
                Lists.map(Lists.concat(steps(cut), outputs(cut.stage())), Explanation::shorten),
                cut.scan().map(scan -> outline(scan, cut)).orElse(null)));
  }

  private static String shorten(String step) {
    return step.codePointCount(0, step.length()) <= MAX_STEP_LENGTH
        ? step
        : step.substring(0, step.offsetByCodePoints(0, MAX_STEP_LENGTH)) + "...";
  }

  private List<String> describe(CutStage cut) {
    List<String> lines = new ArrayList<>();
    Stage stage = cut.stage();
    lines.add(
        "Stage "
            + stage.id()
            + switch (stage.placement()) {
              case EVERY_SHARD -> ", on every shard";
              case ONE_SHARD -> ", on one shard";
              case RELAY -> ", in intermediate mixers";
              case MIXER -> ", in the mixer";
            });
    Iterator<String> steps = steps(cut).iterator();
    for (Relation node : cut.nodes()) {
      lines.add(
          String.format(Locale.ROOT, "  %s  (~%,.0f rows)", steps.next(), estimator.rows(node)));
      if (node instanceof Scan scan && stage.source() instanceof Source.Scan source) {
        lines.addAll(describeScan(scan, source, outline(scan, cut)));
      }
    }
    outputs(stage).forEach(output -> lines.add("  " + output));
    return lines;
  }

  /// A line for each node.
  private List<String> steps(CutStage cut) {
    Iterator<Step.Join> joins = cut.stage().joins().iterator();
    List<String> steps = new ArrayList<>();
    for (Relation node : cut.nodes()) {
      steps.add(
          node instanceof HashJoin join
              ? join(join, joins.next())
              : node(node, cut.stage().source()));
    }
    return steps;
  }

  private List<String> outputs(Stage stage) {
    return Lists.map(
        stage.outputs(),
        output ->
            switch (plan.exchanges().get(output).distribution()) {
                  case ANY -> "Send";
                  case ORDERED -> "Send in order";
                  case HASH -> "Shuffle";
                  case RANGE -> "Shuffle by range";
                  case BROADCAST -> "Broadcast";
                }
                + " to stage "
                + readerOf(output));
  }

  private ScanOutline outline(Scan scan, CutStage cut) {
    return ScanOutline.of(scan, cut, segments, environment, text);
  }

  private List<String> describeScan(Scan scan, Source.Scan source, ScanOutline outline) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "    reads %s of %s partitions, %s of %s row groups"
            .formatted(
                outline.partitionsScanned(),
                outline.partitionsTotal(),
                outline.rowGroupsScanned(),
                outline.rowGroupsTotal()));
    for (Unpruned part : outline.unpruned()) {
      lines.add("    cannot prune by " + part.filter() + ": " + part.reason());
    }
    for (Source.JoinFilter filter : source.joinFilters()) {
      String column = text.of(scan.columns().get(filter.column().id()));
      lines.add("    keeps " + column + " among the keys of " + sendersOf(filter.exchange()));
    }
    return lines;
  }

  private String join(HashJoin join, Step.Join step) {
    String mark = join.mark() == null ? "" : " as " + text.of(join.mark());
    return "Join "
        + join.kind()
        + " with "
        + sendersOf(step.build())
        + " on "
        + text.of(join.condition())
        + mark;
  }

  private String node(Relation node, Source source) {
    return switch (node) {
      case Scan it -> "Scan " + it.table().name().table() + " [" + text.of(it.columns()) + "]";
      case Values it -> "Values [" + text.of(it.columns()) + "]";
      case Filter it -> "Filter " + text.of(it.condition());
      case Project it ->
          "Project [" + String.join(", ", Lists.map(it.assignments(), this::assignment)) + "]";
      case Aggregate it -> aggregate("Aggregate", it.keys(), it.measures());
      case AggregatePhase it ->
          aggregate(
              switch (it.phase()) {
                case PARTIAL -> "Partial aggregate";
                case MERGE -> "Merge aggregate";
                case FINAL, SINGLE -> "Final aggregate";
              },
              it.keys(),
              it.measures());
      case Relation.Window it -> window(it);
      case Sort it -> "Sort by " + order(it.keys());
      case TopN it -> "Top " + it.count() + " by " + order(it.keys());
      case Limit it -> "Limit " + it.count() + (it.offset() == 0 ? "" : " offset " + it.offset());
      case Unnest it ->
          (it.outer() ? "Outer unnest " : "Unnest ")
              + text.of(it.array())
              + " as "
              + text.of(it.element())
              + (it.condition().equals(Expr.TRUE) ? "" : " where " + text.of(it.condition()));
      default -> "Receive from " + sendersOf(((Source.Receive) source).exchange());
    };
  }

  private String assignment(Assignment assignment) {
    String name = text.of(assignment.column());
    String value = text.of(assignment.value());
    return value.equals(name) ? name : name + " := " + value;
  }

  private String aggregate(String title, List<Column> keys, List<Measure> measures) {
    List<String> calls = new ArrayList<>();
    for (Measure measure : measures) {
      Aggregation call = measure.aggregation();
      calls.add(
          call.function().toUpperCase(Locale.ROOT)
              + (call.distinct() ? "(DISTINCT " : "(")
              + (measure.inputs().isEmpty() ? "*" : text.of(measure.inputs()))
              + ")");
    }
    return title
        + " ["
        + String.join(", ", calls)
        + "]"
        + (keys.isEmpty() ? "" : " by " + text.of(keys));
  }

  private String window(Relation.Window window) {
    List<String> calls =
        Lists.map(
            window.functions(),
            it -> it.call().function().toUpperCase(Locale.ROOT) + "(" + text.of(it.inputs()) + ")");
    return "Window ["
        + String.join(", ", calls)
        + "]"
        + (window.partition().isEmpty() ? "" : " by " + text.of(window.partition()));
  }

  private String order(List<SortKey> keys) {
    return String.join(
        ", ", Lists.map(keys, it -> ids.nameOf(it.column()) + (it.descending() ? " DESC" : "")));
  }

  private String sendersOf(int exchange) {
    List<String> senders =
        stages()
            .filter(it -> it.outputs().contains(exchange))
            .map(it -> String.valueOf(it.id()))
            .toList();
    return (senders.size() == 1 ? "stage " : "stages ") + String.join(", ", senders);
  }

  private int readerOf(int exchange) {
    return stages()
        .filter(
            stage ->
                stage.source().equals(new Source.Receive(exchange))
                    || stage.steps().stream()
                        .anyMatch(it -> it instanceof Step.Join join && join.build() == exchange))
        .findFirst()
        .orElseThrow()
        .id();
  }

  private Stream<Stage> stages() {
    return plan.stages().stream().map(CutStage::stage);
  }
}
