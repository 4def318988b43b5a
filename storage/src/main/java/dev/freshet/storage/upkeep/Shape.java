package dev.freshet.storage.upkeep;

import dev.freshet.storage.segment.Segment;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.Positions;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// What compaction remembers of a file, so that planning opens each only once.
///
/// @param starts the first position of each part, and then the end of the last
/// @param settled whether it came of a merge that gained little, as one of very wide rows does
record Shape(
    DataFile file,
    @Nullable Partitioning partitioning,
    List<Integer> clustering,
    List<String> partitions,
    int[] starts,
    boolean settled) {
  /// Sorts after every partition id, as tombstones must be written last.
  static final String TOMBSTONES = "~";

  private static final int MAX_TOMBSTONES_IN_PIECE = 1 << 16;

  static Shape of(DataFile file, Segment segment) {
    int ranges = segment.rangeCount();
    int parts = ranges + (int) Math.ceilDiv(file.tombstones(), MAX_TOMBSTONES_IN_PIECE);
    List<String> partitions = new ArrayList<>(parts);
    int[] starts = new int[parts + 1];
    for (int part = 0; part < parts; part++) {
      partitions.add(part < ranges ? segment.partition(part) : TOMBSTONES);
      starts[part] =
          segment.firstRow(Math.min(part, ranges))
              + Math.max(0, part - ranges) * MAX_TOMBSTONES_IN_PIECE;
    }
    starts[parts] = (int) file.rows();
    return new Shape(file, segment.partitioning(), segment.clustering(), partitions, starts, false);
  }

  static long weigh(DataFile file, long rows) {
    return Math.max(rows, rows * file.bytes() / file.rows() / Sizes.ROW_BYTES);
  }

  Shape asSettled() {
    return new Shape(file, partitioning, clustering, partitions, starts, true);
  }

  /// Whether the rows are in the order that the table wants now.
  boolean follows(Layout layout) {
    return Objects.equals(partitioning, layout.partitioning())
        && (layout.clustering().isEmpty() || layout.clustering().equals(clustering));
  }

  /// The parts that have a live row.
  List<Piece> pieces(Positions deleted) {
    List<Piece> pieces = new ArrayList<>();
    for (int part = 0; part < partitions.size(); part++) {
      int from = starts[part];
      int to = starts[part + 1];
      int live = to - from - deleted.count(from, to);
      if (live > 0) {
        pieces.add(new Piece(this, partitions.get(part), from, to, live));
      }
    }
    return pieces;
  }
}
