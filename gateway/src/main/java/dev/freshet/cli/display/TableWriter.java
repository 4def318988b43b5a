package dev.freshet.cli.display;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Prints rows in aligned columns, sized by the first rows. A wider value is printed whole, out of
/// line.
public final class TableWriter implements ResultWriter {
  private static final int SIZING_ROWS = 1000;
  private static final int MAX_PADDED_WIDTH = 80;

  private final List<Column> columns;
  private final Screen screen;
  private final List<JsonNode> firstRows = new ArrayList<>();
  private int[] widths = {};

  TableWriter(List<Column> columns, Screen screen) {
    this.columns = columns;
    this.screen = screen;
  }

  /// A whole table of a few rows.
  public static List<String> lines(List<Column> columns, List<JsonNode> rows) {
    int[] widths = widths(columns, rows);
    List<String> lines = new ArrayList<>();
    lines.add(line(columns, widths, names(columns)));
    lines.add(Arrays.stream(widths).mapToObj("─"::repeat).collect(Collectors.joining("  ")));
    rows.forEach(row -> lines.add(line(columns, widths, cells(columns, row))));
    return lines;
  }

  @Override
  public void write(JsonNode row) {
    if (widths.length > 0) {
      print(line(columns, widths, cells(columns, row)));
      return;
    }
    firstRows.add(row);
    if (firstRows.size() == SIZING_ROWS) {
      finish();
    }
  }

  @Override
  public void finish() {
    if (widths.length == 0) {
      widths = widths(columns, firstRows);
      lines(columns, firstRows).forEach(this::print);
    }
  }

  private void print(String line) {
    screen.writer().append(line).append('\n');
  }

  private static int[] widths(List<Column> columns, List<JsonNode> rows) {
    int[] widths = names(columns).stream().mapToInt(TerminalText::width).toArray();
    for (JsonNode row : rows) {
      List<String> cells = cells(columns, row);
      Arrays.setAll(
          widths,
          i -> Math.max(widths[i], Math.min(TerminalText.width(cells.get(i)), MAX_PADDED_WIDTH)));
    }
    return widths;
  }

  private static List<String> names(List<Column> columns) {
    return columns.stream().map(column -> TerminalText.line(column.name())).toList();
  }

  private static List<String> cells(List<Column> columns, JsonNode row) {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> row.path(i).isNull() ? "NULL" : columns.get(i).text(row.path(i)))
        .map(TerminalText::line)
        .toList();
  }

  private static String line(List<Column> columns, int[] widths, List<String> cells) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < cells.size(); i++) {
      String cell = cells.get(i);
      String padding = " ".repeat(Math.max(0, widths[i] - TerminalText.width(cell)));
      line.append(i == 0 ? "" : "  ");
      if (columns.get(i).isNumber()) {
        line.append(padding).append(cell);
      } else {
        line.append(cell).append(i < cells.size() - 1 ? padding : "");
      }
    }
    return line.toString();
  }
}
