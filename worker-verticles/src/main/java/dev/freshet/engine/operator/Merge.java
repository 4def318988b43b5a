package dev.freshet.engine.operator;

import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.BatchBuilder;
import dev.freshet.storage.vector.DecimalVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.RowSorter;
import dev.freshet.storage.vector.Scratch;
import dev.freshet.storage.vector.SortKey;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Several runs as one. Of rows that tie, those of an earlier run come first.
///
/// Only keys are looked at row by row. What each run gave to a batch is a range of its own current
/// batch, so the columns are copied range by range and then put in order.
final class Merge implements Run {
  private final List<SortKey> keys;
  private final Cursor[] cursors;

  /// A tournament of the runs' rows. Each node holds the loser of its match, and run `r` plays
  /// first at node `(r + runs) / 2`.
  private final int[] losers;

  /// For each run, the [RowSorter#prefix] of its row's first key, which settles most comparisons.
  private final long[] heads;

  private final Scratch scratch = new Scratch();
  private final int batchRows;
  private long rowsLeft;

  private final class Cursor {
    final Run run;
    final FlatVector[] keyColumns = new FlatVector[keys.size()];
    Batch batch = Batch.EMPTY;
    long[] prefixes = {};

    /// Those of the second key, which count if the first key's are `exact`.
    long[] seconds = {};

    boolean exact;
    boolean ended;

    /// The first row not yet copied, and the first not yet chosen.
    int copied;

    int row;

    Cursor(Run run) {
      this.run = run;
    }

    void refill() {
      if (ended || row < batch.size()) {
        return;
      }
      Batch next = run.next();
      ended = next == null;
      batch = next == null ? Batch.EMPTY : next;
      copied = 0;
      row = 0;
      for (int i = 0; !ended && i < keyColumns.length; i++) {
        keyColumns[i] = batch.column(keys.get(i).column()).flatten(Allocator.HEAP);
      }
      if (!ended) {
        findPrefixes();
      }
    }

    private void findPrefixes() {
      prefixes = prefixesOf(0, prefixes);
      exact = keyColumns.length > 1 && RowSorter.hasExactPrefixes(keyColumns[0]);
      seconds = exact ? prefixesOf(1, seconds) : seconds;
    }

    /// All zero for a key that is absent, or whose prefixes differ in scale between batches.
    private long[] prefixesOf(int level, long[] reused) {
      long[] found = LongArrays.grow(reused, batch.size());
      if (level < keyColumns.length && !(keyColumns[level] instanceof DecimalVector)) {
        SortKey key = keys.get(level);
        for (int i = 0; i < batch.size(); i++) {
          found[i] = RowSorter.prefix(key, keyColumns[level], i);
        }
      }
      return found;
    }
  }

  /// Gives at most `limit` rows, at most `batchRows` at a time.
  Merge(List<Run> runs, List<SortKey> keys, long limit, int batchRows) {
    this.keys = keys;
    this.cursors = runs.stream().map(Cursor::new).toArray(Cursor[]::new);
    this.losers = new int[cursors.length];
    this.heads = new long[cursors.length];
    this.rowsLeft = limit;
    this.batchRows = batchRows;
  }

  @Override
  public @Nullable Batch next() {
    for (int i = 0; i < cursors.length; i++) {
      cursors[i].refill();
      heads[i] = cursors[i].ended ? Long.MAX_VALUE : cursors[i].prefixes[cursors[i].row];
    }
    if (rowsLeft == 0 || Arrays.stream(cursors).allMatch(cursor -> cursor.ended)) {
      return null;
    }
    scratch.reset();
    int[] sources = scratch.ints(batchRows);
    int count = choose(sources, (int) Math.min(batchRows, rowsLeft));
    rowsLeft -= count;
    return gather(sources, count);
  }

  /// Notes which run each next row is in, until one's batch is used up, and counts them.
  private int choose(int[] sources, int most) {
    int count = 0;
    for (int run = play(1); count < most; run = replay(run)) {
      sources[count++] = run;
      Cursor least = cursors[run];
      if (++least.row == least.batch.size()) {
        break;
      }
      heads[run] = least.prefixes[least.row];
    }
    return count;
  }

  /// Plays every match under a node, and returns the winner.
  private int play(int node) {
    if (node >= cursors.length) {
      return node - cursors.length;
    }
    int left = play(2 * node);
    int right = play(2 * node + 1);
    boolean leftWins =
        heads[left] == heads[right] ? compare(left, right) < 0 : heads[left] < heads[right];
    losers[node] = leftWins ? right : left;
    return leftWins ? left : right;
  }

  /// Plays the last winner's matches again. Who wins is a toss-up, so this masks and does not
  /// branch.
  private int replay(int run) {
    int winner = run;
    long head = heads[run];
    for (int node = (run + cursors.length) >> 1; node > 0; node >>= 1) {
      int rival = losers[node];
      long rivalHead = heads[rival];
      int swaps =
          (rivalHead == head ? compare(rival, winner) : Long.compare(rivalHead, head)) >> 31;
      int both = (rival ^ winner) & swaps;
      losers[node] = rival ^ both;
      winner ^= both;
      head ^= (head ^ rivalHead) & swaps;
    }
    return winner;
  }

  private Batch gather(int[] sources, int count) {
    BatchBuilder ranges = new BatchBuilder(cursors[sources[0]].batch.types());
    ranges.reserve(count);
    int[] places = scratch.ints(cursors.length);
    int[] rows = scratch.ints(count);
    for (int i = 0; i < cursors.length; i++) {
      Cursor cursor = cursors[i];
      places[i] = ranges.size();
      int chosen = 0;
      while (cursor.copied < cursor.row) {
        rows[chosen++] = cursor.copied++;
      }
      if (chosen > 0) {
        ranges.appendRows(cursor.batch, rows, chosen);
      }
    }
    for (int i = 0; i < count; i++) {
      rows[i] = places[sources[i]]++;
    }
    return ranges.build().take(rows, count, scratch);
  }

  private int compare(int leftRun, int rightRun) {
    Cursor left = cursors[leftRun];
    Cursor right = cursors[rightRun];
    if (left.ended || right.ended) {
      return Boolean.compare(left.ended, right.ended);
    }
    if (left.exact && right.exact && left.seconds[left.row] != right.seconds[right.row]) {
      return Long.compare(left.seconds[left.row], right.seconds[right.row]);
    }
    for (int i = 0; i < keys.size(); i++) {
      int order = keys.get(i).compare(left.keyColumns[i], left.row, right.keyColumns[i], right.row);
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(leftRun, rightRun);
  }
}
