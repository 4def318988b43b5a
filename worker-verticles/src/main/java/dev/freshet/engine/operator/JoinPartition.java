package dev.freshet.engine.operator;

import dev.freshet.engine.plan.JoinKind;
import dev.freshet.storage.spill.SpillFile.Block;
import java.util.ArrayList;
import java.util.List;

/// The rows of a join's two sides that share some keys, on disk.
///
/// @param level how many times they have been partitioned
/// @param skewed whether it got most of the build rows that were split, so that they likely have
///   one key and another split would not part them
record JoinPartition(List<Block> build, List<Block> probe, int level, boolean skewed) {
  /// Pairs the partitions of two sides, and leaves out those that can give no row.
  static List<JoinPartition> pair(
      JoinKind kind, List<List<Block>> builds, List<List<Block>> probes, int level) {
    long allRows = builds.stream().mapToLong(JoinPartition::rows).sum();
    List<JoinPartition> partitions = new ArrayList<>();
    for (int i = 0; i < builds.size(); i++) {
      List<Block> build = builds.get(i);
      List<Block> probe = probes.get(i);
      boolean needsProbe = !probe.isEmpty() && (!build.isEmpty() || keepsUnmatchedProbe(kind));
      if (needsProbe || (!build.isEmpty() && kind.emitsBuildRows())) {
        partitions.add(new JoinPartition(build, probe, level, rows(build) > allRows * 3 / 4));
      }
    }
    return partitions;
  }

  private static boolean keepsUnmatchedProbe(JoinKind kind) {
    return switch (kind) {
      case LEFT, FULL, ANTI, MARK, IN_MARK -> true;
      case INNER, RIGHT, SEMI, RIGHT_SEMI, RIGHT_ANTI -> false;
    };
  }

  private static long rows(List<Block> blocks) {
    return blocks.stream().mapToLong(Block::rows).sum();
  }

  /// The memory that it takes to join it in one pass.
  long peakBytes() {
    return ResidentBuild.peakBytes(build.stream().mapToLong(Block::bytes).sum(), rows(build));
  }

  boolean canSplit() {
    return !skewed && build.size() > 1;
  }
}
