package dev.freshet.engine.operator;

import dev.freshet.engine.hash.KeyFilter;
import dev.freshet.engine.plan.JoinKind;
import dev.freshet.storage.spill.SpillFile;
import dev.freshet.storage.spill.SpillFile.Block;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A build side on disk, in partitions. Lanes add their probe rows in the same partitions; once all
/// have, each takes one partition after another to join.
final class SpilledBuild implements BuildSide {
  private final JoinKind kind;
  private final List<List<Block>> builds;
  private final List<List<Block>> probes;
  private final boolean hasNullKey;
  private final Runnable wakeLanes;
  private final List<SpillFile> files = new ArrayList<>();
  private final Queue<JoinPartition> unclaimed = new ArrayDeque<>();
  private volatile int probingLanes;
  private int presentLanes;

  /// Takes over `file`, which has the blocks of `builds`: at least one row.
  SpilledBuild(
      JoinKind kind,
      SpillFile file,
      List<List<Block>> builds,
      boolean hasNullKey,
      int lanes,
      Runnable wakeLanes) {
    this.kind = kind;
    this.builds = builds;
    this.probes = Stream.<List<Block>>generate(ArrayList::new).limit(builds.size()).toList();
    this.hasNullKey = hasNullKey;
    this.wakeLanes = wakeLanes;
    this.probingLanes = lanes;
    this.presentLanes = lanes;
    files.add(file);
  }

  @Override
  public boolean isSpilled() {
    return true;
  }

  @Override
  public boolean isUnique() {
    return false;
  }

  @Override
  public Optional<KeyFilter> filter(int key) {
    return Optional.empty();
  }

  /// For IN_MARK: whether the key is NULL in any row of any partition.
  boolean hasNullKey() {
    return hasNullKey;
  }

  /// Keeps a lane's file open for as long as other lanes may read it.
  synchronized SpillFile adopt(SpillFile file) {
    files.add(file);
    return file;
  }

  synchronized void addProbeRows(List<List<Block>> partitions) {
    for (int i = 0; i < probes.size(); i++) {
      probes.get(i).addAll(partitions.get(i));
    }
    int lanesLeft = probingLanes - 1;
    probingLanes = lanesLeft;
    if (lanesLeft == 0) {
      // The largest first, so that the lanes end together.
      JoinPartition.pair(kind, builds, probes, 1).stream()
          .sorted(Comparator.comparingLong(JoinPartition::peakBytes).reversed())
          .forEach(unclaimed::add);
      wakeLanes.run();
    }
  }

  boolean hasAllProbeRows() {
    return probingLanes == 0;
  }

  synchronized @Nullable JoinPartition claim() {
    return unclaimed.poll();
  }

  synchronized void leave() {
    if (--presentLanes == 0) {
      close();
    }
  }

  @Override
  public synchronized void close() {
    files.forEach(SpillFile::close);
  }
}
