package dev.freshet.engine.window;

import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.LongVector;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Where some keys of sorted rows change, for the pages that have yet to be given.
final class Boundaries {
  private final List<Integer> keys;
  private final int pageRows;
  private final Deque<BitSet> unread = new ArrayDeque<>();
  private final Spans spans;
  private @Nullable Batch lastPage;
  private long rows;
  private long latestStart;

  /// The run of equal keys that the last page given ended in.
  private long openStart;

  private long openEnd;

  Boundaries(List<Integer> keys, int pageRows) {
    this.keys = keys;
    this.pageRows = pageRows;
    this.spans = new Spans(pageRows);
  }

  void append(Batch page) {
    BitSet starts = new BitSet();
    for (int key : keys) {
      FlatVector values = (FlatVector) page.column(key);
      if (lastPage != null
          && values.compare(0, (FlatVector) lastPage.column(key), pageRows - 1) != 0) {
        starts.set(0);
      }
      markChanges(values, starts);
    }
    latestStart = starts.isEmpty() ? latestStart : rows + starts.length() - 1;
    rows += page.size();
    unread.add(starts);
    lastPage = page;
  }

  private static void markChanges(FlatVector values, BitSet starts) {
    if (values instanceof LongVector longs && longs.nulls() == null) {
      long[] numbers = longs.values();
      long[] words = new long[Math.ceilDiv(longs.size(), Long.SIZE)];
      for (int row = 1; row < longs.size(); row++) {
        words[row >> 6] |= (numbers[row] == numbers[row - 1] ? 0L : 1L) << row;
      }
      starts.or(BitSet.valueOf(words));
      return;
    }
    for (int row = 1; row < values.size(); row++) {
      if (values.compare(row, values, row - 1) != 0) {
        starts.set(row);
      }
    }
  }

  /// The first row of the last run, which may yet grow.
  long latestStart() {
    return latestStart;
  }

  /// The runs of the next page's rows, which must all have ended. On loan until the next call.
  Spans next(long first, int size) {
    BitSet starts = unread.remove();
    for (int from = 0; from < size; ) {
      if (starts.get(from)) {
        openStart = first + from;
      }
      int to = starts.nextSetBit(from + 1);
      if (to >= 0) {
        openEnd = first + to;
      } else if (openEnd < first + size) {
        openEnd = firstStartFrom(first + size);
      }
      for (int end = to < 0 ? size : to; from < end; from++) {
        spans.starts()[from] = openStart;
        spans.ends()[from] = openEnd;
      }
    }
    return spans;
  }

  private long firstStartFrom(long firstUnread) {
    long first = firstUnread;
    for (BitSet starts : unread) {
      if (!starts.isEmpty()) {
        return first + starts.nextSetBit(0);
      }
      first += pageRows;
    }
    return rows;
  }

  long retainedBytes() {
    return unread.size() * (pageRows / 8L + 64);
  }
}
