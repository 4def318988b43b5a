package dev.freshet.engine.function;

/// Totals one batch by group, where groups are few.
///
/// Neighbouring rows then often share a group, and each addition would wait for the store before
/// it. So a group has four totals, which rows take in turn. Masking an index changes nothing, but
/// lets the compiler drop its bounds check.
public final class FewGroups {
  static final int MAX_GROUPS = 64;
  private static final int LANES = 4;
  private static final int MASK = MAX_GROUPS - 1;

  private final int[] ids;
  private final int rows;
  private final long[] sizes;

  FewGroups(int[] ids, int rows) {
    this.ids = ids;
    this.rows = rows;
    this.sizes = sizes(ids, rows);
  }

  /// A group's number of rows.
  public long size(int group) {
    return sizes[group];
  }

  /// Each group's sum, which wraps around if it overflows.
  public long[] sums(long[] values) {
    long[] lanes = new long[LANES * MAX_GROUPS];
    int row = 0;
    for (; row < rows - 3; row += LANES) {
      long first = values[row];
      long second = values[row + 1];
      long third = values[row + 2];
      long fourth = values[row + 3];
      lanes[ids[row] & MASK] += first;
      lanes[(ids[row + 1] & MASK) + MAX_GROUPS] += second;
      lanes[(ids[row + 2] & MASK) + 2 * MAX_GROUPS] += third;
      lanes[(ids[row + 3] & MASK) + 3 * MAX_GROUPS] += fourth;
    }
    for (; row < rows; row++) {
      lanes[ids[row]] += values[row];
    }
    return foldLanes(lanes);
  }

  private static long[] sizes(int[] ids, int rows) {
    long[] lanes = new long[LANES * MAX_GROUPS];
    int row = 0;
    for (; row < rows - 3; row += LANES) {
      lanes[ids[row] & MASK]++;
      lanes[(ids[row + 1] & MASK) + MAX_GROUPS]++;
      lanes[(ids[row + 2] & MASK) + 2 * MAX_GROUPS]++;
      lanes[(ids[row + 3] & MASK) + 3 * MAX_GROUPS]++;
    }
    for (; row < rows; row++) {
      lanes[ids[row]]++;
    }
    return foldLanes(lanes);
  }

  private static long[] foldLanes(long[] lanes) {
    for (int cell = MAX_GROUPS; cell < lanes.length; cell++) {
      lanes[cell & MASK] += lanes[cell];
    }
    return lanes;
  }
}
