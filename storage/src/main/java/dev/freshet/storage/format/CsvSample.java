package dev.freshet.storage.format;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.freshet.storage.blob.Blob;
import dev.freshet.storage.error.FreshetException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The first rows of a file that are not blank, in one dialect.
///
/// @param failure why the row after the last could not be read, if it could not
record CsvSample(CsvFile file, List<Row> rows, @Nullable FreshetException failure) {
  private static final String DELIMITERS = ",;\t|";
  private static final int MAX_ROWS = 200;
  private static final int MAX_LENGTH = 1 << 20;

  /// A row, which lies on the lines from `line` up to `nextLine`. Its NULL cells are empty.
  record Row(long line, long nextLine, List<String> cells, boolean afterBlank) {
    int filled() {
      return (int) cells.stream().filter(cell -> !cell.isBlank()).count();
    }
  }

  /// Samples a file from `firstLine` on, in the dialect that the options name or that fits it best.
  static CsvSample of(Blob blob, String name, String key, CsvOptions options, long firstLine) {
    Character given = options.delimiter();
    CsvFile unread = new CsvFile(name, key, options.dialect(',', false), List.of());
    CsvPart rest = CsvCutter.fromLine(blob, unread, firstLine);
    if (given != null || !options.autodetect()) {
      return read(blob, rest, options.dialect(given == null ? ',' : given, false));
    }
    List<CsvSample> samples =
        DELIMITERS
            .chars()
            .filter(delimiter -> delimiter != options.quote())
            .mapToObj(delimiter -> readPaddedOrNot(blob, rest, options, (char) delimiter))
            .toList();
    List<CsvSample> ranked =
        samples.stream()
            .filter(sample -> sample.width() > 1)
            .sorted(Comparator.comparingInt(CsvSample::regularRows).reversed())
            .toList();
    if (ranked.size() > 1 && ranked.get(0).regularRows() == ranked.get(1).regularRows()) {
      throw FileErrors.inRow(
          name,
          firstLine,
          "both '%s' and '%s' could part the fields. Choose with --delimiter"
              .formatted(ranked.get(0).delimiter(), ranked.get(1).delimiter()));
    }
    return ranked.isEmpty() ? samples.getFirst() : ranked.getFirst();
  }

  private static CsvSample readPaddedOrNot(
      Blob blob, CsvPart part, CsvOptions options, char delimiter) {
    CsvSample plain = read(blob, part, options.dialect(delimiter, false));
    // This reading misses padded quotes, so only the start of the file can be trusted.
    List<List<String>> rows =
        plain.rows.stream().map(Row::cells).filter(cells -> cells.size() > 1).limit(2).toList();
    boolean padded =
        !rows.isEmpty()
            && rows.getFirst().stream().skip(1).allMatch(cell -> cell.startsWith(" "))
            && rows.getLast().get(1).startsWith(" ");
    return padded ? read(blob, part, options.dialect(delimiter, true)) : plain;
  }

  private static CsvSample read(Blob blob, CsvPart part, CsvDialect dialect) {
    CsvFile file = new CsvFile(part.file().name(), part.file().key(), dialect, List.of());
    CsvRows reader = new CsvRows(blob, part.of(file));
    CsvRow row = reader.row();
    List<Row> rows = new ArrayList<>();
    boolean afterBlank = false;
    long length = 0;
    try {
      while (rows.size() < MAX_ROWS && length < MAX_LENGTH && reader.next()) {
        if (!row.isBlank()) {
          rows.add(copy(file, row, afterBlank));
          length += row.length() + row.size();
        }
        afterBlank = row.isBlank();
      }
    } catch (FreshetException failure) {
      return new CsvSample(file, rows, failure);
    }
    return new CsvSample(file, rows, null);
  }

  private static Row copy(CsvFile file, CsvRow row, boolean afterBlank) {
    List<String> cells =
        IntStream.range(0, row.size())
            .mapToObj(field -> row.isNullString(field) ? "" : row.string(field))
            .toList();
    // UTF-16 with no byte order mark is valid UTF-8, half of it zeros.
    if (row.line() == 1 && cells.stream().anyMatch(cell -> cell.indexOf(0) >= 0)) {
      throw FileErrors.notUtf8(file.name(), row.line());
    }
    long lines = (String.join(",", cells) + ",").lines().count();
    return new Row(row.line(), row.line() + lines, cells, afterBlank);
  }

  private char delimiter() {
    return file.dialect().delimiter();
  }

  /// The commonest number of fields in a row; of two as common, the greater.
  int width() {
    return rows.stream()
        .collect(groupingBy(row -> row.cells().size(), counting()))
        .entrySet()
        .stream()
        .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry::getKey))
        .map(Map.Entry::getKey)
        .orElse(0);
  }

  private int regularRows() {
    int width = width();
    return (int) rows.stream().filter(row -> row.cells().size() == width).count();
  }
}
