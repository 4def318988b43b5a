package dev.freshet.storage.catalog;

import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Positions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

/// Rows that were copied, unchanged, from some files of a table into new ones.
public record Move(Layout writtenUnder, List<Source> sources, List<DataFile> files) {
  /// The landing of a position that is given up and has no copy, such as an old tombstone.
  public static final long DROPPED = -1;

  /// The part of one file that was taken.
  ///
  /// @param positions ascending
  /// @param landings where each went: the index among the new files << 32 | the position there
  public record Source(DataFile file, int[] positions, long[] landings) {}

  /// Hands out what must be deleted so that each live row is there once: the original if it is
  /// still live, and otherwise the copy. So it matters not who took the original, or why.
  Map<DataFile, Positions> deletions(Map<DataFile, Positions> masksOfPresentFiles) {
    Map<DataFile, RoaringBitmap> deleted = new HashMap<>();
    for (Source source : sources) {
      Positions taken = Positions.wrap(RoaringBitmap.bitmapOf(source.positions()));
      Positions gone = taken.intersection(masksOfPresentFiles.getOrDefault(source.file(), taken));
      RoaringBitmap originals = deleted.computeIfAbsent(source.file(), _ -> new RoaringBitmap());
      originals.add(taken.minus(gone).toArray());
      int index = 0;
      for (PeekableIntIterator next = gone.iterator(); next.hasNext(); ) {
        int position = next.next();
        while (source.positions()[index] != position) {
          index++;
        }
        long landing = source.landings()[index];
        if (landing != DROPPED) {
          DataFile copy = files.get((int) (landing >>> Integer.SIZE));
          deleted.computeIfAbsent(copy, _ -> new RoaringBitmap()).add((int) landing);
        }
      }
    }
    Map<DataFile, Positions> positions = new HashMap<>();
    deleted.forEach(
        (file, bits) -> {
          bits.runOptimize();
          positions.put(file, Positions.wrap(bits));
        });
    return positions;
  }
}
