package dev.freshet.engine.window;

import dev.freshet.engine.function.Accumulator;
import dev.freshet.engine.function.Groups;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.Scratch;
import dev.freshet.storage.vector.Vector;
import org.jspecify.annotations.Nullable;

/// An aggregate over frames that overlap, at a cost for each row that their width does not change.
/// It only ever merges states, so any accumulator will do and no sum loses digits to a subtraction.
///
/// The ends of a page's frames cut the rows into *pieces*, each of which becomes one state; whole
/// pages within a piece come from [PageTotals]. Frames are then ranges of pieces. Neighbours that
/// share a *pivot* are each the pieces up to it, merged backwards, and those from it, merged
/// forwards; so two [Scans] serve them all.
final class SlidingAggregate implements PageFunction {
  private final Site site;
  private final int pageRows;
  private final Frames finder;
  private final RowFeed feed;
  private final PageTotals totals;
  private final Scans scans;
  private final Scratch scratch = new Scratch();
  private @Nullable Pieces pieces;
  private long stateBytes;

  /// Piece `p` is the rows from `cuts[p]` up to `cuts[p + 1]`, and frame `f` the pieces from
  /// `firsts[f]` up to `ends[f]`.
  private record Pieces(
      DistinctFrames frames, int count, long[] cuts, int[] firsts, int[] ends, boolean holdPages) {}

  SlidingAggregate(Site site) {
    this.site = site;
    this.pageRows = site.tape().pageRows();
    this.finder = new Frames(site);
    this.feed = new RowFeed(site);
    this.totals = new PageTotals(site);
    this.scans = new Scans(site);
  }

  @Override
  public @Nullable Vector evaluate(Page page) {
    if (pieces == null) {
      scratch.reset();
      pieces = cut(DistinctFrames.of(finder.of(page), page.size(), scratch));
    }
    Pieces cut = pieces;
    if (cut.holdPages()
        && !totals.cover(
            Math.ceilDiv(cut.cuts()[0], pageRows), cut.cuts()[cut.count()] / pageRows)) {
      return null;
    }
    pieces = null;
    Accumulator results = site.newAccumulator();
    if (cut.count() > 0) {
      combine(cut, states(cut), results);
    }
    return results
        .result(0, cut.frames().count(), scratch)
        .take(cut.frames().codes(), page.size(), scratch);
  }

  private Pieces cut(DistinctFrames frames) {
    int count = frames.count();
    long[] cuts = scratch.longs(2 * count);
    int[] firsts = scratch.ints(count);
    int[] ends = scratch.ints(count);
    int last = -1;
    boolean holdPages = false;
    for (int started = 1, ended = 1; ended < count; ) {
      boolean starts = started < count && frames.starts()[started] < frames.ends()[ended];
      long row = starts ? frames.starts()[started] : frames.ends()[ended];
      if (last < 0 || cuts[last] != row) {
        holdPages |= last >= 0 && holdsPages(cuts[last], row);
        cuts[++last] = row;
      }
      if (starts) {
        firsts[started++] = last;
      } else {
        ends[ended++] = last;
      }
    }
    return new Pieces(frames, Math.max(last, 0), cuts, firsts, ends, holdPages);
  }

  private boolean holdsPages(long from, long to) {
    return to - from >= 2L * pageRows;
  }

  private FlatVector states(Pieces cut) {
    Accumulator states = feed.start(cut.count());
    for (int piece = 0; piece < cut.count(); piece++) {
      long from = cut.cuts()[piece];
      long to = cut.cuts()[piece + 1];
      if (holdsPages(from, to)) {
        long firstPage = Math.ceilDiv(from, pageRows);
        feed.add(piece, from, firstPage * pageRows);
        totals.mergeInto(
            states, new Groups(new int[] {piece}, 1, cut.count()), firstPage, to / pageRows);
        from = to - to % pageRows;
      }
      feed.add(piece, from, to);
    }
    feed.flush();
    stateBytes = states.retainedBytes();
    return states.state(0, cut.count(), scratch).flatten(scratch);
  }

  private void combine(Pieces cut, FlatVector states, Accumulator results) {
    int count = cut.frames().count();
    Scans.Request backwards = new Scans.Request(cut.count(), count, scratch);
    Scans.Request forwards = new Scans.Request(cut.count(), count, scratch);
    for (int frame = 1; frame < count; ) {
      int pivot = cut.ends()[frame];
      int next = frame;
      while (next < count && cut.firsts()[next] < pivot) {
        next++;
      }
      int before = backwards.addRun(pivot - 1, pivot - cut.firsts()[frame], -1);
      int after = forwards.addRun(pivot, cut.ends()[next - 1] - pivot, 1);
      for (; frame < next; frame++) {
        backwards.want(frame, before + pivot - 1 - cut.firsts()[frame]);
        if (cut.ends()[frame] > pivot) {
          forwards.want(frame, after + cut.ends()[frame] - 1 - pivot);
        }
      }
    }
    scans.mergeInto(results, count, states, backwards);
    scans.mergeInto(results, count, states, forwards);
  }

  /// The pieces, a scan of them and the results are alive at once.
  @Override
  public long retainedBytes() {
    return totals.retainedBytes() + 3 * stateBytes;
  }
}
