package dev.freshet.engine.operator;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.expression.Condition;
import dev.freshet.engine.expression.Evaluator;
import dev.freshet.engine.function.Environment;
import dev.freshet.engine.hash.JoinTable;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.JoinKind;
import dev.freshet.engine.plan.Step;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.ConstantVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.Nulls;
import dev.freshet.storage.vector.Scratch;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Probes a join's table. For each input batch it gives the matching pairs, and then the input rows
/// that stand alone. The last lane of a node to finish gives the build rows that do.
final class JoinOperator implements Operator {
  private final Step.Join step;
  private final JoinKind kind;
  private final ResidentBuild build;
  private final JoinTable table;
  private final List<Integer> probeKeys;
  private final @Nullable Evaluator residual;
  private final boolean givesPairs;
  private final RangeCursor cursor = new RangeCursor();
  private final Scratch inputScratch = new Scratch();
  private final Scratch scratch = new Scratch();

  private @Nullable Batch input;

  /// The pairs of a whole input, where no key has more than one build row.
  private @Nullable Pairs uniquePairs;

  /// For each input row: whether it had a match, and whether a test of it was NULL.
  private boolean[] matched = {};

  private boolean[] unknown = {};

  /// Whether the table is one chunk of the build side and more follow, so that no input row can yet
  /// be said to stand alone.
  private boolean moreChunks;

  /// How far the build rows have been looked through; negative if that is not this lane's job.
  private int buildRowsDone = -1;

  JoinOperator(Step.Join step, ResidentBuild build, Environment environment) {
    this.step = step;
    this.kind = step.kind();
    this.build = build;
    this.table = build.table();
    this.probeKeys = step.keys().stream().map(Step.JoinKey::probe).toList();
    this.residual =
        step.residual().equals(Expr.TRUE) ? null : Evaluator.compile(step.residual(), environment);
    this.givesPairs =
        Set.of(JoinKind.INNER, JoinKind.LEFT, JoinKind.RIGHT, JoinKind.FULL).contains(kind);
  }

  @Override
  public void accept(Batch batch) {
    inputScratch.reset();
    input = batch;
    int size = batch.size();
    List<FlatVector> keys = Vector.flatten(batch.columns(probeKeys), inputScratch);
    int[] keyIds = table.find(keys, size, inputScratch);
    matched = Nulls.copy(null, size, inputScratch);
    unknown = Nulls.copy(null, size, inputScratch);
    if (!givesPairs && residual == null) {
      settleByKey(keyIds, keys, size);
    } else if (table.isUnique()) {
      uniquePairs = pairUniquely(batch, keyIds);
    } else {
      startCursor(keyIds, size);
    }
  }

  /// Probes one chunk of a build side, given the [#marks] that the batch has from earlier chunks.
  void acceptForChunk(Batch batch, @Nullable LongVector earlier, boolean isLastChunk) {
    accept(batch);
    moreChunks = !isLastChunk;
    for (int row = 0; earlier != null && row < batch.size(); row++) {
      unknown[row] |= earlier.isNull(row);
      matched[row] |= !earlier.isNull(row) && earlier.values()[row] != 0;
    }
  }

  /// For each row of the last input, on loan: TRUE if it had a match, else NULL if a test was NULL.
  LongVector marks(int size) {
    long[] marks = scratch.longs(size);
    for (int row = 0; row < size; row++) {
      marks[row] = matched[row] ? 1 : 0;
      unknown[row] &= !matched[row];
    }
    return new LongVector(ScalarType.BOOL, size, marks, unknown);
  }

  /// With no condition but the keys, and no pairs to give, no pair need be formed.
  private void settleByKey(int[] keyIds, List<FlatVector> keys, int size) {
    for (int row = 0; row < size; row++) {
      matched[row] = keyIds[row] >= 0;
    }
    if (kind == JoinKind.IN_MARK && table.rows().size() > 0) {
      for (int row = 0; row < size; row++) {
        unknown[row] = table.hasNullKey() || keys.getFirst().isNull(row);
      }
    }
    if (kind.emitsBuildRows()) {
      int[] firsts = table.firsts();
      int[] buildRows = table.rowsByKey();
      boolean[] buildMatched = build.matched();
      for (int row = 0; row < size; row++) {
        int key = keyIds[row];
        if (key >= 0 && !buildMatched[buildRows[firsts[key]]]) {
          for (int i = firsts[key]; i < firsts[key + 1]; i++) {
            buildMatched[buildRows[i]] = true;
          }
        }
      }
    }
  }

