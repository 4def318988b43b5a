package dev.freshet.storage.format;

import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.table.Field;
import java.util.List;
import java.util.stream.Gatherers;

/// Examines JSON Lines files before they are read.
public record JsonPlanner(BlobStore store, long partBytes) {
  public List<FilePart> cut(List<StoredFile> files) {
    return files.stream().flatMap(file -> JsonLines.cut(store, file, partBytes).stream()).toList();
  }

  /// Infers columns from every row. What the user may not expect of them goes to `notes`.
  public List<Field> infer(
      String firstFile, List<FilePart> parts, long maxBadRows, List<String> notes) {
    JsonShape rows = new JsonShape("", 0);
    int threads = Runtime.getRuntime().availableProcessors();
    parts.stream()
        .gather(Gatherers.mapConcurrent(threads, part -> survey(part, new BadRows(maxBadRows))))
        .forEachOrdered(rows::merge);
    return rows.columns(firstFile, notes);
  }

  private JsonShape survey(FilePart part, BadRows bad) {
    JsonShape rows = new JsonShape("", 0);
    var origin = new ColumnSurvey.Origin(part.file().name(), ',');
    JsonLines lines = new JsonLines(store, part);
    JsonLines.Visitor visitor =
        parser -> {
          rows.observe(parser, origin, lines.line());
          return null;
        };
    while (lines.next()) {
      lines.visit(visitor, bad);
    }
    return rows;
  }
}
