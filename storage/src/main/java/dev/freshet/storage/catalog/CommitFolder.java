package dev.freshet.storage.catalog;

import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.blob.Checksums;
import dev.freshet.storage.blob.Envelope;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.StoreKeys;
import dev.freshet.storage.table.StoredJson;
import java.util.Optional;
import java.util.regex.Pattern;

/// Numbered commits under one prefix: a dataset's log entries, or its checkpoints.
final class CommitFolder {
  private static final int FORMAT_VERSION = 1;
  private static final int DIGITS = 19;
  private static final Pattern NUMBER = Pattern.compile("[0-9]{" + DIGITS + "}");

  private final BlobStore store;
  private final DatasetName dataset;
  private final String prefix;
  private final Envelope envelope;

  private CommitFolder(BlobStore store, DatasetName dataset, String folder, String magic) {
    this.store = store;
    this.dataset = dataset;
    this.prefix = StoreKeys.folder(dataset) + folder;
    this.envelope = new Envelope(magic, FORMAT_VERSION);
  }

  static CommitFolder log(BlobStore store, DatasetName dataset) {
    return new CommitFolder(store, dataset, "log/", "FLOG");
  }

  static CommitFolder checkpoints(BlobStore store, DatasetName dataset) {
    return new CommitFolder(store, dataset, "checkpoints/", "FCKP");
  }

  boolean createIfAbsent(Commit commit) {
    return store.createIfAbsent(key(commit.version()), envelope.wrap(StoredJson.write(commit)));
  }

  Optional<Commit> find(long version) {
    return store.read(key(version)).map(document -> parse(version, document));
  }

  /// A commit that is known to have been made.
  Commit get(long version) {
    return find(version)
        .orElseThrow(() -> Checksums.damaged(key(version), "version " + version, "no object"));
  }

  /// The highest version here, or zero.
  long lastVersion() {
    return store.list(prefix).stream()
        .map(key -> key.substring(prefix.length()))
        .filter(NUMBER.asMatchPredicate())
        .mapToLong(Long::parseLong)
        .max()
        .orElse(0);
  }

  private Commit parse(long version, byte[] document) {
    String key = key(version);
    Commit commit = StoredJson.read(key, envelope.unwrap(key, 0, document), Commit.class);
    if (commit.version() != version || !commit.dataset().equals(dataset)) {
      throw Checksums.damaged(
          key,
          "version " + version + " of " + dataset,
          "version " + commit.version() + " of " + commit.dataset());
    }
    return commit;
  }

  private String key(long version) {
    String digits = Long.toString(version);
    return prefix + "0".repeat(DIGITS - digits.length()) + digits;
  }
}
