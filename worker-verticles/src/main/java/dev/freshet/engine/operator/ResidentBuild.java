package dev.freshet.engine.operator;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.hash.JoinTable;
import dev.freshet.engine.hash.KeyFilter;
import dev.freshet.engine.plan.Step;
import dev.freshet.storage.memory.MemoryPool;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.BatchBuilder;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/// A build side in memory: the table, and which of its rows found a match.
final class ResidentBuild implements BuildSide {
  /// The most that indexing takes: slots as they double, and three arrays of row numbers.
  private static final int INDEX_BYTES_PER_ROW = 64;

  private final MemoryPool.Charge charge;
  private final AtomicInteger probingLanes;
  private final AtomicInteger presentLanes;
  private volatile @Nullable JoinTable table;
  private boolean[] matched;

  /// Empties `parts` into a table, and takes over a charge of their [#peakBytes].
  ResidentBuild(
      Step.Join join,
      Queue<Batch> parts,
      Set<Integer> filteredKeys,
      int lanes,
      MemoryPool.Charge charge) {
    BatchBuilder rows = new BatchBuilder(join.buildTypes());
    rows.reserve(parts.stream().mapToLong(Batch::size).sum());
    while (!parts.isEmpty()) {
      rows.appendAll(parts.remove());
    }
    JoinTable indexed = new JoinTable(rows.build(), join.keys(), filteredKeys);
    this.matched = new boolean[join.kind().emitsBuildRows() ? rows.size() : 0];
    this.table = indexed;
    this.probingLanes = new AtomicInteger(lanes);
    this.presentLanes = new AtomicInteger(lanes);
    this.charge = charge;
    charge.force(indexed.retainedBytes() + matched.length);
  }

  /// The most memory that it takes to make a table of such parts, the parts included.
  static long peakBytes(long bytes, long rows) {
    return 3 * bytes + INDEX_BYTES_PER_ROW * rows;
  }

  JoinTable table() {
    return requireNonNull(table);
  }

  @Override
  public boolean isSpilled() {
    return false;
  }

  @Override
  public boolean isUnique() {
    return table().isUnique();
  }

  @Override
  public Optional<KeyFilter> filter(int key) {
    return Optional.ofNullable(table).map(indexed -> indexed.filter(key));
  }

  /// Lanes set these with no lock, as all write the same value. [#finishLane] publishes them.
  boolean[] matched() {
    return matched;
  }

  /// Returns true to the last lane to finish, which may then read [#matched].
  boolean finishLane() {
    return probingLanes.decrementAndGet() == 0;
  }

  void leave() {
    if (presentLanes.decrementAndGet() == 0) {
      close();
    }
  }

  @Override
  public void close() {
    table = null;
    matched = new boolean[0];
    charge.close();
  }
}
