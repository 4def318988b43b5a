package dev.freshet.storage.segment;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.freshet.storage.blob.Blob;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.blob.DiskCache;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.TableColumn;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/// A node's open segments. Thread-safe.
///
/// One that leaves the cache is unmapped once no reader refers to it.
public final class Segments {
  /// A chunk's metadata takes about 150 bytes of heap once a query has read it.
  private static final long MAX_OPEN_CHUNKS = 512 * 1024;

  /// Keeps the number of mappings to 8192, well below what an operating system allows.
  private static final int MIN_CHARGE = 64;

  private static final long MAX_UNION_BYTES = 16 << 20;
  private static final int USUAL_FILES_IN_UNION = 16;
  private static final int MAX_COUNTED_FILES = 32 * 1024;
  private static final int MAX_INDEXED_RANGES = 128 * 1024;

  private final BlobStore store;
  private final boolean distant;
  private final Mappings mappings = new Mappings();
  private final LoadingCache<DataFile, Segment> open;
  private final Cache<ColumnInFiles, byte[]> unions =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_UNION_BYTES)
          .weigher(
              (ColumnInFiles column, byte[] union) ->
                  union.length + Long.BYTES * column.files().size())
          .build();

  private final Cache<ColumnInFiles, Long> distinctCounts =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_COUNTED_FILES)
          .weigher((ColumnInFiles column, Long _) -> 1 + column.files().size())
          .build();

  /// By identity: each version of a table is another object, and goes when no dataset has it.
  private final Cache<Entity.Table, PartitionIndex> partitionIndexes =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .weakKeys()
          .maximumWeight(MAX_INDEXED_RANGES)
          .weigher((Entity.Table _, PartitionIndex index) -> 1 + index.rangeCount())
          .build();

  private record ColumnInFiles(int id, List<DataFile> files) {}

  /// The segments of a store whose objects are mapped into memory.
  public Segments(BlobStore store) {
    this(store, Optional.empty());
  }

  /// The segments of a store that is far away.
  public Segments(BlobStore store, DiskCache cache) {
    this(store, Optional.of(cache));
  }

  private Segments(BlobStore store, Optional<DiskCache> cache) {
    this.distant = cache.isPresent();
    this.store = store;
    ChunkDecoder decoder = new ChunkDecoder();
    open =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(MAX_OPEN_CHUNKS)
            .weigher((DataFile _, Segment one) -> Math.max(one.weight(), MIN_CHARGE))
            .build(
                file -> {
                  Blob blob = openBlob(file);
                  Parts parts =
                      cache.isPresent()
                          ? new FetchedParts(file.key(), blob, cache.get())
                          : new MappedParts(file.key(), blob, () -> openBlob(file));
                  return new Segment(file, blob, parts, decoder);
                });
  }

  public BlobStore store() {
    return store;
  }

  public Segment open(DataFile file) {
    return open.get(file);
  }

  /// Lets go of a file that no table has any more. The disk cache drops its parts as they age.
  public void forget(DataFile file) {
    open.invalidate(file);
  }

  /// Lets go of the mapped files that a clean-up has deleted, which frees their space.
  public void releaseDeleted() {
    mappings.releaseDeleted(store, this::forget);
  }

  private Blob openBlob(DataFile file) {
    try {
      Blob blob = store.open(file.key());
      if (!distant) {
        mappings.add(file, blob);
      }
      return blob;
    } catch (UncheckedIOException e) {
      if (e.getCause() instanceof NoSuchFileException) {
        throw new UncheckedIOException(
            "Segment "
                + file.key()
                + " is gone: the statement has outlasted its dataset's retention window,"
                + " or the store has lost the file",
            e.getCause());
      }
      throw e;
    }
  }

  /// Opens these files and reads their statistics side by side, if the store is far away. A caller
  /// that is about to visit them in turn is spared a round trip for each.
  public void prepare(List<DataFile> files, List<TableColumn> columns) {
    if (distant) {
      Stream<DataFile> unprepared = files.stream().filter(file -> !isPrepared(file, columns));
      Fetching.map(unprepared, file -> columns.stream().map(open(file)::statistics).toList())
          .forEach(_ -> {});
    }
  }

  private boolean isPrepared(DataFile file, List<TableColumn> columns) {
    Segment segment = open.getIfPresent(file);
    return segment != null && segment.hasReadStatistics(columns);
  }

  /// About how many distinct values, NULL aside, a column has in these files together.
  public long distinctValues(List<DataFile> files, TableColumn column) {
    return remembered(
        distinctCounts, new ColumnInFiles(column.id(), files), _ -> countDistinct(files, column));
  }

  /// The partitions of one version of a table.
  public PartitionIndex partitions(Entity.Table table) {
    return remembered(partitionIndexes, table, _ -> new PartitionIndex(this, table));
  }

  /// Computes outside the cache's locks, since that may wait for the store.
  private static <K, V> V remembered(Cache<K, V> cache, K key, Function<K, V> compute) {
    V value = cache.getIfPresent(key);
    if (value == null) {
      value = compute.apply(key);
      cache.put(key, value);
    }
    return value;
  }

  private long countDistinct(List<DataFile> files, TableColumn column) {
    // A table under change has other files at each query, but most runs of them stay the same.
    List<List<DataFile>> runs = new ArrayList<>();
    for (DataFile file : files) {
      if (runs.isEmpty() || file.key().hashCode() % USUAL_FILES_IN_UNION == 0) {
        runs.add(new ArrayList<>());
      }
      runs.getLast().add(file);
    }
    return DistinctSketch.estimate(runs.stream().map(run -> union(run, column)));
  }

  private byte[] union(List<DataFile> files, TableColumn column) {
    Function<DataFile, Optional<byte[]>> sketch = file -> open(file).sketch(column);
    return unions.get(
        new ColumnInFiles(column.id(), files),
        _ ->
            DistinctSketch.merge(
                (distant ? Fetching.map(files.stream(), sketch) : files.stream().map(sketch))
                    .flatMap(Optional::stream)));
  }
}
