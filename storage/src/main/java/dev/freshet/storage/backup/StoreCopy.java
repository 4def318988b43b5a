package dev.freshet.storage.backup;

import dev.freshet.storage.blob.BlobOutput;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.blob.Probe;
import dev.freshet.storage.blob.StoreFormat;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.catalog.DatasetFolder;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.segment.WholeSegment;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.StoreKeys;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Copies one version of each dataset, and the store's other objects, to a backup or from one. It
/// only reads its source, and copies only what an earlier run has not.
///
/// A dataset's segments come first, then its checkpoint, and then what is outdated goes. So a run
/// that stops anywhere leaves each dataset whole, at the old version or the new.
///
/// @param staged the files that a dataset needs besides those of its tables
public record StoreCopy(BlobStore from, BlobStore to, Function<Dataset, Stream<DataFile>> staged) {
  /// Each further attempt needs a clean-up to delete a file during the one before.
  private static final int MAX_ATTEMPTS = 100;

  private static final List<String> NOT_MIRRORED =
      List.of(
          StoreKeys.PROJECTS,
          StoreFormat.FOLDER,
          Probe.PREFIX,
          "staging/",
          CopyMarks.SOURCE,
          CopyMarks.WHOLE);

  /// A version to copy.
  ///
  /// @param present the copy's segments, listed before the version was read. So one that the
  ///   version lacks is outdated, and not the work of another run on a later version.
  private record Pinned(DatasetFolder folder, Set<String> present, Dataset version) {}

  public Report backUp() {
    Report report = copy();
    if (report.faults().isEmpty()) {
      to.createIfAbsent(CopyMarks.WHOLE, new byte[0]);
    }
    return report;
  }

  public Report restore() {
    CopyMarks.requireStore(from);
    if (!CopyMarks.has(from, CopyMarks.WHOLE) || CopyMarks.has(to, CopyMarks.WHOLE)) {
      throw FreshetException.invalid(
          CopyMarks.has(to, CopyMarks.WHOLE)
              ? to + " is a backup. Restore to a new place"
              : CopyMarks.unfinished(from).orElse(from + " is not a backup"));
    }
    Report report = copy();
    if (report.faults().isEmpty()) {
      to.delete(CopyMarks.SOURCE);
    }
    return report;
  }

  private Report copy() {
    CopyMarks.requireStore(from);
    CopyMarks.claim(from, to);
    // First, so that the copy has the writes of every job that it says is done.
    mirrorOthers();
    // All at the start, so that the datasets are of nearly one moment.
    List<Pinned> pinned = new ArrayList<>();
    List<String> faults = new ArrayList<>();
    for (DatasetFolder folder : DatasetFolder.all(from)) {
      noting(
          faults,
          () -> {
            Set<String> present = new HashSet<>(to.list(folder.prefix() + StoreKeys.DATA));
            folder.newest().ifPresent(version -> pinned.add(new Pinned(folder, present, version)));
          });
    }
    List<Report> reports = new ArrayList<>();
    pinned.forEach(dataset -> noting(faults, () -> reports.add(copy(dataset))));
    return reports.stream().reduce(Report.ofFaults(faults), Report::plus);
  }

  private Report copy(Pinned pinned) {
    Set<String> present = pinned.present();
    List<DataFile> copied = new ArrayList<>();
    Dataset version = pinned.version();
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      Set<DataFile> needed = filesOf(version);
      List<DataFile> missing = needed.stream().filter(it -> !present.contains(it.key())).toList();
      Map<DataFile, String> failures = SegmentWork.failures(missing, this::copy);
      missing.stream().filter(file -> !failures.containsKey(file)).forEach(copied::add);
      copied.forEach(file -> present.add(file.key()));
      if (failures.isEmpty()) {
        new DatasetFolder(to, pinned.folder().prefix()).keepOnly(version);
        needed.forEach(file -> present.remove(file.key()));
        to.deleteAll(List.copyOf(present));
        return Report.ofDataset(copied, List.of());
      }
      // A file that a clean-up has taken is in no later version.
      version = pinned.folder().newest().orElseThrow();
      failures.keySet().retainAll(filesOf(version));
      if (!failures.isEmpty()) {
        return Report.ofFaults(List.copyOf(failures.values()));
      }
    }
    throw new FreshetException(
        Reason.BACKEND_ERROR,
        "Dataset %s is rewritten faster than it can be copied. Raise its retention_seconds"
            .formatted(version.name()));
  }

  private void copy(DataFile file) {
    try (BlobOutput out = to.create(file.key())) {
      WholeSegment.read(from, file, out::write);
      out.finish();
    }
  }

  private Set<DataFile> filesOf(Dataset version) {
    return Stream.concat(
            version.tables().stream().flatMap(table -> table.files().stream()),
            staged.apply(version))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /// An object that goes during the copy may have been merged into one that the listing lacks.
  private void mirrorOthers() {
    Set<String> present = new HashSet<>(others(to));
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      List<String> keys = others(from);
      for (String key : keys) {
        if (!present.contains(key)) {
          from.read(key)
              .ifPresent(
                  content -> {
                    to.createIfAbsent(key, content);
                    present.add(key);
                  });
        }
      }
      if (present.containsAll(keys)) {
        keys.forEach(present::remove);
        to.deleteAll(List.copyOf(present));
        return;
      }
    }
    throw new FreshetException(
        Reason.BACKEND_ERROR, "The objects of " + from + " go faster than they can be copied");
  }

  private static List<String> others(BlobStore store) {
    return store.list("").stream()
        .filter(key -> NOT_MIRRORED.stream().noneMatch(key::startsWith))
        .toList();
  }

  /// One damaged dataset does not keep the others from being copied.
  private static void noting(List<String> faults, Runnable work) {
    try {
      work.run();
    } catch (FreshetException e) {
      faults.add(e.getMessage());
    }
  }
}
