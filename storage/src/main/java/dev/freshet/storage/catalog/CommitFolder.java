package dev.freshet.storage.catalog;

import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.blob.Checksums;
import dev.freshet.storage.blob.Envelope;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.StoreKeys;
import dev.freshet.storage.table.StoredJson;
import java.util.List;
import java.util.Optional;

/// Numbered commits under one prefix: a dataset's log entries, or its checkpoints.
final class CommitFolder {
  private static final int FORMAT_VERSION = 2;

  private final BlobStore store;
  private final String datasetFolder;
  private final NumberedKeys keys;
  private final Envelope envelope;

  private CommitFolder(BlobStore store, String datasetFolder, String folder, String magic) {
    this.store = store;
    this.datasetFolder = datasetFolder;
    this.keys = new NumberedKeys(store, datasetFolder + folder);
    this.envelope = new Envelope(magic, FORMAT_VERSION);
  }

  static CommitFolder log(BlobStore store, String datasetFolder) {
    return new CommitFolder(store, datasetFolder, "log/", "FLOG");
  }

  static CommitFolder checkpoints(BlobStore store, String datasetFolder) {
    return new CommitFolder(store, datasetFolder, "checkpoints/", "FCKP");
  }

  boolean createIfAbsent(Commit commit) {
    return store.createIfAbsent(keys.of(commit.version()), envelope.wrap(StoredJson.write(commit)));
  }

  Optional<Commit> find(long version) {
    return store.read(keys.of(version)).map(document -> parse(version, document));
  }

  /// A commit that is known to have been made.
  Commit get(long version) {
    return find(version)
        .orElseThrow(() -> Checksums.damaged(keys.of(version), "version " + version, "no object"));
  }

  /// Ascending.
  List<Long> versions() {
    return keys.list();
  }

  /// The highest version here, or zero.
  long lastVersion() {
    return keys.last();
  }

  void deleteBefore(long end) {
    store.deleteAll(versions().stream().filter(version -> version < end).map(keys::of).toList());
  }

  private Commit parse(long version, byte[] document) {
    String key = keys.of(version);
    Commit commit = StoredJson.read(key, envelope.unwrap(key, 0, document), Commit.class);
    DatasetName dataset = commit.dataset();
    if (commit.version() != version || !StoreKeys.folder(dataset).equals(datasetFolder)) {
      throw Checksums.damaged(
          key,
          "version " + version + " of this dataset",
          "version " + commit.version() + " of " + dataset);
    }
    return commit;
  }
}
