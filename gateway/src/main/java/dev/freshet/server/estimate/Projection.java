package dev.freshet.server.estimate;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.function.aggregate.Totals;
import dev.freshet.engine.hash.GroupTable;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Source;
import dev.freshet.engine.plan.Split;
import dev.freshet.engine.plan.Stage;
import dev.freshet.engine.plan.Step;
import dev.freshet.shard.Delta;
import dev.freshet.shard.Report;
import dev.freshet.shard.Topology;
import dev.freshet.storage.segment.SegmentSplit;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// One query's evidence, and the estimates that it gives. It belongs to the mixer's lane.
///
/// Splits are numbered in their random order. A delta counts only once every split before its first
/// has arrived: the splits that finish early, such as the cached ones, are no fair sample.
public final class Projection {
  private static final int MAX_GROUPS = 10_000;
  private static final int MAX_WAITING_TOTALS = 1 << 18;

  private final List<Integer> keys;
  private final GroupTable groups;
  private final SplitStatistics statistics;
  private final List<Measure> measures;
  private final List<@Nullable ResultCell> cells;
  private final Sample sample;
  private final boolean unnests;
  private final Set<Integer> unprovenJoins = ConcurrentHashMap.newKeySet();
  private final Map<Integer, Sample.Unit> waitingByFirstSplit = new HashMap<>();
  private final Map<Measure, List<Extent>> addends = new HashMap<>();
  private int waitingTotals;
  private volatile boolean abandoned;

  private Projection(
      Stage scanning, Source.Scan scan, List<Step> mixing, SplitStatistics statistics) {
    Step.Aggregate merge = (Step.Aggregate) mixing.getFirst();
    this.keys = IntStream.range(0, merge.keys().size()).boxed().toList();
    this.groups = new GroupTable(merge.keys().stream().map(Expr::type).toList());
    this.statistics = statistics;
    this.measures = Measure.of(scanning, scan, statistics);
    List<@Nullable ResultCell> merged =
        Arrays.asList(new @Nullable ResultCell[keys.size() + merge.measures().size()]);
    for (int i = 0; i < measures.size(); i++) {
      merged.set(measures.get(i).column(), new ResultCell(i, 1, 0));
    }
    this.cells = ResultCell.after(mixing, merged);
    this.sample =
        new Sample(
            measures, IntStream.range(0, statistics.size()).mapToDouble(statistics::rows).sum());
    this.unnests = scanning.steps().stream().anyMatch(Step.Unnest.class::isInstance);
    scanning.joins().forEach(join -> unprovenJoins.add(join.build()));
  }

  /// A projection for a query with a column to estimate. `splits` are by stage id.
  public static Optional<Projection> of(
      Topology topology, Map<Integer, List<Split>> splits, Segments segments) {
    List<Step> mixing = topology.plan().mixerStage().steps();
    Stage stage = topology.splitwiseStage().orElse(null);
    if (!(stage != null
        && stage.source() instanceof Source.Scan scan
        && mixing.stream().skip(1).allMatch(Projection::keepsGroupsApart))) {
      return Optional.empty();
    }
    List<SegmentSplit> scanned =
        splits.getOrDefault(stage.id(), List.of()).stream()
            .map(split -> ((Split.OfSegment) split).split())
            .toList();
    return Optional.of(new Projection(stage, scan, mixing, new SplitStatistics(segments, scanned)))
        .filter(projection -> projection.cells.stream().anyMatch(Objects::nonNull));
  }

  private static boolean keepsGroupsApart(Step step) {
    return step instanceof Step.Project
        || step instanceof Step.Filter
        || step instanceof Step.Sort
        || step instanceof Step.Limit;
  }

  /// Hears what a join turned out to be. Any thread may call this.
  ///
  /// Where a row can have many matches, one unread row may outweigh all the rest, so there are no
  /// bounds. A join on disk gives its rows apart from their splits, so there is no sample.
  public void joined(Report.Built join) {
    if (join.spilled()) {
      abandoned = true;
    } else if (!join.multipliesRows()) {
      unprovenJoins.remove(join.exchange());
    }
  }

