package dev.freshet.sql.planning.stage;

import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Source;
import dev.freshet.engine.plan.Stage;
import dev.freshet.engine.plan.Step;
import dev.freshet.sql.planning.estimate.Estimator;
import dev.freshet.sql.planning.pruning.ScanBill;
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
import dev.freshet.storage.segment.Segment;
import dev.freshet.storage.segment.SegmentSplit;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.vector.SortKey;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// The text of EXPLAIN: each stage, with a line for each thing that it does to its rows.
public final class Explanation {
  private final Stages plan;
  private final Estimator estimator;
  private final Segments segments;
  private final ColumnIds ids;
  private final ExpressionText text;

  private Explanation(Stages plan, Estimator estimator, Segments segments, ColumnIds ids) {
    this.plan = plan;
    this.estimator = estimator;
    this.segments = segments;
    this.ids = ids;
    this.text = new ExpressionText(ids);
  }

  /// The lines of each stage.
  public static List<List<String>> of(
      Stages plan, Estimator estimator, Segments segments, ColumnIds ids) {
    Explanation explanation = new Explanation(plan, estimator, segments, ids);
    return Lists.map(plan.stages(), explanation::describe);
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
    Iterator<Step.Join> joins = stage.joins().iterator();
    for (Relation node : cut.nodes()) {
      String line =
          node instanceof HashJoin join ? join(join, joins.next()) : node(node, stage.source());
      lines.add(String.format(Locale.ROOT, "  %s  (~%,.0f rows)", line, estimator.rows(node)));
      if (node instanceof Scan scan && stage.source() instanceof Source.Scan source) {
        lines.addAll(describeScan(scan, source, cut.splits()));
      }
    }
    for (int output : stage.outputs()) {
      lines.add(
          switch (plan.exchanges().get(output).distribution()) {
                case ANY -> "  Send";
                case ORDERED -> "  Send in order";
                case HASH -> "  Shuffle";
                case RANGE -> "  Shuffle by range";
                case BROADCAST -> "  Broadcast";
              }
              + " to stage "
              + readerOf(output));
    }
    return lines;
  }

  private List<String> describeScan(Scan scan, Source.Scan source, List<SegmentSplit> splits) {
    List<String> lines = new ArrayList<>();
    ScanBill bill = new ScanBill(segments);
    bill.add(scan, splits);
    long read = splits.stream().map(it -> List.of(it.file(), rowGroupOf(it))).distinct().count();
    long groups = 0;
    for (DataFile file : scan.table().files()) {
      Segment segment = segments.open(file);
      groups += IntStream.range(0, segment.rangeCount()).filter(segment::startsRowGroup).count();
    }
    lines.add(
        "    reads %s of %s partitions, %s of %s row groups"
            .formatted(bill.partitionsScanned(), bill.partitionsTotal(), read, groups));
    for (Source.JoinFilter filter : source.joinFilters()) {
      String column = text.of(scan.columns().get(filter.column().id()));
      lines.add("    keeps " + column + " among the keys of " + sendersOf(filter.exchange()));
    }
    return lines;
  }

  /// The first range of the split's row group.
  private int rowGroupOf(SegmentSplit split) {
    Segment segment = segments.open(split.file());
    int range = segment.rangeAt(split.firstRow());
    while (!segment.startsRowGroup(range)) {
      range--;
    }
    return range;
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
