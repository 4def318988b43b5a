package dev.freshet.storage.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.error.FreshetException;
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

  Optional<DatasetName> nameOf(String folder) {
    Optional<DatasetName> name =
        Optional.ofNullable(names.getIfPresent(folder)).or(() -> readName(folder));
    name.ifPresent(found -> names.put(folder, found));
    return name;
  }

  /// Any commit will do, so that one which is damaged does not keep other datasets from upkeep.
  private Optional<DatasetName> readName(String folder) {
    FreshetException damage = null;
    for (CommitFolder commits :
        List.of(CommitFolder.log(store, folder), CommitFolder.checkpoints(store, folder))) {
      for (long version : commits.versions().reversed()) {
        try {
          Optional<Commit> commit = commits.find(version);
          if (commit.isPresent()) {
            return commit.map(Commit::dataset);
          }
        } catch (FreshetException e) {
          damage = e;
        }
      }
    }
    if (damage != null) {
      throw damage;
    }
    return Optional.empty();
  }
}
