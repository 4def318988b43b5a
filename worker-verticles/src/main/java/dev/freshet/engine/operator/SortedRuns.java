package dev.freshet.engine.operator;

import dev.freshet.engine.plan.Step;
import dev.freshet.storage.memory.MemoryPool;
import dev.freshet.storage.spill.SpillFile;
import dev.freshet.storage.spill.SpillFile.Block;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.RowSorter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The runs of one sort, in memory and on disk, and the merging that makes one of them all.
///
/// Runs keep the order in which they were added, so the sort is stable.
final class SortedRuns implements AutoCloseable {
  private static final int MAX_FAN_IN = 64;

  private final Step.Sort step;
  private final LaneContext context;
  private final MemoryPool.Charge mergeCharge;
  private final List<Run> resident = new ArrayList<>();
  private long residentBytes;

  /// The runs in `file`.
  private final List<List<Block>> written = new ArrayList<>();

  private SpillFile file;

  /// The runs in `olderFile`, which this pass of the merge has yet to read.
  private final Deque<List<Block>> unmerged = new ArrayDeque<>();

  private SpillFile olderFile;

  /// What is on its way to the last of `written`.
  private @Nullable Run writing;

  private long largestBlockBytes;

  /// How many of the widest rows make a block.
  private int blockRows = Batch.ROWS;

  SortedRuns(Step.Sort step, LaneContext context) {
    this.step = step;
    this.context = context;
    this.mergeCharge = context.memory().charge("ORDER BY");
    this.file = context.spill().newFile();
    this.olderFile = context.spill().newFile();
  }

  /// Sorts rows that are this object's to keep.
  void add(Batch rows) {
    long bytes = rows.retainedBytes();
    long blockBytes = context.memory().floorBytes() / 2;
    blockRows = Math.clamp(blockBytes * rows.size() / (bytes + 1), 1, blockRows);
    int size = (int) Math.min(rows.size(), step.limit());
    resident.add(Run.inMemory(rows, RowSorter.sort(rows, step.keys()), size, blockRows));
    residentBytes += bytes + (long) Integer.BYTES * rows.size();
  }

  long residentBytes() {
    return residentBytes;
  }

  /// Starts to move the runs in memory to disk, as one. [#write] does the work.
  void spill() {
    startWriting(resident);
    resident.clear();
    residentBytes = 0;
  }

  private void startWriting(List<Run> runs) {
    writing = merged(runs);
    written.add(new ArrayList<>());
  }

  /// Writes a block, or returns false if none waits.
  boolean write() {
    Batch rows = writing == null ? null : writing.next();
    if (rows == null) {
      writing = null;
      return false;
    }
    Block block = file.write(rows);
    written.getLast().add(block);
    largestBlockBytes = Math.max(largestBlockBytes, block.bytes());
    return true;
  }

  /// All rows in order; or nothing yet, if there is first more to [#write].
  @Nullable Run mergeAll() {
    if (written.isEmpty()) {
      return merged(resident);
    }
    if (!resident.isEmpty()) {
      spill();
      return null;
    }
    int fanIn = reserveFanIn(unmerged.isEmpty() ? written.size() : unmerged.size());
    if (unmerged.isEmpty()) {
      olderFile.close();
      if (written.size() <= fanIn) {
        return merged(written.stream().map(Run::onDisk).toList());
      }
      unmerged.addAll(written);
      written.clear();
      olderFile = file;
      file = context.spill().newFile();
    }
    List<Run> group = new ArrayList<>();
    while (group.size() < fanIn && !unmerged.isEmpty()) {
      group.add(Run.onDisk(unmerged.remove()));
    }
    startWriting(group);
    return null;
  }

  /// Charges for a block of as many runs as the budget allows, and for the merge's output.
  private int reserveFanIn(int runs) {
    int fanIn = Math.min(runs, MAX_FAN_IN);
    while (fanIn > 2 && !mergeCharge.trySet(mergeBytes(fanIn))) {
      fanIn = Math.ceilDiv(fanIn, 2);
    }
    mergeCharge.force(mergeBytes(fanIn));
    return fanIn;
  }

  private long mergeBytes(int fanIn) {
    return (fanIn + 3) * largestBlockBytes * 5 / 4;
  }

  private Run merged(List<Run> runs) {
    return runs.size() == 1
        ? runs.getFirst()
        : new Merge(runs, step.keys(), step.limit(), blockRows);
  }

  @Override
  public void close() {
    mergeCharge.close();
    file.close();
    olderFile.close();
  }
}
