package dev.freshet.cli.display;

import com.fasterxml.jackson.databind.JsonNode;

/// Prints a result's rows, holding only a bounded number of them.
public interface ResultWriter {
  void write(JsonNode row);

  /// Ends a result that is whole.
  default void finish() {}
}
