package dev.freshet.engine.window;

import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.Vector;
import dev.freshet.storage.vector.VectorBuilder;
import org.jspecify.annotations.Nullable;

/// The functions that give their argument's value in another row.
final class Navigation implements PageFunction {
  private static final long NO_ROW = -1;

  private final Type type;
  private final Tape.Cursor values;
  private final @Nullable Object fallback;
  private final Finder finder;
  private final long[] sources;
  private final int[] offsets;

  /// Gives, for each row of a page, the row to read or [#NO_ROW].
  private interface Finder {
    void find(Page page, long[] sources);
  }

  /// Chooses a row of a frame that has some, or [#NO_ROW].
  private interface Choice {
    long among(long start, long end);
  }

  private Navigation(Site site, @Nullable Object fallback, Finder finder) {
    this.type = site.call().type();
    this.values = site.argument();
    this.fallback = fallback;
    this.finder = finder;
    this.sources = new long[site.tape().pageRows()];
    this.offsets = new int[sources.length];
  }

  /// LEAD if `direction` is 1, and LAG if it is -1.
  static PageFunction neighbour(Site site, int direction) {
    long distance = direction * site.number().longValue();
    return new Navigation(
        site,
        site.call().constants().getLast().value(),
        (page, sources) -> {
          for (int i = 0; i < page.size(); i++) {
            long row = page.first() + i + distance; // An overflow is negative, so outside too.
            boolean inside =
                row >= page.partitions().starts()[i] && row < page.partitions().ends()[i];
            sources[i] = inside ? row : NO_ROW;
          }
        });
  }

  static PageFunction nth(Site site, long number) {
    return inFrame(
        site,
        site.call().ignoreNulls()
            ? new NthPresent(site, number)
            : (start, end) -> number <= end - start ? start + number - 1 : NO_ROW);
  }

  static PageFunction last(Site site) {
    return inFrame(site, site.call().ignoreNulls() ? new LastPresent(site) : (_, end) -> end - 1);
  }

  private static PageFunction inFrame(Site site, Choice choice) {
    Frames frames = new Frames(site);
    return new Navigation(
        site,
        null,
        (page, sources) -> {
          Spans spans = frames.of(page);
          for (int i = 0; i < page.size(); i++) {
            long start = spans.starts()[i];
            sources[i] = start < spans.ends()[i] ? choice.among(start, spans.ends()[i]) : NO_ROW;
          }
        });
  }

  @Override
  public Vector evaluate(Page page) {
    finder.find(page, sources);
    VectorBuilder result = VectorBuilder.of(type);
    result.reserve(page.size());
    for (int i = 0; i < page.size(); ) {
      if (sources[i] == NO_ROW) {
        result.append(fallback);
        i++;
        continue;
      }
      FlatVector source = values.seek(sources[i]);
      int count = 0;
      while (i < page.size() && values.holds(sources[i])) {
        offsets[count++] = values.offset(sources[i++]);
      }
      result.appendRows(source, offsets, count);
    }
    return result.build();
  }

  private static final class NthPresent implements Choice {
    private final Tape.Cursor leaving;
    private final Tape.Cursor entering;
    private final long wanted;

    /// The rows from `from` up to `to` have `present` values, which is at most those wanted.
    private long from;

    private long to;
    private long present;

    NthPresent(Site site, long wanted) {
      this.leaving = site.argument();
      this.entering = site.argument();
      this.wanted = wanted;
    }

    @Override
    public long among(long start, long end) {
      if (start >= to) {
        from = start;
        to = start;
        present = 0;
      }
      while (from < start) {
        present -= leaving.isNull(from++) ? 0 : 1;
      }
      while (present < wanted && to < end) {
        present += entering.isNull(to++) ? 0 : 1;
      }
      return present == wanted ? to - 1 : NO_ROW;
    }
  }

  private static final class LastPresent implements Choice {
    private final Tape.Cursor entering;
    private long seen;
    private long last = NO_ROW;

    LastPresent(Site site) {
      this.entering = site.argument();
    }

    @Override
    public long among(long start, long end) {
      for (seen = Math.max(seen, start); seen < end; seen++) {
        last = entering.isNull(seen) ? last : seen;
      }
      return last >= start ? last : NO_ROW;
    }
  }
}
