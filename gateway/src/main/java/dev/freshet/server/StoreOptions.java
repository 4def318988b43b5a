package dev.freshet.server;

import dev.freshet.storage.backup.CopyMarks;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.blob.DirectoryStore;
import dev.freshet.storage.blob.DiskCache;
import dev.freshet.storage.s3.S3Options;
import dev.freshet.storage.s3.S3Store;
import dev.freshet.storage.segment.Segments;
import java.nio.file.Path;

/// Where a node's data lives.
public sealed interface StoreOptions {
  /// Opens the store, whatever it holds. The caller must close it.
  BlobStore connect();

  /// The segments of that store.
  Segments segments(BlobStore store);

  /// Opens the store for a node, or refuses it untouched. The caller must close it.
  default Segments open() {
    BlobStore store = connect();
    try {
      CopyMarks.requireServable(store);
      return segments(store);
    } catch (RuntimeException failure) {
      store.close();
      throw failure;
    }
  }

  /// The local folder in which uploads wait for their loads.
  Path uploadFolder();

  record Directory(Path path) implements StoreOptions {
    @Override
    public BlobStore connect() {
      return new DirectoryStore(path);
    }

    @Override
    public Segments segments(BlobStore store) {
      return new Segments(store);
    }

    @Override
    public Path uploadFolder() {
      return path.resolve(".uploads");
    }
  }

  record Bucket(S3Options s3, Path cacheFolder, long cacheBytes) implements StoreOptions {
    @Override
    public BlobStore connect() {
      return new S3Store(s3);
    }

    @Override
    public Segments segments(BlobStore store) {
      return new Segments(store, new DiskCache(cacheFolder, cacheBytes));
    }

    /// What is abandoned in it gets deleted, so it has a name that no folder of the user's would.
    @Override
    public Path uploadFolder() {
      return cacheFolder.resolve(".freshet-uploads");
    }
  }
}
