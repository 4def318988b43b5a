package dev.freshet.storage.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.format.Formulas;
import dev.freshet.storage.format.RowWriter;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.Vector;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.util.List;

/// Writes CSV. NULL is an empty field, and the empty string a quoted one.
final class CsvRowWriter implements RowWriter {
  private final CsvWriter csv;
  private final boolean escapesFormulas;

  CsvRowWriter(OutputStream out, List<Field> fields, ExportOptions options) {
    for (Field field : fields) {
      if (!(field.type() instanceof ScalarType)) {
        throw FreshetException.invalid(
            "CSV cannot hold the nested or repeated column %s. Export it as JSON, Parquet or Avro"
                .formatted(field.name()));
      }
    }
    escapesFormulas = options.escapesFormulas();
    csv =
        CsvWriter.builder()
            .fieldSeparator(options.delimiter())
            // The library keeps the comment character from being a delimiter too.
            .commentCharacter('\0')
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(QuoteStrategies.EMPTY)
            .build(new OutputStreamWriter(out, UTF_8));
    if (options.header()) {
      csv.writeRecord(fields.stream().map(field -> text(field.name())).toList());
    }
  }

  @Override
  public void write(Batch rows) {
    List<FlatVector> columns = Vector.flatten(rows.columns(), Allocator.HEAP);
    for (int row = 0; row < rows.size(); row++) {
      CsvWriter.CsvWriterRecord record = csv.writeRecord();
      for (FlatVector column : columns) {
        record.writeField(
            switch (column.get(row)) {
              case null -> null;
              case String string -> text(string);
              case Object value -> ExportText.of((ScalarType) column.type(), value);
            });
      }
      record.endRecord();
    }
  }

  private String text(String text) {
    return escapesFormulas ? Formulas.inert(text) : text;
  }

  @Override
  public void finish() throws IOException {
    csv.flush();
  }
}
