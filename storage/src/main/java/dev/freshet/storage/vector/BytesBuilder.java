package dev.freshet.storage.vector;

import dev.freshet.storage.memory.HeapLimits;
import dev.freshet.storage.type.ByteStrings;
import dev.freshet.storage.type.ScalarType;
import java.util.Arrays;

/// Builds a [BytesVector] whose values lie end to end.
public final class BytesBuilder extends VectorBuilder {
  private final ScalarType type;
  private byte[] data = {};
  private int[] starts = {};
  private int[] ends = {};
  private int used;

  public BytesBuilder(ScalarType type) {
    this.type = type;
  }

  public void appendBytes(byte[] source, int from, int to) {
    int row = addRows(1);
    reserveBytes(to - from);
    place(row, to - from);
    fillLast(source, from, to);
  }

  /// Appends text if it is all ASCII, and says whether it is.
  public boolean appendAscii(char[] text, int from, int to) {
    reserveBytes(to - from);
    for (int i = from, shift = used - from; i < to; i++) {
      if (text[i] > Byte.MAX_VALUE) {
        return false;
      }
      data[i + shift] = (byte) text[i];
    }
    place(addRows(1), to - from);
    return true;
  }

  @Override
  public BytesVector build() {
    return new BytesVector(type, size(), data, starts, ends, nulls());
  }

  @Override
  void resize(int rows) {
    starts = Arrays.copyOf(starts, rows);
    ends = Arrays.copyOf(ends, rows);
  }

  @Override
  void appendValue(Object value) {
    byte[] bytes = ByteStrings.unbox(value);
    appendBytes(bytes, 0, bytes.length);
  }

  @Override
  void writeRows(int first, FlatVector source, int[] rows, int count) {
    BytesVector from = (BytesVector) source;
    long bytes = 0;
    for (int i = 0; i < count; i++) {
      bytes += from.isNull(rows[i]) ? 0 : from.length(rows[i]);
    }
    reserveBytes(bytes);
    // Values that lie end to end in the source are copied at once.
    int runStart = 0;
    int runEnd = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      int start = from.starts()[row];
      if (start != runEnd) {
        fillLast(from.data(), runStart, runEnd);
        runStart = start;
      }
      runEnd = from.isNull(row) ? start : from.ends()[row];
      place(first + i, runEnd - start);
    }
    fillLast(from.data(), runStart, runEnd);
  }

  @Override
  void writeFiller(int row) {
    starts[row] = used;
    ends[row] = used;
  }

  private void reserveBytes(long bytes) {
    if (used + bytes > data.length) {
      HeapLimits.checkColumnBytes(used + bytes);
      data = Arrays.copyOf(data, grown(data.length, used + bytes));
    }
  }

  /// Fills the bytes that were placed last.
  private void fillLast(byte[] source, int from, int to) {
    System.arraycopy(source, from, data, used - (to - from), to - from);
  }

  /// Gives a row the next bytes.
  private void place(int row, int length) {
    starts[row] = used;
    used += length;
    ends[row] = used;
  }
}
