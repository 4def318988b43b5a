package dev.freshet.shard;

import dev.freshet.engine.operator.SplitReader;
import dev.freshet.storage.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Feeds a lane from the splits that its node is granted.
final class SplitFeed implements Feed {
  private final SplitQueue queue;
  private final SplitReader reader;
  private final ScanCounters counters;
  private SplitQueue.@Nullable Entry current;
  private List<Integer> whole = new ArrayList<>();
  private long splitsRead;

  SplitFeed(SplitQueue queue, SplitReader reader, ScanCounters counters) {
    this.queue = queue;
    this.reader = reader;
    this.counters = counters;
  }

  @Override
  public @Nullable Batch poll() {
    if (current == null) {
      current = queue.poll();
      if (current == null) {
        return null;
      }
      reader.open(current.split());
    }
    long rowsBefore = reader.rowsScanned();
    Batch batch = reader.next();
    counters.rows().add(reader.rowsScanned() - rowsBefore);
    if (batch != null) {
      return batch;
    }
    whole.add(current.id());
    splitsRead++;
    counters.splits().increment();
    current = null;
    return Batch.EMPTY; // Gives the lane a moment between two splits.
  }

  @Override
  public boolean isExhausted() {
    return current == null && queue.isExhausted();
  }

  @Override
  public List<Integer> takeWholeSplits() {
    if (current != null) {
      return List.of();
    }
    List<Integer> taken = whole;
    whole = new ArrayList<>();
    return taken;
  }

  @Override
  public void close() {
    reader.close();
  }

  LaneStats.Scanned scanned() {
    return new LaneStats.Scanned(splitsRead, reader.rowsScanned(), reader.bytesRead());
  }
}
