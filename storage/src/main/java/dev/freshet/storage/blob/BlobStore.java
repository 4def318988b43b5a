package dev.freshet.storage.blob;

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

  /// The whole of a small object.
  Optional<byte[]> read(String key);

  /// Opens an object that must exist.
  Blob open(String key);

  /// The keys that begin with `prefix`, in order.
  List<String> list(String prefix);

  /// Removes an object, if it is there.
  void delete(String key);

  /// Lets go of connections, if the store has any.
  @Override
  default void close() {}
}
