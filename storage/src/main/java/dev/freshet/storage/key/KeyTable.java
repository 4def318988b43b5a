package dev.freshet.storage.key;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;

/// An exact map from keys to two words, off the heap, with a fixed number of slots.
///
///     slot      hash:u64 value:u64 rank:u64 [spelling:u64]    a value of 0 marks a free slot
///     spelling  length:i32 bytes
///
/// Slots are in the order of their hashes, so copying into another table is a sequential pass.
final class KeyTable implements AutoCloseable {
  /// How many rows ahead [#prefetch] reads: few enough to stay in the cache until they are probed.
  static final int PREFETCH_ROWS = 256;

  private static final int VALUE = 1;
  private static final int RANK = 2;
  private static final int SPELLING = 3;

  private final long capacity;
  private final int stride;
  private final MappedArea slots;
  private final MappedArea spellings;
  private long spelledBytes;
  private long size;

  KeyTable(Path folder, long capacity, boolean spelled) {
    this.capacity = capacity;
    this.stride = spelled ? 4 : 3;
    this.slots = new MappedArea(folder);
    this.spellings = new MappedArea(folder);
    slots.reserve(capacity * stride * Long.BYTES);
  }

  long capacity() {
    return capacity;
  }

  boolean isFull() {
    return size >= capacity * 4 / 5;
  }

  long bytes() {
    return slots.memory().byteSize() + spellings.memory().byteSize();
  }

  /// Reads the slots of the next rows in a loop with no branch, so that their cache misses overlap.
  void prefetch(Keys keys, int from) {
    long[] hashes = keys.hashes();
    long values = -1;
    for (int row = from; row < Math.min(keys.size(), from + PREFETCH_ROWS); row++) {
      // A probe often runs on into the next cache line.
      long slot = home(hashes[row]);
      values &= value(slot) & value(Math.min(slot + 2, capacity - 1));
    }
    if (values == -1 && from < keys.size()) { // Keeps the compiler from dropping the reads.
      throw new IllegalStateException("A slot's value has every bit set");
    }
  }

  /// The slot that holds this key, or the free one where it would go.
  long find(Keys keys, int row) {
    long hash = keys.hashes()[row];
    long slot = home(hash);
    while (value(slot) != 0 && !(slots.word(slot * stride) == hash && spells(slot, keys, row))) {
      slot = next(slot);
    }
    return slot;
  }

  /// Gives a free slot to a key. The caller then sets its value.
  void claim(long slot, Keys keys, int row) {
    slots.setWord(slot * stride, keys.hashes()[row]);
    int[] offsets = keys.offsets();
    if (offsets != null) {
      int length = offsets[row + 1] - offsets[row];
      spell(slot, MemorySegment.ofArray(keys.bytes()), offsets[row], length);
    }
    size++;
  }

  /// Like [#claim], for the key in another table's slot, which this table does not have.
  long adopt(KeyTable source, long sourceSlot) {
    long hash = source.slots.word(sourceSlot * stride);
    long slot = home(hash);
    while (value(slot) != 0) {
      slot = next(slot);
    }
    slots.setWord(slot * stride, hash);
    if (stride > SPELLING) {
      long at = source.slots.word(sourceSlot * stride + SPELLING);
      spell(slot, source.spellings.memory(), at + Integer.BYTES, source.length(at));
    }
    size++;
    return slot;
  }

  long value(long slot) {
    return slots.word(slot * stride + VALUE);
  }

  long rank(long slot) {
    return slots.word(slot * stride + RANK);
  }

  void set(long slot, long value, long rank) {
    slots.setWord(slot * stride + VALUE, value);
    slots.setWord(slot * stride + RANK, rank);
  }

  private long home(long hash) {
    return Math.unsignedMultiplyHigh(hash, capacity);
  }

  private long next(long slot) {
    return slot + 1 == capacity ? 0 : slot + 1;
  }

  private boolean spells(long slot, Keys keys, int row) {
    int[] offsets = keys.offsets();
    if (offsets == null) {
      return true;
    }
    long at = slots.word(slot * stride + SPELLING);
    long from = at + Integer.BYTES;
    MemorySegment key = MemorySegment.ofArray(keys.bytes());
    return MemorySegment.mismatch(
            spellings.memory(), from, from + length(at), key, offsets[row], offsets[row + 1])
        < 0;
  }

  private int length(long spelling) {
    return spellings.memory().get(ValueLayout.JAVA_INT_UNALIGNED, spelling);
  }

  private void spell(long slot, MemorySegment source, long from, int length) {
    spellings.reserve(Math.max(capacity, spelledBytes + Integer.BYTES + length));
    spellings.memory().set(ValueLayout.JAVA_INT_UNALIGNED, spelledBytes, length);
    MemorySegment.copy(source, from, spellings.memory(), spelledBytes + Integer.BYTES, length);
    slots.setWord(slot * stride + SPELLING, spelledBytes);
    spelledBytes += Integer.BYTES + length;
  }

  @Override
  public void close() {
    slots.close();
    spellings.close();
  }
}
