package dev.freshet.storage.segment;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.TableColumn;
import java.util.List;

/// A node's open segments. Thread-safe.
///
/// One that leaves the cache is unmapped once no reader refers to it.
public final class Segments {
  /// A chunk's metadata takes about 150 bytes of heap once a query has read it.
  private static final long MAX_OPEN_CHUNKS = 512 * 1024;

  /// Keeps the number of mappings to 8192, well below what an operating system allows.
  private static final int MIN_CHUNKS_CHARGED = 64;

  private static final long MAX_FILES_IN_ESTIMATES = 1_000_000;

  private final BlobStore store;
  private final LoadingCache<DataFile, Segment> open;
  private final Cache<ColumnInFiles, Long> estimates =
      Caffeine.newBuilder()
          .maximumWeight(MAX_FILES_IN_ESTIMATES)
          .weigher((ColumnInFiles column, Long _) -> MIN_CHUNKS_CHARGED + column.files().size())
          .build();

  private record ColumnInFiles(int id, List<DataFile> files) {}

  public Segments(BlobStore store) {
    this.store = store;
    ChunkDecoder decoder = new ChunkDecoder();
    open =
        Caffeine.newBuilder()
            .maximumWeight(MAX_OPEN_CHUNKS)
            .weigher((DataFile _, Segment one) -> Math.max(one.chunkCount(), MIN_CHUNKS_CHARGED))
            .build(file -> new Segment(file, store.open(file.key()), decoder));
  }

  public BlobStore store() {
    return store;
  }

  public Segment open(DataFile file) {
    return open.get(file);
  }

  /// About how many distinct values, NULL aside, a column has in these files together.
  public long distinctValues(List<DataFile> files, TableColumn column) {
    return estimates.get(
        new ColumnInFiles(column.id(), List.copyOf(files)),
        _ ->
            DistinctSketch.estimate(
                files.stream().flatMap(file -> open(file).sketch(column).stream())));
  }
}
