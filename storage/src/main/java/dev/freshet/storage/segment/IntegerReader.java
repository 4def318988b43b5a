package dev.freshet.storage.segment;

import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Selection;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/// Reads a sequence in one [IntegerEncoding], in place and from any position.
abstract class IntegerReader {
  private static final int BLOCK = 32;

  private final int gatherCost;

  /// Takes how many values [#decode] reads in the time that [#gather] needs for one.
  IntegerReader(int gatherCost) {
    this.gatherCost = gatherCost;
  }

  /// Opens the sequence of `count` values at the position of `in`, and moves past it.
  static IntegerReader open(ByteBuffer in, int count) {
    return switch (IntegerEncoding.values()[in.get()]) {
      case CONSTANT -> new Constant(in.getLong());
      case PLAIN -> new Plain(next(in, Long.BYTES * count));
      case FRAME -> new FrameReader(in, count);
      case RUN_LENGTH -> new RunReader(in);
      case DELTA -> new DeltaReader(in, count);
      case DICTIONARY -> new Dictionary(in, count);
    };
  }

  /// Moves past the next bytes, and returns them as a buffer of their own.
  static ByteBuffer next(ByteBuffer in, int length) {
    ByteBuffer bytes = in.slice(in.position(), length).order(ByteOrder.LITTLE_ENDIAN);
    in.position(in.position() + length);
    return bytes;
  }

  /// The values at `first + rows[i]`.
  final long[] read(int first, Selection rows, Allocator allocator) {
    int count = rows.size();
    if (rows.isPrefix()) {
      return range(first, count, allocator);
    }
    int[] picks = rows.rows();
    int skipped = picks[0];
    int span = picks[count - 1] - skipped + 1;
    if ((long) count * gatherCost < span) {
      long[] values = allocator.longs(count);
      gather(first, picks, count, values, allocator);
      return values;
    }
    long[] values = range(first + skipped, span, allocator);
    if (span - count < count / BLOCK) {
      moveRuns(values, picks, count);
    } else {
      move(values, picks, 0, count);
    }
    return values;
  }

  /// Moves some picked values to their places. `values` begins with the first pick's.
  private static void move(long[] values, int[] picks, int from, int to) {
    int skipped = picks[0];
    for (int i = from; i < to; i++) {
      values[i] = values[picks[i] - skipped];
    }
  }

  /// Where a filter drops few rows, most lie in long runs, and each of those moves at once.
  private static void moveRuns(long[] values, int[] picks, int count) {
    int skipped = picks[0];
    for (int from = 0; from < count; ) {
      int to = from;
      while (to + BLOCK <= count && picks[to + BLOCK - 1] - picks[from] == to + BLOCK - 1 - from) {
        to += BLOCK;
      }
      if (to > from) {
        System.arraycopy(values, picks[from] - skipped, values, from, to - from);
      }
      from = Math.min(to + BLOCK, count);
      move(values, picks, to, from);
    }
  }

  /// The `count` values from position `from`.
  final long[] range(int from, int count, Allocator allocator) {
    long[] values = allocator.longs(count);
    if (count > 0) {
      decode(from, count, values, allocator);
    }
    return values;
  }

  /// Puts the `count` values from position `from` in `out`. There is at least one.
  abstract void decode(int from, int count, long[] out, Allocator allocator);

  /// Puts the values at `first + rows[i]` in `out`. There is at least one.
  abstract void gather(int first, int[] rows, int count, long[] out, Allocator allocator);

  private static final class Constant extends IntegerReader {
    private final long value;

    Constant(long value) {
      super(0);
      this.value = value;
    }

    @Override
    void decode(int from, int count, long[] out, Allocator allocator) {
      Arrays.fill(out, 0, count, value);
    }

    @Override
    void gather(int first, int[] rows, int count, long[] out, Allocator allocator) {
      Arrays.fill(out, 0, count, value);
    }
  }

  private static final class Plain extends IntegerReader {
    private final ByteBuffer bytes;

    Plain(ByteBuffer bytes) {
      super(1);
      this.bytes = bytes;
    }

    @Override
    void decode(int from, int count, long[] out, Allocator allocator) {
      bytes.asLongBuffer().get(from, out, 0, count);
    }

    @Override
    void gather(int first, int[] rows, int count, long[] out, Allocator allocator) {
      for (int i = 0; i < count; i++) {
        out[i] = bytes.getLong(Long.BYTES * (first + rows[i]));
      }
    }
  }

  private static final class Dictionary extends IntegerReader {
    private final long[] entries;
    private final IntegerReader codes;

    Dictionary(ByteBuffer in, int count) {
      super(2);
      int size = in.getInt();
      entries = open(in, size).range(0, size, Allocator.HEAP);
      codes = open(in, count);
    }

    @Override
    void decode(int from, int count, long[] out, Allocator allocator) {
      codes.decode(from, count, out, allocator);
      lookUp(out, count);
    }

    @Override
    void gather(int first, int[] rows, int count, long[] out, Allocator allocator) {
      codes.gather(first, rows, count, out, allocator);
      lookUp(out, count);
    }

    private void lookUp(long[] out, int count) {
      for (int i = 0; i < count; i++) {
        out[i] = entries[(int) out[i]];
      }
    }
  }
}
