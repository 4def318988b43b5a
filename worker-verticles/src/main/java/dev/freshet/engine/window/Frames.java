package dev.freshet.engine.window;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.plan.WindowFrame.Bound;
import dev.freshet.engine.plan.WindowFrame.Edge;
import java.util.function.Function;

/// Finds each row's frame.
final class Frames {
  /// Further than any row, and far from overflow.
  private static final long MAX_ROWS = 1L << 60;

  private final Side start;
  private final Side end;
  private final Spans frames;

  /// One end of the frames.
  interface Side {
    void find(Page page, long[] rows);
  }

  Frames(Site site) {
    start = side(site, site.call().frame().start(), false);
    end = side(site, site.call().frame().end(), true);
    frames = new Spans(site.tape().pageRows());
  }

  /// To be called once for each page. On loan until the next.
  Spans of(Page page) {
    start.find(page, frames.starts());
    end.find(page, frames.ends());
    return frames;
  }

  private static Side side(Site site, Bound bound, boolean isEnd) {
    boolean byRange = site.call().frame().byRange();
    return switch (bound.edge()) {
      case UNBOUNDED_PRECEDING, UNBOUNDED_FOLLOWING -> endOf(Page::partitions, isEnd);
      case CURRENT_ROW -> byRange ? endOf(Page::peers, isEnd) : shifted(isEnd ? 1 : 0);
      case PRECEDING, FOLLOWING -> {
        Object offset = requireNonNull(requireNonNull(bound.offset()).value());
        boolean follows = bound.edge() == Edge.FOLLOWING;
        yield byRange
            ? new RangeSide(site, offset, follows, isEnd)
            : shifted(Math.min((Long) offset, MAX_ROWS) * (follows ? 1 : -1) + (isEnd ? 1 : 0));
      }
    };
  }

  private static Side endOf(Function<Page, Spans> spans, boolean isEnd) {
    return (page, rows) ->
        System.arraycopy(
            isEnd ? spans.apply(page).ends() : spans.apply(page).starts(), 0, rows, 0, page.size());
  }

  private static Side shifted(long distance) {
    return (page, rows) -> {
      long[] starts = page.partitions().starts();
      long[] ends = page.partitions().ends();
      long first = page.first() + distance;
      for (int i = 0; i < page.size(); i++) {
        rows[i] = Math.min(Math.max(first + i, starts[i]), ends[i]);
      }
    };
  }
}
