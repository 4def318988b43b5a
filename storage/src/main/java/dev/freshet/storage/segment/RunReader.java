package dev.freshet.storage.segment;

import dev.freshet.storage.vector.Allocator;
import java.nio.ByteBuffer;
import java.util.Arrays;

/// Reads [IntegerEncoding#RUN_LENGTH], decoding only the runs that the rows span.
final class RunReader extends IntegerReader {
  private static final int SHORT_RUN = 8;

  private final int runs;
  private final IntegerReader ends;
  private final IntegerReader values;
  private final long[] probe = new long[1];

  RunReader(ByteBuffer in) {
    super(2);
    runs = in.getInt();
    ends = open(in, runs);
    values = open(in, runs);
  }

  @Override
  void decode(int from, int count, long[] out, Allocator allocator) {
    int firstRun = runAt(from, allocator);
    int spanned = runAt(from + count - 1, allocator) - firstRun + 1;
    long[] runEnds = ends.range(firstRun, spanned, allocator);
    long[] runValues = values.range(firstRun, spanned, allocator);
    int start = 0;
    for (int run = 0; run < spanned; run++) {
      int end = (int) Math.min(runEnds[run] - from, count);
      long value = runValues[run];
      // Short runs are written past their ends, so that no branch depends on their lengths.
      if (start <= count - SHORT_RUN) {
        for (int i = 0; i < SHORT_RUN; i++) {
          out[start + i] = value;
        }
        start += SHORT_RUN;
      }
      if (start < end) {
        Arrays.fill(out, start, end, value);
      }
      start = end;
    }
  }

  @Override
  void gather(int first, int[] rows, int count, long[] out, Allocator allocator) {
    int firstRun = runAt(first + rows[0], allocator);
    int spanned = runAt(first + rows[count - 1], allocator) - firstRun + 1;
    long[] runEnds = ends.range(firstRun, spanned, allocator);
    long[] runValues = values.range(firstRun, spanned, allocator);
    int run = 0;
    for (int i = 0; i < count; i++) {
      while (runEnds[run] <= first + rows[i]) {
        run++;
      }
      out[i] = runValues[run];
    }
  }

  private int runAt(int position, Allocator allocator) {
    int low = 0;
    int high = runs - 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      ends.decode(middle, 1, probe, allocator);
      if (probe[0] <= position) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
