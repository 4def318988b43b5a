package dev.freshet.storage.format;

import dev.freshet.storage.blob.Blob;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.format.CsvSample.Row;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.ScalarType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/// Examines files before they are read.
///
/// @param partBytes the size of a part, but for the rest of its last row
public record CsvPlanner(BlobStore store, CsvOptions options, long partBytes) {
  /// How many of a file's rows may settle a known column's notation. A later value that goes
  /// against it is an error, so nothing rests on their being enough.
  static final int NOTATION_ROWS = 2000;

  /// Fits files to known columns.
  public CsvInput fit(List<StoredFile> files, List<Field> fields) {
    List<String> names = fields.stream().map(Field::name).toList();
    List<List<CsvPart>> parts = files.stream().map(file -> cut(head(file, names), names)).toList();
    parts.forEach(
        ofFile -> ofFile.stream().limit(1).forEach(part -> requireScalars(part.file(), fields)));
    List<ColumnSurvey> surveys =
        CsvSurvey.run(
            store,
            parts.stream().flatMap(ofFile -> ofFile.stream().limit(1)).toList(),
            NOTATION_ROWS,
            options.maxBadRows(),
            () ->
                fields.stream()
                    .map(
                        field ->
                            ColumnSurvey.of(
                                field.type() instanceof ScalarType type ? type : ScalarType.STRING,
                                options.notations()))
                    .toList());
    List<FileColumn> columns = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      Optional<Notation> found =
          surveys
              .get(i)
              .conclude(names.get(i))
              .map(Reading::notation)
              .filter(notation -> notation != Notation.PLAIN);
      columns.add(new FileColumn(fields.get(i), found.orElse(surveys.get(i).defaultNotation())));
    }
    return new CsvInput(columns, parts.stream().flatMap(List::stream).toList(), List.of());
  }

  private static void requireScalars(CsvFile file, List<Field> fields) {
    for (int column : file.columns()) {
      if (column != CsvFile.NO_COLUMN && !(fields.get(column).type() instanceof ScalarType)) {
        throw FreshetException.invalid(
            "CSV cannot fill column %s, which has type %s"
                .formatted(fields.get(column).name(), fields.get(column).type()));
      }
    }
  }

  /// Infers columns from the first file's header and every row of every file.
  public CsvInput infer(List<StoredFile> files) {
    CsvHead first = head(files.getFirst(), List.of());
    Row header = first.header();
    if (header == null && first.data().isEmpty()) {
      throw FreshetException.invalid(
          files.getFirst().name() + " is empty, so no columns can be inferred from it");
    }
    List<String> cells =
        header == null
            ? Collections.nCopies(first.data().getFirst().cells().size(), "")
            : header.cells();
    List<String> names = ColumnNames.of(cells);
    List<CsvPart> parts = new ArrayList<>(cut(first, names));
    files.stream().skip(1).forEach(file -> parts.addAll(cut(head(file, names), names)));
    List<ColumnSurvey> surveys =
        CsvSurvey.run(
            store,
            parts,
            Long.MAX_VALUE,
            options.maxBadRows(),
            () -> names.stream().map(_ -> ColumnSurvey.ofAnyType(options.notations())).toList());

    // A delimiter at the end of every line makes no column.
    int count = names.size();
    while (header != null
        && count > 1
        && cells.get(count - 1).isBlank()
        && !surveys.get(count - 1).hasValue()) {
      count--;
    }
    List<FileColumn> columns =
        IntStream.range(0, names.size())
            .mapToObj(i -> inferred(names.get(i), surveys.get(i)))
            .toList();
    List<String> notes =
        IntStream.range(0, count)
            .boxed()
            .flatMap(i -> surveys.get(i).note(names.get(i)).stream())
            .toList();
    int width = count;
    return new CsvInput(
        columns.subList(0, count),
        parts.stream().map(part -> narrowed(part, width)).toList(),
        notes);
  }

  private static CsvPart narrowed(CsvPart part, int width) {
    List<Integer> positions =
        part.file().columns().stream().map(i -> i < width ? i : CsvFile.NO_COLUMN).toList();
    return part.of(part.file().filling(positions));
  }

  private static FileColumn inferred(String name, ColumnSurvey survey) {
    Reading reading = survey.conclude(name).orElse(new Reading(ScalarType.STRING, Notation.PLAIN));
    return new FileColumn(Field.of(name, reading.type()), reading.notation());
  }

  private CsvHead head(StoredFile file, List<String> columns) {
    return CsvHead.of(store.open(file.key()), file.name(), file.key(), options, columns);
  }

  private List<CsvPart> cut(CsvHead head, List<String> columns) {
    CsvFile file = head.sample().file().filling(head.positionsIn(columns));
    Blob blob = store.open(file.key());
    return CsvCutter.cut(blob, CsvCutter.fromLine(blob, file, head.dataLine()), partBytes);
  }
}
