package dev.freshet.storage.backup;

import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.blob.Checksums;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.catalog.DatasetFolder;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.segment.WholeSegment;
import dev.freshet.storage.table.DataFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/// Verifies all that a store or a backup needs, and changes nothing.
///
/// @param staged the files that a dataset needs besides those of its tables
public record StoreCheck(BlobStore store, Function<Dataset, Stream<DataFile>> staged) {
  /// The folders of documents, each of which ends in its checksum.
  private static final List<String> DOCUMENTS = List.of("access/", "jobs/");

  public Report run() {
    CopyMarks.requireStore(store);
    Report report = Report.ofFaults(CopyMarks.unfinished(store).stream().toList());
    for (DatasetFolder folder : DatasetFolder.all(store)) {
      report = report.plus(check(folder));
    }
    return report.plus(
        Report.ofFaults(
            DOCUMENTS.stream()
                .flatMap(folder -> store.list(folder).stream())
                .flatMap(key -> faultIn(key).stream())
                .toList()));
  }

  private Report check(DatasetFolder folder) {
    DatasetFolder.Audit audit = folder.audit();
    Set<DataFile> files = needed(audit);
    Map<DataFile, String> failures =
        SegmentWork.failures(files, file -> WholeSegment.read(store, file, _ -> {}));
    if (!failures.isEmpty()) {
      // A clean-up may have taken some meanwhile.
      failures.keySet().retainAll(needed(folder.audit()));
    }
    List<String> faults = new ArrayList<>(audit.faults());
    failures.forEach((file, cause) -> faults.add(cause + usersOf(file, audit)));
    return Report.ofDataset(files, faults);
  }

  private Set<DataFile> needed(DatasetFolder.Audit audit) {
    Set<DataFile> files = new LinkedHashSet<>(audit.files());
    audit.newest().stream().flatMap(staged).forEach(files::add);
    return files;
  }

  private static String usersOf(DataFile file, DatasetFolder.Audit audit) {
    List<String> tables =
        audit.newest().stream()
            .flatMap(dataset -> dataset.tables().stream())
            .filter(table -> table.files().contains(file))
            .map(table -> table.name().toString())
            .toList();
    return tables.isEmpty() ? "" : " (in table " + String.join(", ", tables) + ")";
  }

  private Optional<String> faultIn(String key) {
    try {
      store.read(key).ifPresent(document -> Checksums.verify(key, 0, ByteBuffer.wrap(document)));
      return Optional.empty();
    } catch (FreshetException | UncheckedIOException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }
}
