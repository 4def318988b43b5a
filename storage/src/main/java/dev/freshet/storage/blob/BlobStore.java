package dev.freshet.storage.blob;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/// Immutable objects by key. Every method blocks, may be called from any thread, and reports an I/O
/// failure as an `UncheckedIOException`.
///
/// A store guarantees that an object is seen whole or not at all, that it is durable and visible to
/// every process once its creation returns, and that of all who create one key, one wins.
///
/// A key is names joined by `/`. A name has up to 255 ASCII letters, digits, `_`, `-` and `.`, and
/// does not begin with a dot. A store's `toString` says where it is.
public interface BlobStore extends AutoCloseable {
  /// Starts an object under a key that is not in use.
  BlobOutput create(String key);

  /// Returns whether this call made the object. Either way, the object under `key` is durable.
  /// After an exception it may exist or not.
  boolean createIfAbsent(String key, byte[] content);

  /// Makes a local file that will not change an object, if that needs no copy, and returns whether
  /// it did. Unlike any other object, it may not outlast a crash of the machine.
  default boolean adopt(String key, Path file) {
    return false;
  }

  /// The whole of a small object.
  Optional<byte[]> read(String key);

  /// Opens an object that must exist.
  Blob open(String key);

  /// The keys that begin with `prefix`, in order.
  List<String> list(String prefix);

  /// The prefixes that are one name longer than `prefix`, in order. All end in a slash. One whose
  /// objects have all been deleted may be among them.
  default List<String> folders(String prefix) {
    return list(prefix).stream()
        .map(key -> key.substring(0, key.indexOf('/', prefix.length()) + 1))
        .filter(folder -> !folder.isEmpty())
        .distinct()
        .toList();
  }

  /// Removes an object, if it is there.
  void delete(String key);

  /// Removes objects in any order, side by side if the store is far away.
  default void deleteAll(List<String> keys) {
    keys.forEach(this::delete);
  }

  /// Lets go of connections, if the store has any.
  @Override
  default void close() {}
}
