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
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Parses one part into batches. A bad row is reported by file, line and column.
public final class CsvPartReader implements PartReader {
  /// Ends a batch early where rows are long or wide.
  private static final int MAX_BATCH_BYTES = 4 << 20;

  private final CsvFile file;
  private final CsvRows rows;
  private final List<FileColumn> columns;

  /// One for each field of a row that fills a column.
  private final @Nullable ColumnParser[] parsers;

  private final boolean[] isText;
  private final long[] lines = new long[Batch.ROWS];
  private final BadRows bad;

  /// The bad rows of the batch being built, which are built like the others and then left out.
  private final BitSet spoiled = new BitSet();

  /// Opens a part, in which a TIMESTAMP that names no zone is in `zone`.
  public CsvPartReader(
      BlobStore store, CsvPart part, List<FileColumn> columns, ZoneId zone, BadRows bad) {
    this.columns = columns;
    this.bad = bad;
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

  @Override
  public @Nullable Batch next() {
    CsvRow row = rows.row();
    int size = 0;
    long bytes = 0;
    spoiled.clear();
    while (size < Batch.ROWS && bytes < MAX_BATCH_BYTES && rows.nextData(bad)) {
      for (int field = 0; field < parsers.length; field++) {
        append(row, field, size);
      }
      lines[size++] = row.line();
      bytes += row.length() + (long) Long.BYTES * parsers.length;
    }
    return size == 0 ? null : take(size);
  }

  private Batch take(int size) {
    List<Vector> vectors = new ArrayList<>(columns.size());
    List<Vector> flags = new ArrayList<>();
    for (int column = 0; column < columns.size(); column++) {
      Field target = columns.get(column).field();
      int field = file.columns().indexOf(column);
      ColumnParser parser = field < 0 ? null : parsers[field];
      Vector values = parser == null ? ConstantVector.of(target.type(), null, size) : parser.take();
      if (target.defaultValue() != null) {
        flags.add(ConstantVector.of(ScalarType.BOOL, parser == null, size));
      }
      vectors.add(
          parser == null && target.defaultValue() != null ? values : constrained(target, values));
    }
    vectors.addAll(flags);
    Batch batch = new Batch(size, vectors);
    if (spoiled.isEmpty()) {
      return batch;
    }
    int[] good = IntStream.range(0, size).filter(row -> !spoiled.get(row)).toArray();
    return batch.take(good, good.length, Allocator.HEAP);
  }

  private void append(CsvRow row, int field, int index) {
    ColumnParser parser = parsers[field];
    if (parser == null) {
      if (!row.isMissing(field) && !file.dialect().slack().ignoresUnknown()) {
        String problem = "the table has no column for " + FileErrors.quoted(row.string(field));
        spoil(index, row.line(), String.valueOf(field + 1), problem);
      }
    } else if (isText[field] ? row.isNullString(field) : row.isMissing(field)) {
      parser.appendNull();
    } else if (!parser.append(row.text(), row.start(field), row.end(field))) {
      parser.appendNull();
      String column = columns.get(file.columns().get(field)).field().name();
      spoil(index, row.line(), column, parser.explain(row.string(field)));
    }
  }

  private void spoil(int index, long line, String column, String problem) {
    if (!spoiled.get(index)) {
      spoiled.set(index);
      bad.add(FileErrors.inField(file.name(), line, column, problem));
    }
  }

  /// The writer would refuse these values too, but it cannot tell their line.
  private Vector constrained(Field field, Vector values) {
    try {
      return Constraints.apply(field, values);
    } catch (FreshetException _) {
      for (int row = 0; row < values.size(); row++) {
        try {
          Constraints.apply(field, values.take(new int[] {row}, 1, Allocator.HEAP));
        } catch (FreshetException e) {
          spoil(row, lines[row], field.name(), e.getMessage());
        }
      }
      return values;
    }
  }
}
