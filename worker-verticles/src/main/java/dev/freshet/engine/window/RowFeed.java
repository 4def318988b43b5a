package dev.freshet.engine.window;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.function.Accumulator;
import dev.freshet.engine.function.Groups;
import dev.freshet.storage.vector.Scratch;
import dev.freshet.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Adds ranges of the tape's rows to groups of an accumulator, in as few batches as it can.
final class RowFeed {
  private final Site site;
  private final Scratch scratch = new Scratch();
  private final int[] ids;
  private final int[] rows;
  private @Nullable Accumulator target;
  private int groups;
  private int count;

  /// The first row of the page that `rows` are in.
  private long first;

  RowFeed(Site site) {
    this.site = site;
    this.ids = new int[site.tape().pageRows()];
    this.rows = new int[ids.length];
  }

  /// A new accumulator, which gets the rows from now on. It is whole only after [#flush].
  Accumulator start(int groupCount) {
    groups = groupCount;
    target = site.newAccumulator();
    return target;
  }

  void add(int group, long from, long to) {
    for (long row = from; row < to; row++) {
      if (count == rows.length || row < first || row >= first + rows.length) {
        flush();
        first = row - row % rows.length;
      }
      ids[count] = group;
      rows[count++] = (int) (row - first);
    }
  }

  void flush() {
    if (count > 0) {
      scratch.reset();
      List<Vector> inputs = new ArrayList<>();
      for (Vector column : site.tape().page(first / rows.length).columns(site.inputs())) {
        inputs.add(column.take(rows, count, scratch));
      }
      requireNonNull(target).add(new Groups(ids, count, groups), inputs, scratch);
      count = 0;
    }
  }
}
