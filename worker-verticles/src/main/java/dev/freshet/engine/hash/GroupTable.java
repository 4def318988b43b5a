package dev.freshet.engine.hash;

import dev.freshet.engine.function.Groups;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.BatchBuilder;
import dev.freshet.storage.vector.BytesVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.Hashes;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.Nulls;
import dev.freshet.storage.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Numbers distinct keys from zero, in the order first seen.
///
/// A slot holds the high half of a key's hash and its id. A batch is probed on those alone, in a
/// loop that never looks at a key; the keys are then checked a column at a time.
public final class GroupTable {
  private static final int MAX_SLOTS = 1 << 30;
  private static final int CACHED_SLOTS = 1 << 17;
  private static final long TAG = 0xFFFF_FFFF_0000_0000L;

  private final BatchBuilder keys;
  private final CodeCache codeCache = new CodeCache();
  private final boolean hasStrings;
  private long[] slots = new long[16];
  private int size;

  public GroupTable(List<Type> keyTypes) {
    keys = new BatchBuilder(keyTypes);
    hasStrings = keyTypes.contains(ScalarType.STRING);
  }

  public int size() {
    return size;
  }

  /// The key of each group.
  public Batch keys() {
    return keys.build();
  }

  public long retainedBytes() {
    return 8L * slots.length + keys.retainedBytes() + codeCache.retainedBytes();
  }

  /// The group of each row, new groups included.
  public Groups add(List<Vector> rowKeys, int rows, Allocator allocator) {
    int[] ids =
        codeCache.covers(rowKeys, rows)
            ? codeCache.lookUp(
                new Batch(rows, rowKeys), allocator, missed -> insert(missed, allocator))
            : insert(new Batch(rows, rowKeys), allocator);
    return new Groups(ids, rows, size);
  }

  private int[] insert(Batch batch, Allocator allocator) {
    int rows = batch.size();
    List<FlatVector> columns = Vector.flatten(batch.columns(), allocator);
    Batch flat = new Batch(rows, List.copyOf(columns));
    long[] hashes = Hashes.of(columns, rows, allocator);
    reserve(rows);
    int[] ids = allocator.ints(rows);
    int[] newRows = allocator.ints(rows);
    int oldSize = size;
    fetchSlots(hashes, rows, ids);
    claimSlots(hashes, rows, ids, newRows);
    keys.appendRows(flat, newRows, size - oldSize);

    int[] unchecked = ids;
    if (hasStrings) { // A new group's key is its row's, and strings are dear to compare.
      unchecked = allocator.ints(rows);
      System.arraycopy(ids, 0, unchecked, 0, rows);
      for (int i = 0; i < size - oldSize; i++) {
        unchecked[newRows[i]] = -1;
      }
    }
    boolean[] wrong = mismatches(columns, unchecked, rows, allocator);
    for (int row = 0; wrong != null && row < rows; row++) {
      if (wrong[row]) {
        int slot = slotByComparing(columns, row, hashes[row]);
        if (slots[slot] == 0) {
          slots[slot] = (hashes[row] & TAG) | ++size;
          keys.appendRows(flat, new int[] {row}, 1);
        }
        ids[row] = idIn(slots[slot]);
      }
    }
    return ids;
  }

  /// Brings a large table's slots into the cache. With no branch between them, the misses overlap.
  private void fetchSlots(long[] hashes, int rows, int[] sink) {
    long[] table = slots;
    for (int row = 0; table.length > CACHED_SLOTS && row < rows; row++) {
      sink[row] = (int) table[home(table, hashes[row])];
    }
  }

  /// The same for the groups' strings.
  private static void fetchStrings(BytesVector known, int[] ids, int rows, int[] sink) {
    int[] starts = known.starts();
    int[] ends = known.ends();
    for (int row = 0; row < rows; row++) {
      int id = Math.max(ids[row], 0);
      sink[row] = (starts[id] + ends[id]) >>> 1;
    }
    byte[] data = known.data();
    for (int row = 0; row < rows && data.length > 0; row++) {
      sink[row] = data[Math.min(sink[row], data.length - 1)];
    }
  }

  private void claimSlots(long[] hashes, int rows, int[] ids, int[] newRows) {
    long[] table = slots;
    int added = 0;
    for (int row = 0; row < rows; row++) {
      int slot = slotByTag(table, hashes[row]);
      if (table[slot] == 0) {
        newRows[added++] = row;
        table[slot] = (hashes[row] & TAG) | (size + added);
      }
      ids[row] = idIn(table[slot]);
    }
    size += added;
  }

