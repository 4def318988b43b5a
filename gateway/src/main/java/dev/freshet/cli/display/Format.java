package dev.freshet.cli.display;

import java.util.List;

/// The ways to print a result.
public enum Format {
  TABLE,
  CSV,
  JSON;

  /// A writer, which prints nothing for a statement with no result.
  public ResultWriter open(List<Column> columns, Screen screen) {
    if (columns.isEmpty()) {
      return _ -> {};
    }
    return switch (this) {
      case TABLE -> new TableWriter(columns, screen);
      case CSV -> new CsvResultWriter(columns, screen);
      case JSON -> new JsonResultWriter(columns, screen);
    };
  }
}
