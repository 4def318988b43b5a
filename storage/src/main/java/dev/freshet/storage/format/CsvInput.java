package dev.freshet.storage.format;

import dev.freshet.storage.table.Field;
import java.util.List;

/// Some CSV files, ready for [CsvPartReader]s: the columns that they fill, and their parts.
///
/// @param notes what the user may not expect of the columns
public record CsvInput(List<CsvColumn> columns, List<CsvPart> parts, List<String> notes) {
  public List<Field> fields() {
    return columns.stream().map(CsvColumn::field).toList();
  }

  /// The same files filling `targets`. One that is not among the columns gets NULLs, and a column
  /// that is left out must have no values.
  public CsvInput filling(List<Field> targets) {
    List<Field> own = fields();
    List<CsvColumn> arranged =
        targets.stream()
            .map(
                f ->
                    own.contains(f)
                        ? columns.get(own.indexOf(f))
                        : new CsvColumn(f, Notation.PLAIN))
            .toList();
    List<Integer> moves = own.stream().map(targets::indexOf).toList();
    return new CsvInput(arranged, parts.stream().map(part -> moved(part, moves)).toList(), notes);
  }

  private static CsvPart moved(CsvPart part, List<Integer> moves) {
    List<Integer> positions =
        part.file().columns().stream().map(i -> i == CsvFile.NO_COLUMN ? i : moves.get(i)).toList();
    return part.of(part.file().filling(positions));
  }
}
