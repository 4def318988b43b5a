package dev.freshet.storage.format;

/// Whole rows of a file: its bytes from `start` up to `end`, which begin on line `firstLine`.
public record CsvPart(CsvFile file, long start, long end, long firstLine) {
  /// The same bytes under another description of their file.
  CsvPart of(CsvFile described) {
    return new CsvPart(described, start, end, firstLine);
  }
}
