package dev.freshet.storage.format;

import dev.freshet.storage.blob.Blob;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.format.CsvOptions.Matching;
import dev.freshet.storage.format.CsvSample.Row;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// What comes before a file's data: perhaps a title, then perhaps a header.
///
/// @param header the row that names the fields, if they are to be matched by name
/// @param dataLine the first line after all that
record CsvHead(CsvSample sample, @Nullable Row header, long dataLine) {
  private static final int MAX_TITLE_ROWS = 20;

  /// Reads the head of a file that is meant for `columns`; there are none yet for a new table.
  static CsvHead of(Blob blob, String name, String key, CsvOptions options, List<String> columns) {
    Integer leadingRows = options.leadingRows();
    long firstLine = leadingRows == null ? 1 : Math.max(1, leadingRows);
    CsvSample sample = CsvSample.of(blob, name, key, options, firstLine);
    if (sample.rows().isEmpty()) {
      if (sample.failure() != null) {
        throw sample.failure();
      }
      return new CsvHead(sample, null, firstLine);
    }
    Finder finder = new Finder(sample, options, columns);
    if (leadingRows != null) {
      return leadingRows == 0 ? new CsvHead(sample, null, 1) : finder.endingAt(firstLine);
    }
    boolean mayHaveHeader =
        options.matching() == Matching.NAME
            || (options.matching() == Matching.EITHER && options.autodetect());
    return mayHaveHeader ? finder.detect() : new CsvHead(sample, null, 1);
  }

  /// The sample's rows of data.
  List<Row> data() {
    return sample.rows().stream().filter(row -> row.line() >= dataLine).toList();
  }

  /// For each field of a row, the position of the column that it fills. See [CsvFile#columns].
  List<Integer> positionsIn(List<String> columns) {
    if (header == null) {
      boolean endsInDelimiter =
          data().stream()
              .map(Row::cells)
              .allMatch(cells -> cells.size() == columns.size() + 1 && cells.getLast().isEmpty());
      return IntStream.range(0, columns.size() + (endsInDelimiter ? 1 : 0))
          .mapToObj(field -> field < columns.size() ? field : CsvFile.NO_COLUMN)
          .toList();
    }
    List<Integer> positions = ColumnNames.match(header.cells(), columns);
    // A header that names no column at all is a mistake, whatever may be ignored.
    boolean ignoresUnknown =
        sample.file().dialect().slack().ignoresUnknown()
            && positions.stream().anyMatch(position -> position != CsvFile.NO_COLUMN);
    for (int field = 0; field < positions.size(); field++) {
      String cell = header.cells().get(field);
      if (positions.get(field) == CsvFile.NO_COLUMN && !cell.isBlank() && !ignoresUnknown) {
        throw FileErrors.inRow(
            sample.file().name(),
            header.line(),
            "the header's %s matches none of the columns: %s. --no-header --skip-rows %d loads"
                    .formatted(
                        FileErrors.quoted(cell), String.join(", ", columns), header.nextLine() - 1)
                + " fields by position; --ignore-unknown-values drops the column, and"
                + " --allow-field-addition adds it");
      }
    }
    return positions;
  }

  /// Weighs the evidence on which row of a sample is the header.
  private record Finder(CsvSample sample, CsvOptions options, List<String> columns) {
    /// The head of a file whose last leading row the user has placed.
    CsvHead endingAt(long line) {
      Row first = row(0);
      boolean byName =
          switch (options.matching()) {
            case NAME -> true;
            case POSITION -> false;
            case EITHER ->
                first.line() == line
                    && (columns.isEmpty() ? !looksLikeData(0) : namesEveryColumn(first));
          };
      long dataLine = byName || first.line() == line ? first.nextLine() : line;
      return new CsvHead(sample, byName ? first : null, dataLine);
    }

    CsvHead detect() {
      int index = titleRows();
      Row row = row(index);
      boolean evident = namesColumns(row) || (!looksLikeData(index) && headsTypedColumn(index));
      if (options.matching() == Matching.EITHER && !evident) {
        return new CsvHead(sample, null, 1);
      }
      if (!namesColumns(row)) {
        checkHeader(index, evident);
      }
      return new CsvHead(sample, row, row.nextLine());
    }

