package dev.freshet.storage.segment;

import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.LongVector;
import java.util.stream.Stream;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.HllUnion;
import org.apache.datasketches.hll.TgtHllType;

/// Estimates a column's number of distinct values, NULL aside, with a DataSketches HLL sketch.
///
/// It is fed [FlatVector#digest], so segments written before a change to that would count their
/// values apart from later ones. That can only worsen a plan.
final class DistinctSketch {
  /// About 1 KB a sketch, and a standard error of about 2%.
  private static final int LOG_BUCKETS = 11;

  private static final int MAX_RECENT = 1 << 15;

  /// Multiplying by this spreads a range of integers, such as dates, with hardly a collision.
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  /// In the form that is fastest to update. The stored one is half the size.
  private final HllSketch sketch = new HllSketch(LOG_BUCKETS, TgtHllType.HLL_8);

  void add(FlatVector values) {
    // An update costs far more than a look in this table, and a repeated one changes nothing.
    long[] recent = new long[Math.min(2 * Integer.highestOneBit(values.size() + 1), MAX_RECENT)];
    recent[0] = 1; // Zero belongs in this slot, and has not been seen yet.
    int shift = Long.SIZE - Integer.numberOfTrailingZeros(recent.length);
    boolean[] nulls = values.nulls();
    long[] longs = values instanceof LongVector vector ? vector.values() : null;
    for (int row = 0, size = values.size(); row < size; row++) {
      if (nulls != null && nulls[row]) {
        continue;
      }
      long digest = longs != null ? longs[row] : values.digest(row);
      int slot = (int) ((digest * GOLDEN_RATIO) >>> shift);
      if (recent[slot] != digest) {
        recent[slot] = digest;
        sketch.update(digest);
      }
    }
  }

  byte[] toBytes() {
    return sketch.copyAs(TgtHllType.HLL_4).toCompactByteArray();
  }

  /// The number of distinct values in all the sketches together.
  static long estimate(Stream<byte[]> sketches) {
    return Math.round(union(sketches).getEstimate());
  }

  /// One sketch for all, in the form that is fastest to merge again.
  static byte[] merge(Stream<byte[]> sketches) {
    return union(sketches).getResult(TgtHllType.HLL_8).toCompactByteArray();
  }

  private static HllUnion union(Stream<byte[]> sketches) {
    HllUnion union = new HllUnion(LOG_BUCKETS);
    sketches.forEach(bytes -> union.update(HllSketch.heapify(bytes)));
    return union;
  }
}
