package dev.freshet.storage.backup;

import dev.freshet.storage.table.DataFile;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/// What a check or a copy got through.
///
/// @param segments how many it read, with their `bytes`
/// @param faults each names an object or a dataset, and what is wrong with it
public record Report(int datasets, long segments, long bytes, List<String> faults) {

  static Report ofDataset(Collection<DataFile> read, List<String> faults) {
    return new Report(1, read.size(), read.stream().mapToLong(DataFile::bytes).sum(), faults);
  }

  static Report ofFaults(List<String> faults) {
    return new Report(0, 0, 0, faults);
  }

  Report plus(Report other) {
    return new Report(
        datasets + other.datasets,
        segments + other.segments,
        bytes + other.bytes,
        Stream.concat(faults.stream(), other.faults.stream()).toList());
  }
}
