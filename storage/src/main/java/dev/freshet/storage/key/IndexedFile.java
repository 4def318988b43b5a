package dev.freshet.storage.key;

import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Positions;
import java.util.BitSet;
import org.roaringbitmap.IntIterator;

/// A file as an index knows it. Its mask is kept flat too, since every probe asks about a random
/// position, and a search through Roaring's arrays would cost more than the probe.
final class IndexedFile {
  private final int number;
  private final DataFile file;
  private final BitSet dead = new BitSet(0);
  private Positions deleted = Positions.NONE;

  IndexedFile(int number, DataFile file, Positions deleted) {
    this.number = number;
    this.file = file;
    advance(deleted);
  }

  int number() {
    return number;
  }

  DataFile file() {
    return file;
  }

  /// Takes a later mask. Returns false if rows have come back, as a copy from the past brings them.
  @SuppressWarnings("ReferenceEquality") // Only a shortcut: versions of a table share most masks.
  boolean advance(Positions later) {
    if (later == deleted) {
      return true;
    }
    Positions fresh = later.minus(deleted);
    if (deleted.count() + fresh.count() != later.count()) {
      return false;
    }
    for (IntIterator positions = fresh.iterator(); positions.hasNext(); ) {
      dead.set(positions.next());
    }
    deleted = later;
    return true;
  }

  boolean isLive(int position) {
    return !dead.get(position);
  }

  boolean hasLive(int from, int to) {
    return dead.nextClearBit(from) < to;
  }
}
