package dev.freshet.storage.catalog;

import dev.freshet.storage.blob.Blob;
import dev.freshet.storage.blob.BlobOutput;
import dev.freshet.storage.blob.BlobStore;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/// A store that counts reads, and whose creates a test can break.
final class FaultyStore implements BlobStore {
  private final BlobStore store;
  int reads;

  /// Stands in for a create, given the real one to run or not.
  Function<Supplier<Boolean>, Boolean> onCreate = Supplier::get;

  FaultyStore(BlobStore store) {
    this.store = store;
  }

  @Override
  public BlobOutput create(String key) {
    return store.create(key);
  }

  @Override
  public boolean createIfAbsent(String key, byte[] content) {
    return onCreate.apply(() -> store.createIfAbsent(key, content));
  }

  @Override
  public Optional<byte[]> read(String key) {
    reads++;
    return store.read(key);
  }

  @Override
  public Blob open(String key) {
    return store.open(key);
  }

  @Override
  public List<String> list(String prefix) {
    reads++;
    return store.list(prefix);
  }

  @Override
  public void delete(String key) {
    store.delete(key);
  }
}
