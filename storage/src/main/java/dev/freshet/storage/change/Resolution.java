package dev.freshet.storage.change;

import static dev.freshet.storage.table.HiddenColumns.SEQUENCE;

import dev.freshet.storage.key.KeyIndex;
import dev.freshet.storage.key.Keys;
import dev.freshet.storage.key.Matches;
import dev.freshet.storage.key.Sequences;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Positions;
import dev.freshet.storage.vector.BytesVector;
import dev.freshet.storage.vector.FlatVector;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectRBTreeMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/// Plays a table's new rows, in the order they arrived, against the stored rows of their keys.
///
/// A change is stale, and has no effect, if its key has a row or a tombstone with a higher sequence
/// number. Otherwise it takes the place of all of them. State is kept under each key's first row.
final class Resolution {
  private static final int NONE = -1;

  private final KeyIndex index;
  private final Marks marks;
  private final long[] ranks;
  private final int[] firsts;
  private final Matches stored;
  private final long[] ambiguousAddresses;
  private final FlatVector ambiguousSequences;

  private final boolean[] survives;
  private final boolean[] replacedStored;

  /// For each key its newest surviving row, and for each row the survivor before it.
  private final int[] newest;

  private final int[] previous;

  /// For each key, the last change that was applied to it.
  private final int[] lastChange;

  private final long[] origins;
  private final Int2ObjectMap<String> refusals = new Int2ObjectRBTreeMap<>();

  /// Resolves all but the `skipped` rows.
  ///
  /// @param truncated whether to take the table as empty
  Resolution(KeyIndex index, boolean truncated, Keys keys, Marks marks, boolean[] skipped) {
    int size = keys.size();
    this.index = index;
    this.marks = marks;
    ranks = Sequences.ranks(marks.sequences());
    firsts = keys.firstRows();
    boolean[] changed = new boolean[size];
    for (int row = 0; row < size && !truncated; row++) {
      changed[firsts[row]] |= marks.type(row) != ChangeType.INSERT;
    }
    stored = index.find(keys, changed);
    ambiguousAddresses = ambiguousAddresses();
    ambiguousSequences = (FlatVector) index.read(List.of(SEQUENCE), ambiguousAddresses).column(0);
    survives = new boolean[size];
    replacedStored = new boolean[size];
    newest = nones(size);
    previous = nones(size);
    lastChange = nones(size);
    origins = new long[size];
    for (int row = 0; row < size; row++) {
      if (!skipped[row]) {
        play(row, firsts[row]);
      }
    }
  }

  /// The rows to write: new ones, and DELETEs that leave a tombstone.
  boolean[] survivors() {
    return survives;
  }

  /// The old row of one with unchanged columns: a stored row's address, or `~row` for a new one.
  long origin(int row) {
    return origins[row];
  }

  /// The index that addresses belong to.
  KeyIndex index() {
    return index;
  }

  /// The cause for each row that cannot be applied.
  Int2ObjectMap<String> refusals() {
    return refusals;
  }

  /// The stored rows and tombstones to delete.
  Map<DataFile, Positions> replaced() {
    var addresses = new LongArrayList(firsts.length);
    for (int key = 0; key < firsts.length; key++) {
      for (int i = stored.starts()[key]; replacedStored[key] && i < stored.starts()[key + 1]; i++) {
        addresses.add(stored.addresses().getLong(i));
      }
    }
    return index.byFile(addresses.toLongArray());
  }

  private void play(int row, int key) {
    ChangeType type = marks.type(row);
    if (type != ChangeType.INSERT) {
      if (isStale(row, key) || (marks.hasUnchanged(row) && !findOrigin(row, key))) {
        return;
      }
      for (int old = newest[key]; old != NONE; old = previous[old]) {
        survives[old] = false;
      }
      newest[key] = NONE;
      replacedStored[key] = true;
      lastChange[key] = row;
    }
    if (type != ChangeType.DELETE || ranks[row] != Sequences.NONE) {
      survives[row] = true;
      previous[row] = newest[key];
      newest[key] = row;
    }
  }

  private boolean isStale(int row, int key) {
    long rank = ranks[row];
    if (rank == Sequences.NONE) {
      return false;
    }
    BytesVector sequences = marks.sequences();
    if (replacedStored[key]) {
      return sequences.compare(row, sequences, lastChange[key]) < 0;
    }
    for (int i = stored.starts()[key]; i < stored.starts()[key + 1]; i++) {
      long storedRank = stored.ranks().getLong(i);
      int order = Long.compareUnsigned(rank, storedRank);
      if (Sequences.areAmbiguous(rank, storedRank)) {
        int at = Arrays.binarySearch(ambiguousAddresses, stored.addresses().getLong(i));
        order = sequences.compareValues(row, ambiguousSequences, at);
      }
      if (order < 0) {
        return true;
      }
    }
    return false;
  }

  private boolean findOrigin(int row, int key) {
    int found = 0;
    for (int i = stored.starts()[key]; !replacedStored[key] && i < stored.starts()[key + 1]; i++) {
      if (!index.isTombstone(stored.addresses().getLong(i))) {
        origins[row] = stored.addresses().getLong(i);
        found++;
      }
    }
    for (int old = newest[key]; old != NONE; old = previous[old]) {
      if (marks.type(old) != ChangeType.DELETE) {
        origins[row] = ~old;
        found++;
      }
    }
    if (found != 1) {
      refusals.put(
          row,
          "The change leaves columns unchanged, but the table has %s with its key"
              .formatted(found == 0 ? "no row" : found + " rows"));
    }
    return found == 1;
  }

  /// The stored rows whose sequence numbers must be read, ascending.
  private long[] ambiguousAddresses() {
    var addresses = new LongOpenHashSet();
    for (int row = 0; row < firsts.length; row++) {
      for (int i = stored.starts()[firsts[row]]; i < stored.starts()[firsts[row] + 1]; i++) {
        if (Sequences.areAmbiguous(ranks[row], stored.ranks().getLong(i))) {
          addresses.add(stored.addresses().getLong(i));
        }
      }
    }
    return addresses.longStream().sorted().toArray();
  }

  private static int[] nones(int size) {
    int[] rows = new int[size];
    Arrays.fill(rows, NONE);
    return rows;
  }
}
