package dev.freshet.server;

import dev.freshet.storage.blob.DirectoryStore;
import dev.freshet.storage.blob.DiskCache;
import dev.freshet.storage.s3.S3Options;
import dev.freshet.storage.s3.S3Store;
import dev.freshet.storage.segment.Segments;
import java.nio.file.Path;

/// Where a node's data lives.
public sealed interface StoreOptions {
  /// Opens the store, which the caller must close.
  Segments open();

  /// The local folder in which uploads wait for their loads.
  Path uploadFolder();

  record Directory(Path path) implements StoreOptions {
    @Override
    public Segments open() {
      return new Segments(new DirectoryStore(path));
    }

    @Override
    public Path uploadFolder() {
      return path.resolve(".uploads");
    }
  }

  record Bucket(S3Options s3, Path cacheFolder, long cacheBytes) implements StoreOptions {
    @Override
    public Segments open() {
      DiskCache cache = new DiskCache(cacheFolder, cacheBytes);
      return new Segments(new S3Store(s3), cache);
    }

    /// What is abandoned in it gets deleted, so it has a name that no folder of the user's would.
    @Override
    public Path uploadFolder() {
      return cacheFolder.resolve(".freshet-uploads");
    }
  }
}
