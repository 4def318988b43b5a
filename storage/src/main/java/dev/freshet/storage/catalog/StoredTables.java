package dev.freshet.storage.catalog;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Entity;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// Finds every table whose files a dataset still keeps, by reading what is left of its log.
public final class StoredTables {
  /// Each further attempt needs another clean-up to finish during the one before.
  private static final int MAX_ATTEMPTS = 5;

  private StoredTables() {}

  /// A table at the last version that had it, which may be long gone.
  ///
  /// @param files those of that version and of all the earlier ones that are kept
  public record Stored(Entity.Table table, Set<DataFile> files) {}

  public static List<Stored> of(Catalog catalog, Dataset newest) {
    History history = catalog.log(newest.name()).history();
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      long floor = history.floor().read();
      Optional<List<Stored>> found = history.reading(floor, () -> replay(history, floor, newest));
      if (found.isPresent()) {
        return found.get();
      }
    }
    throw new FreshetException(
        Reason.BACKEND_ERROR, "The log of " + newest.name() + " was trimmed while it was read");
  }

  private static List<Stored> replay(History history, long floor, Dataset newest) {
    Map<String, Stored> byId = new HashMap<>();
    Dataset dataset = floor < newest.version() ? history.load(floor) : newest;
    note(dataset, byId);
    while (dataset.version() < newest.version()) {
      dataset = dataset.apply(history.entries().get(dataset.version() + 1), _ -> {});
      note(dataset, byId);
    }
    return List.copyOf(byId.values());
  }

  private static void note(Dataset dataset, Map<String, Stored> byId) {
    for (Entity entity : dataset.entities()) {
      if (entity instanceof Entity.Table table) {
        Stored before = byId.get(table.id());
        Set<DataFile> files = before == null ? new HashSet<>() : before.files();
        if (before == null || !before.table().files().equals(table.files())) {
          files.addAll(table.files());
        }
        byId.put(table.id(), new Stored(table, files));
      }
    }
  }
}
