package dev.freshet.storage.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.StoreKeys;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Finds the names of datasets, dropped ones too. A folder's name is a hash, so one commit in it is
/// read for the real name.
final class Listing {
  private static final int MAX_CACHED_NAMES = 100_000;

  private final BlobStore store;
  private final Cache<String, DatasetName> names =
      Caffeine.newBuilder().maximumSize(MAX_CACHED_NAMES).build();

  Listing(BlobStore store) {
    this.store = store;
  }

  List<DatasetName> all() {
    return sorted(store.folders(StoreKeys.PROJECTS).stream());
  }

  List<DatasetName> of(String project) {
    return sorted(Stream.of(StoreKeys.folder(project)));
  }

  private List<DatasetName> sorted(Stream<String> projectFolders) {
    return projectFolders
        .flatMap(project -> store.folders(project).stream())
        .flatMap(folder -> nameOf(folder).stream())
        .sorted(Comparator.comparing(DatasetName::project).thenComparing(DatasetName::dataset))
        .toList();
  }

  private Optional<DatasetName> nameOf(String folder) {
    Optional<DatasetName> name =
        Optional.ofNullable(names.getIfPresent(folder))
            .or(() -> nameIn(CommitFolder.log(store, folder)))
            .or(() -> nameIn(CommitFolder.checkpoints(store, folder)));
    name.ifPresent(found -> names.put(folder, found));
    return name;
  }

  private static Optional<DatasetName> nameIn(CommitFolder commits) {
    return commits.find(commits.lastVersion()).map(Commit::dataset);
  }
}
