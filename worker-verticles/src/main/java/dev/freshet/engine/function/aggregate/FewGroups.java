package dev.freshet.engine.function.aggregate;

import dev.freshet.engine.function.Groups;
import java.util.Arrays;

/// Totals one batch by group, where groups are few.
///
/// Neighbouring rows then often share a group, and each addition would wait for the store before
/// it. So a group has four totals, which rows take in turn. Masking an index changes nothing, but
/// lets the compiler drop its bounds check.
final class FewGroups {
  static final int MAX_GROUPS = 64;

  /// Up to this many groups, a pass for each beats one pass that scatters.
  private static final int MAX_MASKED_GROUPS = 6;

  private static final int LANES = 4;
  private static final int CELLS = MAX_GROUPS * LANES;
  private static final int MASK = CELLS - 1;

  private FewGroups() {}

  /// Each group's number of rows.
  static long[] counts(Groups groups) {
    if (groups.count() <= MAX_MASKED_GROUPS) {
      long[] counts = new long[groups.count()];
      Arrays.setAll(counts, group -> maskedCount(groups.ids(), groups.rows(), group));
      return counts;
    }
    long[] lanes = new long[CELLS];
    int[] ids = groups.ids();
    int rows = groups.rows();
    int row = 0;
    for (; row < rows - 3; row += LANES) {
      lanes[(ids[row] * LANES) & MASK]++;
      lanes[(ids[row + 1] * LANES + 1) & MASK]++;
      lanes[(ids[row + 2] * LANES + 2) & MASK]++;
      lanes[(ids[row + 3] * LANES + 3) & MASK]++;
    }
    for (; row < rows; row++) {
      lanes[ids[row] * LANES]++;
    }
    return foldLanes(lanes, groups.count());
  }

  /// Each group's sum shifted left by `countBits`, plus its number of rows: both in one pass.
  static long[] sumsAndCounts(Groups groups, long[] values, int countBits) {
    if (groups.count() <= MAX_MASKED_GROUPS) {
      long[] totals = new long[groups.count()];
      Arrays.setAll(
          totals,
          group -> maskedSumAndCount(groups.ids(), groups.rows(), group, values, countBits));
      return totals;
    }
    long[] lanes = new long[CELLS];
    int[] ids = groups.ids();
    int rows = groups.rows();
    int row = 0;
    for (; row < rows - 3; row += LANES) {
      lanes[(ids[row] * LANES) & MASK] += (values[row] << countBits) + 1;
      lanes[(ids[row + 1] * LANES + 1) & MASK] += (values[row + 1] << countBits) + 1;
      lanes[(ids[row + 2] * LANES + 2) & MASK] += (values[row + 2] << countBits) + 1;
      lanes[(ids[row + 3] * LANES + 3) & MASK] += (values[row + 3] << countBits) + 1;
    }
    for (; row < rows; row++) {
      lanes[ids[row] * LANES] += (values[row] << countBits) + 1;
    }
    return foldLanes(lanes, groups.count());
  }

  /// Reads every row for one group's sake, but in a loop that the compiler vectorizes.
  private static long maskedSumAndCount(
      int[] ids, int rows, int group, long[] values, int countBits) {
    long total = 0;
    for (int row = 0; row < rows; row++) {
      int ifMember = ((ids[row] ^ group) - 1) >> 31;
      total += ((values[row] << countBits) + 1) & ifMember;
    }
    return total;
  }

  private static int maskedCount(int[] ids, int rows, int group) {
    int count = 0;
    for (int row = 0; row < rows; row++) {
      count += ((ids[row] ^ group) - 1) >>> 31;
    }
    return count;
  }

  private static long[] foldLanes(long[] lanes, int groups) {
    for (int group = 0; group < groups; group++) {
      int first = group * LANES;
      lanes[group] = lanes[first] + lanes[first + 1] + lanes[first + 2] + lanes[first + 3];
    }
    return lanes;
  }
}