  /// The group of each row, or -1. Threads may call this at once, while nothing is added.
  public int[] find(List<FlatVector> columns, int rows, Allocator allocator) {
    long[] hashes = Hashes.of(columns, rows, allocator);
    long[] table = slots;
    int[] ids = allocator.ints(rows);
    fetchSlots(hashes, rows, ids);
    for (int row = 0; row < rows; row++) {
      ids[row] = idIn(table[slotByTag(table, hashes[row])]);
    }
    boolean[] wrong = mismatches(columns, ids, rows, allocator);
    for (int row = 0; wrong != null && row < rows; row++) {
      if (wrong[row]) {
        ids[row] = idIn(table[slotByComparing(columns, row, hashes[row])]);
      }
    }
    return ids;
  }

  private static int idIn(long entry) {
    return (int) entry - 1;
  }

  /// Indexing by the top bits keeps entries in order of tag, so growing reads and writes in order.
  private static int home(long[] table, long hash) {
    return (int) (hash >>> Long.numberOfLeadingZeros(table.length - 1L));
  }

  private static int slotByTag(long[] table, long hash) {
    int slot = home(table, hash);
    while (table[slot] != 0 && ((table[slot] ^ hash) & TAG) != 0) {
      slot = (slot + 1) & (table.length - 1);
    }
    return slot;
  }

  /// The slow way, for the rare key that shares its tag with another.
  private int slotByComparing(List<FlatVector> columns, int row, long hash) {
    List<FlatVector> stored = Vector.flatten(keys().columns(), Allocator.HEAP);
    int slot = home(slots, hash);
    for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
      boolean equal = ((slots[slot] ^ hash) & TAG) == 0;
      for (int i = 0; equal && i < columns.size(); i++) {
        equal = columns.get(i).compare(row, stored.get(i), idIn(slots[slot])) == 0;
      }
      if (equal) {
        break;
      }
    }
    return slot;
  }

  /// Marks the rows whose keys differ from those of the group found; nothing if there are none.
  private boolean @Nullable [] mismatches(
      List<FlatVector> columns, int[] ids, int rows, Allocator allocator) {
    Batch stored = keys();
    boolean[] wrong = null;
    for (int i = 0; i < columns.size(); i++) {
      FlatVector column = columns.get(i);
      FlatVector known = (FlatVector) stored.column(i);
      if (slots.length > CACHED_SLOTS && known instanceof BytesVector strings && size > 0) {
        fetchStrings(strings, ids, rows, allocator.ints(rows));
      }
      int row = -1;
      while ((row = nextMismatch(column, known, ids, row + 1, rows)) < rows) {
        wrong = wrong == null ? Nulls.copy(null, rows, allocator) : wrong;
        wrong[row] = true;
      }
    }
    return wrong;
  }

  private static int nextMismatch(
      FlatVector column, FlatVector known, int[] ids, int from, int to) {
    int row = from;
    boolean noNulls = column.nulls() == null && known.nulls() == null;
    if (noNulls && column instanceof LongVector left && known instanceof LongVector right) {
      long[] values = left.values();
      long[] knownValues = right.values();
      while (row < to && (ids[row] < 0 || values[row] == knownValues[ids[row]])) {
        row++;
      }
    } else if (noNulls && column instanceof BytesVector bytes) {
      while (row < to && (ids[row] < 0 || bytes.equalValues(row, (BytesVector) known, ids[row]))) {
        row++;
      }
    } else {
      while (row < to && (ids[row] < 0 || column.compare(row, known, ids[row]) == 0)) {
        row++;
      }
    }
    return row;
  }

  /// Makes room for this many more groups, with the table at most half full.
  void reserve(int groups) {
    long needed = 2L * size + 2L * groups;
    if (needed <= slots.length) {
      return;
    }
    if (needed > MAX_SLOTS) {
      throw FreshetException.resourcesExceeded("over " + MAX_SLOTS / 2 + " keys in one hash table");
    }
    long[] grown = new long[(int) Long.highestOneBit(2 * needed - 1)];
    for (long entry : slots) {
      if (entry != 0) {
        int slot = home(grown, entry);
        while (grown[slot] != 0) {
          slot = (slot + 1) & (grown.length - 1);
        }
        grown[slot] = entry;
      }
    }
    slots = grown;
  }
}
