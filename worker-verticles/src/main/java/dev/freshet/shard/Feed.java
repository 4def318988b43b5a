package dev.freshet.shard;

import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Where one lane gets its batches.
public interface Feed extends AutoCloseable {
  /// The next rows, on loan and perhaps none; or nothing if the lane must wait or the feed is over.
  @Nullable Batch poll();

  boolean isExhausted();

  /// Moves some waiting rows to disk, or returns false if none have to go. A lane calls this first
  /// in every step, since its senders may wait for it even while it waits for something else.
  default boolean spill() {
    return false;
  }

  /// Takes the splits whose rows have all been given, if none has been given in part.
  default List<Integer> takeWholeSplits() {
    return List.of();
  }

  @Override
  default void close() {}

  /// A feed of rows that are already at hand.
  static Feed of(Batch rows) {
    return new Feed() {
      private int given;

      @Override
      public @Nullable Batch poll() {
        int from = given;
        given = Math.min(from + Batch.ROWS, rows.size());
        return from == given ? null : rows.slice(from, given, Allocator.HEAP);
      }

      @Override
      public boolean isExhausted() {
        return given == rows.size();
      }
    };
  }
}
