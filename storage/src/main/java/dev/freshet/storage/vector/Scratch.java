package dev.freshet.storage.vector;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/// Lends arrays until the next [#reset], so that each batch works in the same cache-warm memory.
public final class Scratch implements Allocator {
  private final Pool<long[]> longs = new Pool<>(long[]::new);
  private final Pool<double[]> doubles = new Pool<>(double[]::new);
  private final Pool<int[]> ints = new Pool<>(int[]::new);
  private final Pool<byte[]> bytes = new Pool<>(byte[]::new);
  private final Pool<boolean[]> booleans = new Pool<>(boolean[]::new);

  /// Takes back everything lent.
  public void reset() {
    longs.lent = 0;
    doubles.lent = 0;
    ints.lent = 0;
    bytes.lent = 0;
    booleans.lent = 0;
  }

  @Override
  public long[] longs(int length) {
    return longs.lend(length);
  }

  @Override
  public double[] doubles(int length) {
    return doubles.lend(length);
  }

  @Override
  public int[] ints(int length) {
    return ints.lend(length);
  }

  @Override
  public byte[] bytes(int length) {
    return bytes.lend(length);
  }

  @Override
  public boolean[] booleans(int length) {
    return booleans.lend(length);
  }

  private static final class Pool<A> {
    /// Longer arrays are rare, and would stay alive uncharged.
    private static final int MAX_POOLED_LENGTH = 1 << 20;

    private final List<A> arrays = new ArrayList<>();
    private final IntFunction<A> create;
    private int lent;

    Pool(IntFunction<A> create) {
      this.create = create;
    }

    A lend(int length) {
      if (length > MAX_POOLED_LENGTH) {
        return create.apply(length);
      }
      if (lent == arrays.size()) {
        arrays.add(create.apply(length));
      } else if (Array.getLength(arrays.get(lent)) < length) {
        arrays.set(lent, create.apply(Integer.highestOneBit(2 * length - 1)));
      }
      return arrays.get(lent++);
    }
  }
}
