package dev.freshet.engine.operator;

import dev.freshet.storage.spill.SpillFile.Block;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.Scratch;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Sorted rows, read once.
interface Run {
  /// The next rows, never none, on loan until the next call; or nothing at the end.
  @Nullable Batch next();

  static Run onDisk(List<Block> blocks) {
    Iterator<Block> unread = blocks.iterator();
    return () -> unread.hasNext() ? unread.next().read() : null;
  }

  /// The first `size` of `rows` in `order`, `batchRows` at a time.
  static Run inMemory(Batch rows, int[] order, int size, int batchRows) {
    return new Run() {
      private final Scratch scratch = new Scratch();
      private int given;

      @Override
      public @Nullable Batch next() {
        int count = Math.min(size - given, batchRows);
        if (count == 0) {
          return null;
        }
        scratch.reset();
        int[] next = scratch.ints(count);
        System.arraycopy(order, given, next, 0, count);
        given += count;
        return rows.take(next, count, scratch);
      }
    };
  }
}
