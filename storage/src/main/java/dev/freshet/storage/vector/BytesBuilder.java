package dev.freshet.storage.vector;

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
    write(row, source, from, to);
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
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      int start = from.starts()[row];
      write(first + i, from.data(), start, from.isNull(row) ? start : from.ends()[row]);
    }
  }

  @Override
  void writeFiller(int row) {
    starts[row] = used;
    ends[row] = used;
  }

  private void reserveBytes(long bytes) {
    if (used + bytes > data.length) {
      data = Arrays.copyOf(data, grown(data.length, used + bytes));
    }
  }

  private void write(int row, byte[] source, int from, int to) {
    System.arraycopy(source, from, data, used, to - from);
    starts[row] = used;
    used += to - from;
    ends[row] = used;
  }
}