  public void add(Delta delta) {
    if (abandoned) {
      return;
    }
    Sample.Unit unit = unitOf(delta);
    // The very first is taken whatever its place, so that the first partial has estimates.
    if (sample.splits().isEmpty()) {
      sample.add(unit);
    } else {
      waitingByFirstSplit.put(Collections.min(delta.splits()), unit);
      waitingTotals += unit.totals().size() * measures.size();
    }
    for (Sample.Unit next = nextInOrder(); next != null; next = nextInOrder()) {
      waitingTotals -= next.totals().size() * measures.size();
      sample.add(next);
    }
    if (groups.size() > MAX_GROUPS || waitingTotals > MAX_WAITING_TOTALS) {
      abandoned = true;
      waitingByFirstSplit.clear();
    }
  }

  private Sample.@Nullable Unit nextInOrder() {
    return waitingByFirstSplit.remove(sample.splits().nextClearBit(0));
  }

  private Sample.Unit unitOf(Delta delta) {
    Map<Integer, Totals[]> totals = new HashMap<>();
    for (Batch states : delta.states()) {
      int[] ids = groups.add(states.columns(keys), states.size(), Allocator.HEAP).ids();
      for (int row = 0; row < states.size(); row++) {
        Totals[] sums = totals.computeIfAbsent(ids[row], _ -> new Totals[measures.size()]);
        for (int i = 0; i < sums.length; i++) {
          Totals more = Totals.of(states.column(measures.get(i).column()).get(row));
          sums[i] =
              sums[i] == null
                  ? more
                  : new Totals(sums[i].sum() + more.sum(), sums[i].count() + more.count());
        }
      }
    }
    return new Sample.Unit(
        delta.splits(), delta.splits().stream().mapToDouble(statistics::rows).sum(), totals);
  }

  public boolean hasEvidence() {
    return !abandoned && !sample.splits().isEmpty();
  }

  /// The aggregate's results, with one more column that numbers their groups for [#estimates].
  public Batch numbered(Batch results) {
    int[] ids = groups.add(results.columns(keys), results.size(), Allocator.HEAP).ids();
    long[] numbers = Arrays.stream(ids, 0, results.size()).asLongStream().toArray();
    List<Vector> columns = new ArrayList<>(results.columns());
    columns.add(new LongVector(ScalarType.INT64, results.size(), numbers, null));
    return new Batch(results.size(), columns);
  }

  /// For each of these group numbers, a row with an estimate or nothing for each result column.
  public List<List<@Nullable Estimate>> estimates(Vector groupNumbers) {
    List<@Nullable Allowance> allowances = new ArrayList<>();
    boolean bounded = sample.mayGiveBounds() && unprovenJoins.isEmpty() && !unnests;
    for (int i = 0; i < measures.size(); i++) {
      allowances.add(bounded ? allowance(i) : null);
    }
    List<List<@Nullable Estimate>> rows = new ArrayList<>();
    for (int row = 0; row < groupNumbers.size(); row++) {
      int group = ((Long) requireNonNull(groupNumbers.get(row))).intValue();
      List<@Nullable Estimate> estimates = new ArrayList<>();
      for (ResultCell cell : cells) {
        estimates.add(cell == null ? null : estimate(group, cell, allowances.get(cell.measure())));
      }
      rows.add(estimates);
    }
    return rows;
  }

  private @Nullable Estimate estimate(int group, ResultCell cell, @Nullable Allowance allowance) {
    Estimate measure = sample.estimate(group, cell.measure(), allowance);
    return measure == null ? null : measure.scaled(cell.factor(), cell.offset());
  }

  private Allowance allowance(int number) {
    Measure measure = measures.get(number);
    List<Extent> extents =
        addends.computeIfAbsent(
            measure,
            _ ->
                IntStream.range(0, statistics.size()).mapToObj(measure.addend().extent()).toList());
    return Allowance.of(
        extents,
        measure.addend().conditions(),
        statistics,
        sample.splits(),
        sample.magnitude(number));
  }
}
