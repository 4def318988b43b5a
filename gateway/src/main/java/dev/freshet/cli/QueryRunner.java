package dev.freshet.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.cli.client.ApiClient;
import dev.freshet.cli.client.Frames;
import dev.freshet.cli.display.Column;
import dev.freshet.cli.display.Format;
import dev.freshet.cli.display.ResultWriter;
import dev.freshet.cli.display.Screen;
import dev.freshet.cli.display.Status;
import dev.freshet.cli.display.TableWriter;
import dev.freshet.storage.error.FreshetException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Runs a query and prints its frames as they come. An interrupt cancels it.
record QueryRunner(
    ApiClient client, @Nullable String dataset, Format format, Screen out, Screen err) {
  /// Few enough for any terminal's height: what has scrolled away cannot be redrawn.
  private static final int PARTIAL_ROWS = 12;

  void run(String sql) {
    try (Frames frames = client.query(sql, dataset, out.isTerminal())) {
      List<Column> columns = Column.listOf(frames.next().path("fields"));
      ResultWriter writer = format.open(columns, out);
      JsonNode frame = frames.next();
      for (; !frame.path("type").asText().equals("done"); frame = frames.next()) {
        switch (frame.path("type").asText()) {
          case "progress" -> showProgress(frame, List.of(), "running");
          case "partial" -> showPartial(columns, frame);
          case "rows" -> {
            out.erase();
            frame.path("rows").forEach(writer::write);
            checkOutput();
          }
          default -> {}
        }
      }
      out.erase();
      writer.finish();
      checkOutput();
      if (out.isTerminal()) {
        err.println(Status.summary(frame.path("stats"), !columns.isEmpty()));
      }
    }
  }

  private void showPartial(List<Column> columns, JsonNode frame) {
    List<JsonNode> rows = frame.path("rows").valueStream().limit(PARTIAL_ROWS).toList();
    showProgress(frame, TableWriter.lines(columns, rows), "partial result");
  }

  private void showProgress(JsonNode frame, List<String> table, String label) {
    List<String> lines = new ArrayList<>(table);
    lines.add(Status.bar(frame.path("progress").asDouble(), label));
    out.redraw(lines);
  }

  private void checkOutput() {
    if (out.writer().checkError()) {
      throw FreshetException.invalid("Cannot write the result: the output is closed or full");
    }
  }
}
