package dev.freshet.storage.segment;

import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Positions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.roaringbitmap.RoaringBitmap;

/// Hides rows of a table from one reader, by widening its masks. Its files keep their places, so
/// the addresses of rows stay the same.
public final class Masking {
  private Masking() {}

  /// With a share of the live ranges, rounded up and chosen at random.
  public static Entity.Table sample(
      Segments segments, Entity.Table table, double share, RandomGenerator random) {
    List<LiveRange> ranges = new ArrayList<>();
    LiveRange.forEach(segments, table, ranges::add);
    ranges.removeIf(range -> range.liveRows() == 0);
    Collections.shuffle(ranges, random);
    Map<DataFile, RoaringBitmap> skipped = new HashMap<>();
    for (LiveRange range : ranges.subList((int) Math.ceil(share * ranges.size()), ranges.size())) {
      skipped
          .computeIfAbsent(range.file(), _ -> new RoaringBitmap())
          .add((long) range.firstRow(), (long) range.endRow());
    }
    Map<DataFile, Positions> hidden = new HashMap<>();
    skipped.forEach((file, positions) -> hidden.put(file, Positions.wrap(positions)));
    return hide(table, hidden);
  }

  static Entity.Table hide(Entity.Table table, Map<DataFile, Positions> hidden) {
    if (hidden.isEmpty()) {
      return table;
    }
    Map<DataFile, Positions> masks = new HashMap<>(table.masks());
    hidden.forEach((file, positions) -> masks.merge(file, positions, Positions::union));
    return table.withFiles(table.files(), masks);
  }
}
