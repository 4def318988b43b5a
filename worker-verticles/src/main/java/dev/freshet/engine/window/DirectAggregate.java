package dev.freshet.engine.window;

import dev.freshet.engine.function.Accumulator;
import dev.freshet.storage.memory.MemoryPool;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.ConstantVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.Scratch;
import dev.freshet.storage.vector.Vector;
import dev.freshet.storage.vector.VectorBuilder;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// An aggregate that is given the rows of each distinct frame, in order. That is the least work
/// where frames are whole partitions, and where the result lists the rows.
final class DirectAggregate implements PageFunction {
  private static final int ROWS_A_CALL = 16 * Batch.ROWS;

  private final Frames finder;
  private final RowFeed feed;
  private final Scratch scratch = new Scratch();
  private @Nullable Work work;

  /// The last frame of the page before, which the next page often starts with.
  private @Nullable Known known;

  private record Known(long start, long end, FlatVector value) {}

  private static final class Work {
    final DistinctFrames frames;
    final Accumulator accumulator;
    int frame;
    long fed;

    Work(DistinctFrames frames, Accumulator accumulator, int frame) {
      this.frames = frames;
      this.accumulator = accumulator;
      this.frame = frame;
    }
  }

  DirectAggregate(Site site) {
    this.finder = new Frames(site);
    this.feed = new RowFeed(site);
  }

  @Override
  public @Nullable Vector evaluate(Page page) {
    if (work == null) {
      scratch.reset();
      DistinctFrames frames = DistinctFrames.of(finder.of(page), page.size(), scratch);
      if (known != null
          && (frames.count() == 1
              || frames.starts()[1] != known.start()
              || frames.ends()[1] != known.end())) {
        known = null;
      }
      if (known != null && frames.codes()[0] == 1 && frames.codes()[page.size() - 1] == 1) {
        return new ConstantVector(page.size(), known.value());
      }
      work = new Work(frames, feed.start(frames.count()), known == null ? 1 : 2);
    }
    if (!feedSome(work)) {
      return null;
    }
    Vector result = results(work, page.size());
    work = null;
    return result;
  }

  /// Returns whether all frames are whole.
  private boolean feedSome(Work open) {
    DistinctFrames frames = open.frames;
    for (long budget = ROWS_A_CALL; budget > 0 && open.frame < frames.count(); ) {
      long from = frames.starts()[open.frame] + open.fed;
      long to = Math.min(frames.ends()[open.frame], from + budget);
      feed.add(open.frame, from, to);
      budget -= to - from;
      open.fed += to - from;
      if (to == frames.ends()[open.frame]) {
        open.frame++;
        open.fed = 0;
      }
    }
    feed.flush();
    return open.frame == frames.count();
  }

  private Vector results(Work done, int rows) {
    DistinctFrames frames = done.frames;
    FlatVector values = done.accumulator.result(0, frames.count(), scratch).flatten(scratch);
    if (known != null) {
      VectorBuilder all = VectorBuilder.of(values.type());
      all.appendAll(values.head(1));
      all.appendAll(known.value());
      all.appendRows(values, IntStream.range(2, frames.count()).toArray(), frames.count() - 2);
      values = all.build();
    }
    int last = frames.count() - 1;
    known =
        new Known(
            frames.starts()[last],
            frames.ends()[last],
            values.take(new int[] {last}, 1, scratch).copy());
    return values.take(frames.codes(), rows, scratch);
  }

  @Override
  public long retainedBytes() {
    return (work == null ? 0 : MemoryPool.withRoomToGrow(work.accumulator.retainedBytes()))
        + (known == null ? 0 : known.value().retainedBytes());
  }
}
