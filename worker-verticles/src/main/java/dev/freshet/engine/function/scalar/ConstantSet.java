package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.type.ScalarType.BOOL;

import dev.freshet.engine.function.Invocation;
import dev.freshet.engine.function.Kernel;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.Hashes;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.Nulls;
import java.util.Arrays;
import java.util.stream.IntStream;

/// IN over one or more scalar literals, which are hashed once.
final class ConstantSet implements Kernel {
  /// Up to this many longs, a vectorized pass for each beats a probe for each row.
  private static final int MAX_SCANNED = 8;

  private static final int EMPTY = -1;

  private final FlatVector candidates;
  private final boolean hasNull;

  /// An open-addressed table of the rows of `candidates`, and beside it their digests.
  private final int[] slots;

  private final long[] digests;

  ConstantSet(FlatVector candidates) {
    this.candidates = candidates;
    this.hasNull = IntStream.range(0, candidates.size()).anyMatch(candidates::isNull);
    this.slots = new int[Integer.highestOneBit(candidates.size()) * 8];
    this.digests = new long[slots.length];
    Arrays.fill(slots, EMPTY);
    for (int row = 0; row < candidates.size(); row++) {
      if (!candidates.isNull(row) && !InKernels.isNan(candidates, row)) {
        int slot = find(candidates, row, candidates.digest(row));
        slots[slot] = row;
        digests[slot] = candidates.digest(row);
      }
    }
  }

  @Override
  public boolean hasPrepared(int argument) {
    return argument > 0;
  }

  @Override
  public FlatVector apply(Invocation call) {
    int size = call.size();
    FlatVector values = call.argument(0);
    long[] out = Results.newLongs(call);
    switch (values) {
      case LongVector longs when candidates.size() <= MAX_SCANNED && !hasNull ->
          scan(longs.values(), out, size);
      case LongVector longs -> probeLongs(longs.values(), out, size);
      default -> {
        for (int row = 0; row < size; row++) {
          out[row] = slots[find(values, row, values.digest(row))] == EMPTY ? 0 : 1;
        }
      }
    }
    boolean[] nulls = values.nulls();
    if (hasNull) {
      nulls = Nulls.copy(nulls, size, call.allocator());
      for (int row = 0; row < size; row++) {
        nulls[row] |= out[row] == 0;
      }
    }
    return new LongVector(BOOL, size, out, nulls);
  }

  private void scan(long[] values, long[] out, int size) {
    Arrays.fill(out, 0, size, 0);
    for (int i = 0; i < candidates.size(); i++) {
      long candidate = candidates.digest(i);
      for (int row = 0; row < size; row++) {
        out[row] |= Comparisons.equalBit(values[row], candidate);
      }
    }
  }

  /// A long is its own digest.
  private void probeLongs(long[] values, long[] out, int size) {
    for (int row = 0; row < size; row++) {
      out[row] = slots[nextWith(values[row], Hashes.mix(values[row]))] == EMPTY ? 0 : 1;
    }
  }

  /// The slot that holds this value, or the empty one where it would go.
  private int find(FlatVector values, int row, long digest) {
    int slot = nextWith(digest, Hashes.mix(digest));
    while (slots[slot] != EMPTY && values.compareValues(row, candidates, slots[slot]) != 0) {
      slot = nextWith(digest, slot + 1L);
    }
    return slot;
  }

  private int nextWith(long digest, long start) {
    int mask = slots.length - 1;
    int slot = (int) start & mask;
    while (slots[slot] != EMPTY && digests[slot] != digest) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }
}
