package dev.freshet.storage.vector;

import dev.freshet.storage.type.ByteStrings;
import dev.freshet.storage.type.ScalarType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Values of a type that [ByteStrings] lays out, each a range of `data`. Ranges may overlap, leave
/// gaps and be in any order, so that taking rows or substrings copies no text.
public record BytesVector(
    ScalarType type, int size, byte[] data, int[] starts, int[] ends, boolean @Nullable [] nulls)
    implements FlatVector {
  public int length(int row) {
    return ends[row] - starts[row];
  }

  @Override
  public BytesVector withNulls(boolean @Nullable [] nulls) {
    return new BytesVector(type, size, data, starts, ends, nulls);
  }

  @Override
  public BytesVector head(int rows) {
    return new BytesVector(type, rows, data, starts, ends, nulls);
  }

  @Override
  public BytesVector take(int[] rows, int count, Allocator allocator) {
    return new BytesVector(
        type,
        count,
        data,
        Gather.ints(starts, rows, count, allocator),
        Gather.ints(ends, rows, count, allocator),
        Gather.nulls(nulls, rows, count, allocator));
  }

  @Override
  public Object value(int row) {
    return ByteStrings.box(type, data, starts[row], ends[row]);
  }

  @Override
  public int compareValues(int row, FlatVector other, int otherRow) {
    BytesVector that = (BytesVector) other;
    return Arrays.compareUnsigned(
        data, starts[row], keyEnd(row), that.data, that.starts[otherRow], that.keyEnd(otherRow));
  }

  /// Whether [#compareValues] would give zero, and sooner.
  public boolean equalValues(int row, BytesVector that, int otherRow) {
    int from = starts[row];
    int to = keyEnd(row);
    int otherFrom = that.starts[otherRow];
    int otherTo = that.keyEnd(otherRow);
    if (to - from != otherTo - otherFrom) {
      return false;
    }
    return to - from <= Long.BYTES
        ? Hashes.word(data, from, to) == Hashes.word(that.data, otherFrom, otherTo)
        : Arrays.equals(data, from, to, that.data, otherFrom, otherTo);
  }

  @Override
  public long digest(int row) {
    return Hashes.digest(data, starts[row], keyEnd(row));
  }

  /// Where the bytes that decide equality, order and hash end.
  private int keyEnd(int row) {
    return type == ScalarType.INTERVAL
        ? Math.min(ends[row], starts[row] + ByteStrings.INTERVAL_KEY_BYTES)
        : ends[row];
  }

  @Override
  public long retainedBytes() {
    return data.length + 8L * starts.length + Nulls.retainedBytes(nulls);
  }
}
