package dev.freshet.storage.catalog;

import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.StoreKeys;
import java.util.List;

/// The version up to which a dataset's log may have been trimmed, as the name of an empty object.
///
/// It is raised before anything is deleted, and has a checkpoint. At or below it, an entry that is
/// missing may once have been there, and one that is there may be the work of a stale writer.
final class Floor {
  static final String FOLDER = "floor/";

  /// A listing that overlaps a raise then still finds the floor from before it.
  private static final int KEPT = 3;

  private final BlobStore store;
  private final NumberedKeys keys;

  Floor(BlobStore store, DatasetName dataset) {
    this.store = store;
    this.keys = new NumberedKeys(store, StoreKeys.folder(dataset) + FOLDER);
  }

  long read() {
    return keys.last();
  }

  void raiseTo(long version) {
    store.createIfAbsent(keys.of(version), new byte[0]);
    List<Long> all = keys.list();
    all.subList(0, Math.max(0, all.size() - KEPT)).forEach(old -> store.delete(keys.of(old)));
  }
}
