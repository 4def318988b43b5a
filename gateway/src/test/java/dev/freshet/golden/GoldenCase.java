package dev.freshet.golden;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// One request in a golden file, and what it must give. Blank lines separate cases.
///
///     # A comment.
///     param NAME TYPE = JSON       a parameter, encoded as in the streaming protocol
///     columns NAME...              the result's column names
///     stats NAME=NUMBER...         figures in the `done` frame
///     reason REASON                the error's reason, if it is not invalidQuery
///     statement ok                 or `statement error TEXT`, or `query TYPES [unordered]`
///     SQL, on any number of lines
///     ----
///     a query's rows, one a line
///
/// An error's message must contain TEXT, in which `...` stands for anything. [Reply] has the
/// letters of TYPES and the way that rows are written.
final class GoldenCase {
  private static final ObjectMapper JSON = new ObjectMapper();

  final int line;
  final ObjectNode params = JSON.createObjectNode();
  final Map<String, Long> stats = new HashMap<>();
  final String sql;
  final List<String> rows;
  String reason = "invalidQuery";
  boolean unordered;

  // Each is null where the case does not say.
  List<String> columns;
  String types;
  String error;

  private GoldenCase(int line, List<String> lines) throws IOException {
    this.line = line;
    int header = 0;
    while (!read(lines.get(header))) {
      header++;
    }
    int rule = types == null ? lines.size() : lines.indexOf("----");
    sql = String.join("\n", lines.subList(header + 1, rule));
    rows = types == null ? List.of() : lines.subList(rule + 1, lines.size());
  }

  static List<GoldenCase> readAll(Path file) throws IOException {
    List<GoldenCase> cases = new ArrayList<>();
    int line = 1;
    for (String text : Files.readString(file).split("\n\n", -1)) {
      List<String> lines = text.lines().toList();
      cases.add(new GoldenCase(line, lines));
      line += lines.size() + 1;
    }
    return cases;
  }

  /// Reads a line above the SQL, and returns whether it is the last of them.
  private boolean read(String text) throws IOException {
    String[] words = text.split(" ", 2);
    List<String> rest = List.of(words[1].split(" ", -1));
    switch (words[0]) {
      case "#" -> {}
      case "reason" -> reason = words[1];
      case "columns" -> columns = rest;
      case "param" -> {
        String[] typeAndValue = words[1].split(" ", 2)[1].split(" = ", 2);
        params
            .putObject(rest.getFirst())
            .put("type", typeAndValue[0])
            .set("value", JSON.readTree(typeAndValue[1]));
      }
      case "stats" ->
          rest.stream()
              .map(figure -> figure.split("=", 2))
              .forEach(figure -> stats.put(figure[0], Long.valueOf(figure[1])));
      case "statement" -> {
        error = words[1].equals("ok") ? null : words[1].substring("error ".length());
        return true;
      }
      case "query" -> {
        types = rest.getFirst();
        unordered = rest.contains("unordered");
        return true;
      }
      default -> throw new IllegalArgumentException("In the case at line " + line + ": " + text);
    }
    return false;
  }
}
