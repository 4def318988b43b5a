package dev.freshet.engine.window;

import dev.freshet.engine.function.Accumulator;
import dev.freshet.engine.function.Groups;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.FlatVector;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/// An aggregate's state for whole pages, and for aligned runs of 2, 4, 8 and more of them, so that
/// any range of pages is a few merges.
final class PageTotals {
  private static final int LEVEL_BITS = 6;
  private static final int ENTRY_BYTES = 256;
  private static final Groups ONE_STATE = new Groups(new int[1], 1, 1);

  private final Site site;
  private final RowFeed feed;

  /// By first page, then by the power of two that is the number of pages.
  private final NavigableMap<Long, FlatVector> totals = new TreeMap<>();

  private long nextPage;
  private long bytes;

  PageTotals(Site site) {
    this.site = site;
    this.feed = new RowFeed(site);
  }

  /// Forgets what starts before page `from`, and reads one more page unless all up to `to` are
  /// known.
  boolean cover(long from, long to) {
    Map<Long, FlatVector> passed = totals.headMap(from << LEVEL_BITS);
    passed.values().forEach(state -> bytes -= ENTRY_BYTES + state.retainedBytes());
    passed.clear();
    nextPage = Math.max(nextPage, from);
    if (nextPage < to) {
      Accumulator page = feed.start(1);
      feed.add(0, nextPage * site.tape().pageRows(), (nextPage + 1) * site.tape().pageRows());
      feed.flush();
      keep(nextPage++, 0, page);
    }
    return nextPage >= to;
  }

  /// Merges covered pages into the one group of `group`.
  void mergeInto(Accumulator target, Groups group, long from, long to) {
    for (long page = from; page < to; ) {
      int level = Long.numberOfTrailingZeros(page | Long.highestOneBit(to - page));
      target.merge(group, total(page, level), Allocator.HEAP);
      page += 1L << level;
    }
  }

  private FlatVector total(long page, int level) {
    FlatVector known = totals.get((page << LEVEL_BITS) | level);
    if (known != null) {
      return known;
    }
    Accumulator halves = site.newAccumulator();
    halves.merge(ONE_STATE, total(page, level - 1), Allocator.HEAP);
    halves.merge(ONE_STATE, total(page + (1L << (level - 1)), level - 1), Allocator.HEAP);
    return keep(page, level, halves);
  }

  private FlatVector keep(long page, int level, Accumulator accumulator) {
    FlatVector state = accumulator.state(0, 1, Allocator.HEAP).copy();
    totals.put((page << LEVEL_BITS) | level, state);
    bytes += ENTRY_BYTES + state.retainedBytes();
    return state;
  }

  long retainedBytes() {
    return bytes;
  }
}