    private void checkHeader(int index, boolean evident) {
      Row row = row(index);
      if (index > 0 && !evident && !row.afterBlank() && !isExcelHint(row(index - 1))) {
        throw error(
            row,
            "this row has more fields than those above it. If it is the header, use --skip-rows "
                + (row.line() - 1)
                + "; if the fields are parted by another character, use --delimiter");
      }
      if (looksLikeData(index)) {
        throw error(
            row,
            "this row looks like data, not column names. Use --no-header, or --skip-rows "
                + (row.line() - 1)
                + " if it is the header");
      }
      if (index + 1 < sample.rows().size()
          && row.filled() < row(index + 1).filled()
          && !looksLikeData(index + 1)
          && headsTypedColumn(index + 1)) {
        throw error(
            row,
            "either this row or the next could be the header. Choose with --skip-rows %d or %d"
                .formatted(row.line() - 1, row(index + 1).line() - 1));
      }
    }

    /// How many rows at the top are a title or notes: those narrower than the table.
    private int titleRows() {
      int width = sample.width();
      int limit = Math.min(MAX_TITLE_ROWS, sample.rows().size() - 1);
      int count = 0;
      while (count < limit && !namesColumns(row(count)) && isNote(count, width, limit)) {
        count++;
      }
      return count;
    }

    private boolean isNote(int index, int width, int limit) {
      Row row = row(index);
      boolean oneCell = row.filled() == 1 && !row.cells().getFirst().isBlank();
      if (isExcelHint(row) || (oneCell && width > Math.min(2, row.cells().size()))) {
        return true;
      }
      // Notes of several cells are told from a short header by a blank row, then a fuller header.
      return IntStream.rangeClosed(index + 1, limit)
          .filter(below -> row(below).afterBlank())
          .limit(1)
          .anyMatch(
              below ->
                  !looksLikeData(below)
                      && (headsTypedColumn(below) || namesColumns(row(below)) || oneCell)
                      && IntStream.range(index, below)
                          .allMatch(above -> row(above).filled() < row(below).filled()));
    }

    /// The first line that Excel reads as naming the delimiter.
    private static boolean isExcelHint(Row row) {
      return row.line() == 1 && row.cells().getFirst().matches("sep=.?") && row.filled() == 1;
    }

    /// Whether most of a row's cells name columns of the table.
    private boolean namesColumns(Row row) {
      return 2 * named(row) > row.filled();
    }

    private boolean namesEveryColumn(Row row) {
      return (named(row) == columns.size() && row.filled() == columns.size())
          || (options.autodetect() && namesColumns(row));
    }

    private long named(Row row) {
      return ColumnNames.match(row.cells(), columns).stream()
          .filter(position -> position != CsvFile.NO_COLUMN)
          .count();
    }

    /// Whether a row has numbers, dates or the like, and nothing unlike the values below it.
    private boolean looksLikeData(int index) {
      int width = row(index).cells().size();
      return IntStream.range(0, width).anyMatch(field -> isTyped(field, index, index + 1))
          && !headsTypedColumn(index);
    }

    /// Whether a row has text above a column of numbers, dates or the like.
    private boolean headsTypedColumn(int index) {
      int end = sample.rows().size();
      return IntStream.range(0, row(index).cells().size())
          .anyMatch(field -> isTyped(field, index + 1, end) && !isTyped(field, index, end));
    }

    private boolean isTyped(int field, int fromRow, int toRow) {
      ColumnSurvey survey = ColumnSurvey.ofAnyType(Set.of());
      for (Row row : sample.rows().subList(fromRow, toRow)) {
        if (field < row.cells().size() && !row.cells().get(field).isBlank()) {
          survey.observe(sample.file().origin(), row.line(), row.cells().get(field));
        }
      }
      return survey.isTyped();
    }

    private Row row(int index) {
      return sample.rows().get(index);
    }

    private FreshetException error(Row row, String problem) {
      return FileErrors.inRow(sample.file().name(), row.line(), problem);
    }
  }
}
