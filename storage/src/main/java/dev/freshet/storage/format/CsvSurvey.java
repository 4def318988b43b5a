package dev.freshet.storage.format;

import dev.freshet.storage.blob.BlobStore;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Gatherers;

/// Shows rows to a survey of each column, with the parts in parallel.
final class CsvSurvey {
  private CsvSurvey() {}

  /// Surveys the first `rowsPerPart` rows of each part.
  ///
  /// @param blank makes an empty survey for each column
  static List<ColumnSurvey> run(
      BlobStore store, List<CsvPart> parts, long rowsPerPart, Supplier<List<ColumnSurvey>> blank) {
    List<ColumnSurvey> total = blank.get();
    parts.stream()
        .gather(
            Gatherers.mapConcurrent(
                Runtime.getRuntime().availableProcessors(),
                part -> survey(store, part, rowsPerPart, blank.get())))
        .forEachOrdered(
            surveys -> {
              for (int column = 0; column < total.size(); column++) {
                total.get(column).merge(surveys.get(column));
              }
            });
    return total;
  }

  private static List<ColumnSurvey> survey(
      BlobStore store, CsvPart part, long maxRows, List<ColumnSurvey> surveys) {
    CsvFile file = part.file();
    int[] columns = file.columns().stream().mapToInt(Integer::intValue).toArray();
    CsvRows rows = new CsvRows(store.open(file.key()), part);
    for (long row = 0; row < maxRows && rows.nextData(); row++) {
      for (int field = 0; field < columns.length; field++) {
        if (columns[field] != CsvFile.NO_COLUMN) {
          surveys.get(columns[field]).observe(file, rows.row(), field);
        }
      }
    }
    return surveys;
  }
}
