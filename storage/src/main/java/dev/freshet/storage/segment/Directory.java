package dev.freshet.storage.segment;

import java.util.Arrays;
import java.util.List;

/// Where a segment's ranges lie, among its rows and in its row groups.
final class Directory {
  private final int[] firstRows;
  private final int[] groupStarts;
  private final int[] groupEnds;
  private final int ordinaryRanges;

  Directory(Footer footer) {
    List<Footer.Range> ranges = footer.ranges();
    firstRows = new int[ranges.size() + 1];
    for (int range = 0; range < ranges.size(); range++) {
      firstRows[range + 1] = Math.addExact(firstRows[range], ranges.get(range).rows());
    }
    groupStarts = new int[ranges.size()];
    groupEnds = new int[ranges.size()];
    int[] counts = footer.rangesInGroups();
    int start = 0;
    for (int group = 0; start < ranges.size(); group++) {
      int end = start + (counts == null ? 1 : counts[group]);
      Arrays.fill(groupStarts, start, end, start);
      Arrays.fill(groupEnds, start, end, end);
      start = end;
    }
    ordinaryRanges = (int) ranges.stream().filter(range -> !range.holdsTombstones()).count();
  }

  /// The ranges before the first of tombstones.
  int ordinaryRanges() {
    return ordinaryRanges;
  }

  /// The position of a range's first row. After the last range comes the number of rows.
  int firstRow(int range) {
    return firstRows[range];
  }

  int rangeAt(int position) {
    int found = Arrays.binarySearch(firstRows, position);
    return found >= 0 ? found : -found - 2;
  }

  /// The first range of the row group that has this one.
  int groupStart(int range) {
    return groupStarts[range];
  }

  /// The range after the last of the row group that has this one.
  int groupEnd(int range) {
    return groupEnds[range];
  }
}
