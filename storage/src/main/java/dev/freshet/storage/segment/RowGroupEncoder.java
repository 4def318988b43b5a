package dev.freshet.storage.segment;

import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.Hashes;
import dev.freshet.storage.vector.RowSorter;
import dev.freshet.storage.vector.SortKey;
import dev.freshet.storage.vector.Vector;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Encodes row groups, and reorders their rows where it may and that makes them smaller.
///
/// Sorting by the columns with the fewest values turns them into runs, but scatters the others. So
/// both orders are encoded, and the sorted one is kept if it saves a tenth.
final class RowGroupEncoder {
  private static final double REQUIRED_SHRINKAGE = 0.9;
  private static final int SAMPLE_ROWS = 1024;
  private static final int MAX_KEY_VALUES = SAMPLE_ROWS / 4;
  private static final int MIN_AVERAGE_RUN = 16;

  /// A trial doubles the work, and the next row groups are likely to be like the one that failed.
  private static final int SKIPS_AFTER_FAILURE = 31;

  private int skips;

  /// A chunk for each column.
  ///
  /// @param order which of the given rows each encoded one is, if they were reordered
  record Encoded(List<ChunkEncoder.Chunk> chunks, int @Nullable [] order) {}

  Encoded encode(Batch rows, boolean mayReorder) {
    Encoded asGiven = new Encoded(chunks(rows), null);
    if (!mayReorder || rows.size() < SAMPLE_ROWS) {
      return asGiven;
    }
    if (skips > 0) {
      skips--;
      return asGiven;
    }
    List<SortKey> keys = keys(rows);
    if (!keys.isEmpty()) {
      int[] order = RowSorter.sort(rows, keys);
      List<ChunkEncoder.Chunk> sorted = chunks(rows.take(order, order.length, Allocator.HEAP));
      if (bytes(sorted) <= REQUIRED_SHRINKAGE * bytes(asGiven.chunks())) {
        return new Encoded(sorted, order);
      }
    }
    skips = SKIPS_AFTER_FAILURE;
    return asGiven;
  }

  /// The columns with the fewest values, for as long as their combinations leave runs.
  private static List<SortKey> keys(Batch rows) {
    int[] distinct = rows.columns().stream().mapToInt(RowGroupEncoder::distinctInSample).toArray();
    List<Integer> candidates =
        IntStream.range(0, distinct.length)
            .filter(column -> distinct[column] > 1 && distinct[column] <= MAX_KEY_VALUES)
            .boxed()
            .sorted(Comparator.comparingInt(column -> distinct[column]))
            .toList();
    List<SortKey> keys = new ArrayList<>();
    long combinations = 1;
    for (int column : candidates) {
      combinations *= distinct[column];
      if (combinations > rows.size() / MIN_AVERAGE_RUN) {
        break;
      }
      keys.add(SortKey.ascending(column));
    }
    return keys;
  }

  private static int distinctInSample(Vector column) {
    int[] rows = new int[SAMPLE_ROWS];
    // Scattered, because an even stride could fall in step with a cycle in the data.
    Arrays.setAll(rows, i -> Math.floorMod(Hashes.mix(i), column.size()));
    FlatVector sample = column.take(rows, SAMPLE_ROWS, Allocator.HEAP).flatten(Allocator.HEAP);
    return new LongOpenHashSet(Hashes.of(List.of(sample), SAMPLE_ROWS, Allocator.HEAP)).size();
  }

  private static List<ChunkEncoder.Chunk> chunks(Batch rows) {
    return rows.columns().stream()
        .map(column -> ChunkEncoder.encode(column.flatten(Allocator.HEAP)))
        .toList();
  }

  private static double bytes(List<ChunkEncoder.Chunk> chunks) {
    return chunks.stream().mapToDouble(chunk -> (double) chunk.bytes()).sum();
  }
}
