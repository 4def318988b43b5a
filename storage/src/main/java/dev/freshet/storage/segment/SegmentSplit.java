package dev.freshet.storage.segment;

import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Positions;

/// A unit of scanning: whole ranges of one row group, from the file's position `firstRow`.
///
/// @param fileIndex the file's place among its table's, for the addresses of its rows
/// @param deleted the positions among these to pass over
public record SegmentSplit(
    DataFile file, int fileIndex, int firstRow, int rows, Positions deleted) {
  public SegmentSplit(DataFile file, int firstRow, int rows) {
    this(file, 0, firstRow, rows, Positions.NONE);
  }

  /// The position after the last.
  public int endRow() {
    return firstRow + rows;
  }

  public int liveRows() {
    return rows - deleted.count();
  }
}
