package dev.freshet.storage.catalog;

import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import java.util.List;
import java.util.stream.Stream;

/// A log entry: the changes that take a dataset from `version - 1` to `version`.
///
/// A checkpoint is the same document with the changes that make the dataset from nothing.
///
/// @param id random, so that a writer can tell its own entry from a rival's
/// @param timeMillis the writer's clock, since 1970, or the time of the entry before if later
/// @param earlierIds in a checkpoint, the ids of the last entries before this one, oldest first
record Commit(
    DatasetName dataset,
    long version,
    String id,
    long timeMillis,
    List<Change> changes,
    List<String> earlierIds) {
  Stream<DataFile> addedFiles() {
    return changes.stream().flatMap(change -> change.addedFiles().stream());
  }
}
