package dev.freshet.storage.format;

import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.table.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Examines JSON Lines files before they are read.
public final class JsonPlanner {
  private final BlobStore store;
  private final String firstFile;
  private final List<FilePart> parts;
  private final Set<Notation> dateOrder;
  private final long maxBadRows;

  /// That of all rows, once they have been surveyed.
  private @Nullable JsonShape inferred;

  /// Cuts files into parts. Of `notations`, only an order of dates counts.
  public JsonPlanner(
      BlobStore store,
      List<StoredFile> files,
      long partBytes,
      Set<Notation> notations,
      long maxBadRows) {
    this.store = store;
    this.maxBadRows = maxBadRows;
    firstFile = files.getFirst().name();
    parts = files.stream().flatMap(file -> JsonLines.cut(store, file, partBytes).stream()).toList();
    dateOrder =
        Stream.of(Notation.DAY_FIRST, Notation.MONTH_FIRST)
            .filter(notations::contains)
            .collect(Collectors.toSet());
  }

  public List<FilePart> parts() {
    return parts;
  }

  /// Infers columns from every row. What the user may not expect of them goes to `notes`.
  public List<Field> infer(List<String> notes) {
    inferred = survey(parts, Long.MAX_VALUE);
    return inferred.columns(firstFile, notes);
  }

  /// By path, the fields whose dates have the day or the month first.
  public Map<String, Notation> dateOrders(List<Field> fields) {
    List<FilePart> starts = parts.stream().filter(part -> part.start() == 0).toList();
    Map<String, Notation> orders = new HashMap<>();
    (inferred == null ? survey(starts, CsvPlanner.NOTATION_ROWS) : inferred)
        .findDateOrders("", fields, orders);
    return orders;
  }

  private JsonShape survey(List<FilePart> some, long linesOfEach) {
    JsonShape rows = new JsonShape("", 0, dateOrder);
    int threads = Runtime.getRuntime().availableProcessors();
    some.stream()
        .gather(Gatherers.mapConcurrent(threads, part -> surveyPart(part, linesOfEach)))
        .forEachOrdered(rows::merge);
    return rows;
  }

  private JsonShape surveyPart(FilePart part, long maxLines) {
    JsonShape rows = new JsonShape("", 0, dateOrder);
    var origin = new ColumnSurvey.Origin(part.file().name(), ',');
    BadRows bad = new BadRows(maxBadRows);
    JsonLines lines = new JsonLines(store, part);
    JsonLines.Visitor visitor =
        parser -> {
          rows.observe(parser, origin, lines.line());
          return null;
        };
    for (long count = 0; count < maxLines && lines.next(); count++) {
      lines.visit(visitor, bad);
    }
    return rows;
  }
}
