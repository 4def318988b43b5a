package dev.freshet.storage.spill;

import dev.freshet.storage.memory.MemoryPool;
import dev.freshet.storage.spill.SpillFile.Block;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.BatchBuilder;
import dev.freshet.storage.vector.Hashes;
import dev.freshet.storage.vector.Scratch;
import dev.freshet.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Writes rows to disk in partitions by the hash of their keys, each in the order of arrival.
///
/// Exchanges and tables between them use every bit of that hash, so it is mixed anew. Each `level`
/// mixes it differently, and so can split a partition of the level before.
public final class PartitionWriter implements AutoCloseable {
  public static final int PARTITIONS = 16;

  private final SpillFile file;
  private final List<Integer> keys;
  private final long salt;
  private final long blockBytes;
  private final MemoryPool.Charge charge;
  private final Scratch scratch = new Scratch();
  private final @Nullable BatchBuilder[] pending = new BatchBuilder[PARTITIONS];
  private final List<List<Block>> partitions =
      Stream.<List<Block>>generate(ArrayList::new).limit(PARTITIONS).toList();

  /// The file stays the caller's to close.
  public PartitionWriter(SpillFile file, List<Integer> keys, int level, MemoryPool memory) {
    this.file = file;
    this.keys = keys;
    this.salt = Hashes.mix(level + 1);
    this.blockBytes = memory.floorBytes() / PARTITIONS;
    this.charge = memory.charge("spilling");
  }

  public void add(Batch batch) {
    scratch.reset();
    int size = batch.size();
    long[] hashes = Hashes.of(Vector.flatten(batch.columns(keys), scratch), size, scratch);
    int[][] rows = new int[PARTITIONS][];
    Arrays.setAll(rows, _ -> scratch.ints(size));
    int[] counts = new int[PARTITIONS];
    for (int row = 0; row < size; row++) {
      int partition = (int) Hashes.mix(hashes[row] + salt) & (PARTITIONS - 1);
      rows[partition][counts[partition]++] = row;
    }
    long pendingBytes = 0;
    for (int partition = 0; partition < PARTITIONS; partition++) {
      pendingBytes += append(partition, batch, rows[partition], counts[partition]);
    }
    charge.force(pendingBytes);
  }

  /// Returns the bytes that the partition still has in memory.
  private long append(int partition, Batch batch, int[] rows, int count) {
    BatchBuilder heap = pending[partition];
    if (heap == null) {
      heap = new BatchBuilder(batch.types());
      pending[partition] = heap;
    }
    heap.appendRows(batch, rows, count);
    long bytes = heap.retainedBytes();
    if (bytes < blockBytes && heap.size() < Batch.ROWS * 3 / 4) {
      return bytes;
    }
    flush(partition);
    return 0;
  }

  private void flush(int partition) {
    BatchBuilder heap = pending[partition];
    pending[partition] = null;
    if (heap != null && heap.size() > 0) {
      partitions.get(partition).add(file.write(heap.build()));
    }
  }

  /// Writes what is left, and gives the blocks of each partition.
  public List<List<Block>> finish() {
    for (int partition = 0; partition < PARTITIONS; partition++) {
      flush(partition);
    }
    close();
    return partitions;
  }

  @Override
  public void close() {
    charge.close();
  }
}
