package dev.freshet.storage.backup;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.DataFile;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Gatherers;

/// Works on several segments at once, since each mostly waits for a store.
final class SegmentWork {
  private static final int AT_ONCE = 4;

  private SegmentWork() {}

  /// The files on which `work` failed, each with the cause.
  static Map<DataFile, String> failures(Collection<DataFile> files, Consumer<DataFile> work) {
    Map<DataFile, String> failures = new LinkedHashMap<>();
    files.stream()
        .gather(Gatherers.mapConcurrent(AT_ONCE, file -> Map.entry(file, failure(file, work))))
        .forEach(outcome -> outcome.getValue().ifPresent(it -> failures.put(outcome.getKey(), it)));
    return failures;
  }

  private static Optional<String> failure(DataFile file, Consumer<DataFile> work) {
    try {
      work.accept(file);
      return Optional.empty();
    } catch (FreshetException | UncheckedIOException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }
}
