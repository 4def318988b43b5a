package dev.freshet.cli.display;

import com.fasterxml.jackson.databind.JsonNode;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.freshet.storage.format.Formulas;
import java.util.List;

/// Prints CSV with a header. NULL is an empty field, and the empty string a quoted one.
final class CsvResultWriter implements ResultWriter {
  private final List<Column> columns;
  private final boolean onTerminal;
  private final CsvWriter csv;
  private boolean started;

  CsvResultWriter(List<Column> columns, Screen screen) {
    this.columns = columns;
    onTerminal = screen.isTerminal();
    csv =
        CsvWriter.builder()
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(QuoteStrategies.EMPTY)
            .bufferSize(0)
            .build(screen.writer());
  }

  @Override
  public void write(JsonNode row) {
    start();
    CsvWriter.CsvWriterRecord record = csv.writeRecord();
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      JsonNode value = row.path(i);
      record.writeField(
          value.isNull() ? null : inert(column.text(value), column.type().equals("STRING")));
    }
    record.endRecord();
  }

  @Override
  public void finish() {
    start();
  }

  private void start() {
    if (!started) {
      csv.writeRecord(columns.stream().map(column -> inert(column.name(), true)).toList());
      started = true;
    }
  }

  /// Text that neither a spreadsheet nor a terminal takes as a command.
  private String inert(String text, boolean mayBeFormula) {
    String marked = mayBeFormula ? Formulas.inert(text) : text;
    return onTerminal ? TerminalText.line(marked) : marked;
  }
}
