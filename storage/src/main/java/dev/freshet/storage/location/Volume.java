package dev.freshet.storage.location;

import dev.freshet.storage.blob.BlobOutput;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/// A bucket or the file system, in which users' files have paths such as `in/orders.csv`. Every
/// method blocks, and reports an I/O failure as an `UncheckedIOException`.
public interface Volume extends AutoCloseable {
  /// Up to `limit` of the paths that start with `prefix` and pass `wanted`.
  List<String> list(String prefix, Predicate<String> wanted, int limit);

  /// A file's content, if there is such a file.
  Optional<InputStream> open(String path);

  /// Starts a file, which takes the place of any other when it is finished.
  BlobOutput create(String path);

  void delete(String path);

  @Override
  default void close() {}
}
