package dev.freshet.storage.format;

import dev.freshet.storage.table.Field;
import java.util.List;

/// Some CSV files, ready for [CsvPartReader]s: the columns that they fill, and their parts.
///
/// @param notes what the user may not expect of the columns
public record CsvInput(List<FileColumn> columns, List<CsvPart> parts, List<String> notes) {
  public List<Field> fields() {
    return columns.stream().map(FileColumn::field).toList();
  }
}
