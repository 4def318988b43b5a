package dev.freshet.storage.format;

import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Constraints;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.ConstantVector;
import dev.freshet.storage.vector.Vector;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Parses one part into batches. The first bad value fails it, by file, line and column.
public final class CsvPartReader {
  /// Ends a batch early where rows are long or wide.
  private static final int MAX_BATCH_BYTES = 4 << 20;

  private final CsvFile file;
  private final CsvRows rows;
  private final List<CsvColumn> columns;

  /// One for each field of a row that fills a column.
  private final @Nullable ColumnParser[] parsers;

  private final boolean[] isText;
  private final long[] lines = new long[Batch.ROWS];

  /// Opens a part, in which a TIMESTAMP that names no zone is in `zone`.
  public CsvPartReader(BlobStore store, CsvPart part, List<CsvColumn> columns, ZoneId zone) {
    this.columns = columns;
    file = part.file();
    rows = new CsvRows(store.open(file.key()), part);
    parsers = new ColumnParser[file.columns().size()];
    isText = new boolean[parsers.length];
    for (int field = 0; field < parsers.length; field++) {
      int column = file.columns().get(field);
      if (column != CsvFile.NO_COLUMN) {
        ScalarType type = (ScalarType) columns.get(column).field().type();
        parsers[field] = new ColumnParser(type, columns.get(column).notation(), zone);
        isText[field] = type == ScalarType.STRING || type == ScalarType.BYTES;
      }
    }
  }

  /// The next rows, in arrays of their own, or null at the end of the part.
  public @Nullable Batch next() {
    CsvRow row = rows.row();
    int size = 0;
    long bytes = 0;
    while (size < Batch.ROWS && bytes < MAX_BATCH_BYTES && rows.nextData()) {
      for (int field = 0; field < parsers.length; field++) {
        append(row, field);
      }
      lines[size++] = row.line();
      bytes += row.length() + (long) Long.BYTES * parsers.length;
    }
    if (size == 0) {
      return null;
    }
    List<Vector> vectors = new ArrayList<>(columns.size());
    for (int column = 0; column < columns.size(); column++) {
      Field target = columns.get(column).field();
      int field = file.columns().indexOf(column);
      ColumnParser parser = field < 0 ? null : parsers[field];
      Vector values = parser == null ? ConstantVector.of(target.type(), null, size) : parser.take();
      vectors.add(constrained(target, values));
    }
    return new Batch(size, vectors);
  }

  private void append(CsvRow row, int field) {
    ColumnParser parser = parsers[field];
    if (parser == null) {
      if (!row.isMissing(field)) {
        String problem = "the table has no column for " + CsvErrors.quoted(row.string(field));
        throw CsvErrors.inField(file.name(), row.line(), String.valueOf(field + 1), problem);
      }
    } else if (isText[field] ? row.isNullString(field) : row.isMissing(field)) {
      parser.appendNull();
    } else if (!parser.append(row.text(), row.start(field), row.end(field))) {
      throw CsvErrors.inField(
          file.name(),
          row.line(),
          columns.get(file.columns().get(field)).field().name(),
          parser.explain(row.string(field)));
    }
  }

  /// The writer would refuse these values too, but it cannot tell their line.
  private Vector constrained(Field field, Vector values) {
    try {
      return Constraints.apply(field, values);
    } catch (FreshetException inSomeRow) {
      for (int row = 0; row < values.size(); row++) {
        try {
          Constraints.apply(field, values.take(new int[] {row}, 1, Allocator.HEAP));
        } catch (FreshetException e) {
          throw CsvErrors.inField(file.name(), lines[row], field.name(), e.getMessage());
        }
      }
      throw inSomeRow;
    }
  }
}