  private Pairs pairUniquely(Batch batch, int[] keyIds) {
    int[] probeRows = inputScratch.ints(batch.size());
    int count = 0;
    for (int row = 0; row < batch.size(); row++) {
      probeRows[count] = row;
      count += ~keyIds[row] >>> 31;
    }
    return pairs(
        batch,
        probeRows,
        new Selection(probeRows, count).pick(keyIds, inputScratch),
        count,
        inputScratch);
  }

  private void startCursor(int[] keyIds, int size) {
    int[] firsts = table.firsts();
    int[] starts = inputScratch.ints(size);
    int[] ends = inputScratch.ints(size);
    for (int row = 0; row < size; row++) {
      starts[row] = firsts[Math.max(keyIds[row], 0)];
      ends[row] = firsts[keyIds[row] + 1]; // For -1, an empty range at the first key.
    }
    cursor.start(starts, ends, size);
  }

  private Pairs pairs(
      Batch batch, int[] probeRows, int[] positions, int count, Allocator allocator) {
    int[] rowsByKey = table.rowsByKey();
    int[] buildRows = allocator.ints(count);
    for (int i = 0; i < count; i++) {
      buildRows[i] = rowsByKey[positions[i]];
    }
    return new Pairs(count, batch, probeRows, table.rows(), buildRows);
  }

  @Override
  public @Nullable Batch poll() {
    scratch.reset();
    Batch batch = input;
    if (batch == null) {
      return nextBuildRows();
    }
    if (uniquePairs != null) {
      Pairs pairs = uniquePairs;
      uniquePairs = null;
      return match(pairs);
    }
    if (cursor.hasNext()) {
      if (!givesPairs && !kind.emitsBuildRows()) {
        cursor.skipIf(matched);
      }
      return match(pairs(batch, cursor.rows, cursor.positions, cursor.advance(), scratch));
    }
    input = null;
    return moreChunks ? null : probeRows(batch);
  }

  /// Tests pairs with equal keys, notes who matched, and gives those pairs if the join does.
  private Batch match(Pairs pairs) {
    Selection kept = Selection.all(pairs.size());
    if (residual != null) {
      Vector truths = residual.evaluate(pairs, kept, scratch).flatten(scratch);
      for (int i = 0; kind == JoinKind.MARK && i < pairs.size(); i++) {
        unknown[pairs.leftRows()[i]] |= truths.isNull(i);
      }
      kept = Condition.whereTrue(truths, kept, scratch);
    }
    if (kind != JoinKind.INNER) {
      mark(matched, pairs.leftRows(), kept);
    }
    if (kind.emitsBuildRows()) {
      mark(build.matched(), requireNonNull(pairs.rightRows()), kept);
    }
    return givesPairs ? pairs.batch(step.outputs(), kept, scratch) : Batch.EMPTY;
  }

  private static void mark(boolean[] flags, int[] rows, Selection pairs) {
    for (int i = 0; i < pairs.size(); i++) {
      flags[rows[pairs.rows()[i]]] = true;
    }
  }

  /// The input rows that come out with no partner, now that all their pairs are tested.
  private @Nullable Batch probeRows(Batch batch) {
    return switch (kind) {
      case INNER, RIGHT, RIGHT_SEMI, RIGHT_ANTI -> null;
      case LEFT, FULL, SEMI, ANTI -> {
        Selection rows = Selection.where(matched, kind == JoinKind.SEMI, 0, batch.size(), scratch);
        yield new Pairs(rows.size(), batch, rows.rows(), table.rows(), null)
            .batch(step.outputs(), Selection.all(rows.size()), scratch);
      }
      case MARK, IN_MARK -> {
        List<Vector> columns = batch.columns(step.outputs());
        columns.add(marks(batch.size()));
        yield new Batch(batch.size(), columns);
      }
    };
  }

  @Override
  public void finish() {
    if (kind.emitsBuildRows() && build.finishLane()) {
      buildRowsDone = 0;
    }
  }

  private @Nullable Batch nextBuildRows() {
    int from = buildRowsDone;
    if (from < 0 || from == table.rows().size()) {
      return null;
    }
    buildRowsDone = Math.min(from + Batch.ROWS, table.rows().size());
    Selection rows =
        Selection.where(build.matched(), kind == JoinKind.RIGHT_SEMI, from, buildRowsDone, scratch);
    int probeWidth = step.probeTypes().size();
    List<Vector> columns = new ArrayList<>();
    for (int index : step.outputs()) {
      columns.add(
          index < probeWidth
              ? ConstantVector.of(step.probeTypes().get(index), null, rows.size())
              : table.rows().column(index - probeWidth, rows, scratch));
    }
    return new Batch(rows.size(), columns);
  }

  @Override
  public void close() {
    build.leave();
  }
}
