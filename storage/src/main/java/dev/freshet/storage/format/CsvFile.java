package dev.freshet.storage.format;

import java.util.List;

/// A CSV file in the store, in UTF-8.
///
/// @param name what messages call it
/// @param columns for each field of a row, the position of the column it fills, or [#NO_COLUMN]
public record CsvFile(String name, String key, CsvDialect dialect, List<Integer> columns) {
  /// Marks a field that has no name, and so must have no value.
  public static final int NO_COLUMN = -1;

  public CsvFile {
    columns = List.copyOf(columns);
  }

  ColumnSurvey.Origin origin() {
    return new ColumnSurvey.Origin(name, dialect.delimiter());
  }

  CsvFile filling(List<Integer> positions) {
    return new CsvFile(name, key, dialect, positions);
  }
}
