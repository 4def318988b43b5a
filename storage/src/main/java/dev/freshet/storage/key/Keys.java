package dev.freshet.storage.key;

import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.ArrayVector;
import dev.freshet.storage.vector.BytesVector;
import dev.freshet.storage.vector.DecimalVector;
import dev.freshet.storage.vector.DoubleVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.Hashes;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.Nulls;
import dev.freshet.storage.vector.StructVector;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The keys of some rows, in a form that is equal exactly when the keys are.
///
/// The hash of one long can be reversed, so it stands for such a key. Any other key is spelled out
/// as bytes too.
///
/// @param offsets where each row's bytes start, then where the last ends; absent if not spelled
/// @param nulls the rows with a NULL in any column, which have no key
public record Keys(
    int size, long[] hashes, byte[] bytes, int @Nullable [] offsets, boolean @Nullable [] nulls) {
  public static Keys of(List<? extends FlatVector> columns) {
    int size = columns.getFirst().size();
    long[] hashes = Hashes.of(columns, size, Allocator.HEAP);
    boolean[] nulls = null;
    for (FlatVector column : columns) {
      nulls = Nulls.union(nulls, column.nulls(), size, Allocator.HEAP);
    }
    if (columns.size() == 1 && columns.getFirst() instanceof LongVector) {
      return new Keys(size, hashes, new byte[0], null, nulls);
    }
    ByteBuffer bytes =
        ByteBuffer.allocate(Math.toIntExact(columns.stream().mapToLong(Keys::room).sum()));
    int[] offsets = new int[size + 1];
    for (int row = 0; row < size; row++) {
      for (int i = 0; i < columns.size() && (nulls == null || !nulls[row]); i++) {
        spell(columns.get(i), row, bytes);
      }
      offsets[row + 1] = bytes.position();
    }
    return new Keys(size, hashes, bytes.array(), offsets, nulls);
  }

  private static void spell(FlatVector column, int row, ByteBuffer out) {
    switch (column) {
      case LongVector _, DoubleVector _ -> out.putLong(column.digest(row));
      case DecimalVector decimals ->
          out.putLong(decimals.wideHigh(row)).putLong(decimals.wideLow(row));
      case BytesVector text ->
          out.putInt(text.length(row)).put(text.data(), text.starts()[row], text.length(row));
      case ArrayVector _, StructVector _ ->
          throw new IllegalArgumentException("A key cannot be of type " + column.type());
    }
  }

  /// Enough bytes to spell a column.
  private static long room(FlatVector column) {
    long bytes = 2L * Long.BYTES * column.size();
    for (int row = 0; column instanceof BytesVector text && row < text.size(); row++) {
      bytes += text.isNull(row) ? 0 : text.length(row);
    }
    return bytes;
  }

  public boolean isNull(int row) {
    return nulls != null && nulls[row];
  }

  /// For each row, the first row with the same key. A row with no key is its own first.
  public int[] firstRows() {
    int[] firsts = new int[size];
    int mask = Integer.highestOneBit(2 * size + 1) * 2 - 1;
    int[] slots = new int[mask + 1];
    for (int row = 0; row < size; row++) {
      if (isNull(row)) {
        firsts[row] = row;
        continue;
      }
      int slot = (int) hashes[row] & mask;
      while (slots[slot] != 0 && !same(slots[slot] - 1, row)) {
        slot = (slot + 1) & mask;
      }
      if (slots[slot] == 0) {
        slots[slot] = row + 1;
      }
      firsts[row] = slots[slot] - 1;
    }
    return firsts;
  }

  private boolean same(int a, int b) {
    return hashes[a] == hashes[b]
        && (offsets == null
            || Arrays.equals(bytes, offsets[a], offsets[a + 1], bytes, offsets[b], offsets[b + 1]));
  }
}
