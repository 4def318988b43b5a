package dev.freshet.storage.segment;

import dev.freshet.storage.blob.Blob;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.table.DataFile;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/// The files that this process has mapped. A mapping keeps a deleted file's space on the disk, and
/// only the garbage collector knows when no reader has it, so sometimes it must be asked.
final class Mappings {
  private static final long MAX_DELETED_BYTES = 1L << 30;

  /// A quarter of what Linux allows a process by default.
  private static final int MAX_MAPPINGS = 1 << 14;

  private final Map<WeakReference<Blob>, DataFile> mapped = new ConcurrentHashMap<>();

  void add(DataFile file, Blob blob) {
    mapped.put(new WeakReference<>(blob), file);
  }

  /// Gives `forget` the mapped files that have been deleted, by whichever process.
  void releaseDeleted(BlobStore store, Consumer<DataFile> forget) {
    mapped.keySet().removeIf(it -> it.refersTo(null));
    Map<String, Set<String>> folders = new HashMap<>();
    long deletedBytes = 0;
    for (DataFile file : List.copyOf(mapped.values())) {
      String folder = file.key().substring(0, file.key().lastIndexOf('/') + 1);
      if (!folders
          .computeIfAbsent(folder, _ -> Set.copyOf(store.list(folder)))
          .contains(file.key())) {
        forget.accept(file);
        deletedBytes += file.bytes();
      }
    }
    if (deletedBytes > MAX_DELETED_BYTES || mapped.size() > MAX_MAPPINGS) {
      System.gc();
    }
  }
}
