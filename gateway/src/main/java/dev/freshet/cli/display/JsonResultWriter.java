package dev.freshet.cli.display;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/// Prints an array with an object a line. It is closed only if the result is whole.
final class JsonResultWriter implements ResultWriter {
  private final List<Column> columns;
  private final Screen screen;
  private boolean started;

  JsonResultWriter(List<Column> columns, Screen screen) {
    this.columns = columns;
    this.screen = screen;
  }

  @Override
  public void write(JsonNode row) {
    String object = TerminalText.line(Column.object(columns, row).toString());
    screen.writer().append(started ? ",\n" : "[\n").append(object);
    started = true;
  }

  @Override
  public void finish() {
    screen.println(started ? "\n]" : "[]");
  }
}
