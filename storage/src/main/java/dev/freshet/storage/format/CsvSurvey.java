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
      BlobStore store,
      List<CsvPart> parts,
      long rowsPerPart,
      long maxBadRows,
      Supplier<List<ColumnSurvey>> blank) {
    List<ColumnSurvey> total = blank.get();
    parts.stream()
        .gather(
            Gatherers.mapConcurrent(
                Runtime.getRuntime().availableProcessors(),
                part -> survey(store, part, rowsPerPart, new BadRows(maxBadRows), blank.get())))
        .forEachOrdered(
            surveys -> {
              for (int column = 0; column < total.size(); column++) {
                total.get(column).merge(surveys.get(column));
              }
            });
    return total;
  }

  private static List<ColumnSurvey> survey(
      BlobStore store, CsvPart part, long maxRows, BadRows bad, List<ColumnSurvey> surveys) {
    CsvFile file = part.file();
    int[] columns = file.columns().stream().mapToInt(Integer::intValue).toArray();
    CsvRows rows = new CsvRows(store.open(file.key()), part);
    CsvRow row = rows.row();
    ColumnSurvey.Origin origin = file.origin();
    for (long count = 0; count < maxRows && rows.nextData(bad); count++) {
      for (int field = 0; field < columns.length; field++) {
        if (columns[field] != CsvFile.NO_COLUMN && !row.isMissing(field)) {
          surveys
              .get(columns[field])
              .observe(origin, row.line(), row.text(), row.start(field), row.end(field));
        }
      }
    }
    return surveys;
  }
}
