package dev.freshet.server.api.rest;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.freshet.server.api.http.RequestLimit;
import dev.freshet.server.change.ChangeService;
import dev.freshet.server.change.JsonRows;
import dev.freshet.server.json.JsonFields;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.change.BadRow;
import dev.freshet.storage.change.ChangeRequest;
import dev.freshet.storage.change.Outcome;
import dev.freshet.storage.change.RowChecks;
import dev.freshet.storage.change.TableWrite;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.segment.PartitionIds;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// `tabledata.insertAll`.
final class InsertAllRoutes {
  private static final int MAX_ROWS = 50_000;
  private static final int MAX_INSERT_ID_LENGTH = 128;

  private final Catalog catalog;
  private final ChangeService changes;

  InsertAllRoutes(Catalog catalog, ChangeService changes) {
    this.catalog = catalog;
    this.changes = changes;
  }

  Reply insertAll(Call call) throws IOException, InterruptedException {
    DatasetName dataset = call.dataset();
    String partition = call.table().partition();
    try (RowsBody body = RowsBody.read(call, RequestLimit.MAX_BYTES, changes)) {
      JsonFields request = body.fields();
      boolean skip = request.flag("skipInvalidRows", false);
      boolean ignoreUnknown = request.flag("ignoreUnknownValues", false);
      String suffix = request.text("templateSuffix", "");
      int count = RowsBody.rowCount(request);
      request.accept("kind", "traceId");
      request.refuseUnknown();
      if (count == 0 || count > MAX_ROWS) {
        throw FreshetException.invalid(
            "A request has 1 to %s rows, and this one has %s".formatted(MAX_ROWS, count));
      }
      Map<Integer, BadRow> bad = new HashMap<>();
      for (int attempt = 1; attempt <= ChangeRoutes.MAX_ATTEMPTS; attempt++) {
        Entity.Table table = target(changes.dataset(dataset), call.table().table().table(), suffix);
        if (partition != null) {
          PartitionIds.check(table, partition);
        }
        body.reserve(RowsBody.valueCount(request, table));
        var rows = new JsonRows(0, table, ignoreUnknown);
        List<@Nullable String> insertIds = new ArrayList<>();
        body.forEachRow(request, (parser, index) -> insertIds.add(readRow(parser, index, rows)));
        bad.clear();
        if (insert(dataset, rows.finish(partition, insertIds, Instant.now()), skip, bad)) {
          return reply(count, bad, skip);
        }
      }
      throw ChangeRoutes.keepsChanging(dataset);
    }
  }

  /// The table itself, or the one with this suffix, which is made like it on first use.
  private Entity.Table target(Dataset dataset, String name, String suffix) {
    Entity.Table template = TableWrite.target(dataset, name);
    if (dataset.find(name + suffix).isPresent()) {
      return TableWrite.target(dataset, name + suffix);
    }
    return catalog.update(
        dataset.name(),
        transaction ->
            transaction.find(name + suffix).isPresent()
                ? TableWrite.target(transaction.base(), name + suffix)
                : transaction.createTable(name + suffix, template.layout(), template.metadata()));
  }

  /// Reads one element of `rows`, and returns its insert id.
  private static @Nullable String readRow(JsonParser parser, int index, JsonRows rows)
      throws IOException {
    String insertId = null;
    int objects = 0;
    boolean isObject = parser.currentToken() == JsonToken.START_OBJECT;
    while (isObject && parser.nextToken() == JsonToken.FIELD_NAME) {
      String field = parser.currentName();
      JsonToken value = parser.nextToken();
      if (field.equals("json")) {
        objects++;
        rows.read(parser, index);
      } else if (!field.equals("insertId")) {
        throw FreshetException.invalid("Unknown field: rows[" + index + "]." + field);
      } else if (value.isStructStart() || parser.getTextLength() > MAX_INSERT_ID_LENGTH) {
        throw FreshetException.invalid(
            "Invalid value for rows[%s].insertId: expected a string of at most %s characters"
                .formatted(index, MAX_INSERT_ID_LENGTH));
      } else if (value != JsonToken.VALUE_NULL && parser.getTextLength() > 0) {
        insertId = parser.getText();
      }
    }
    if (objects != 1) {
      throw FreshetException.invalid(
          "Invalid value for rows[" + index + "]: expected an object with one field json");
    }
    return insertId;
  }

  /// Collects the bad rows by index, and commits the others unless those stop them. Returns false
  /// if the rows must be read again for a new layout.
  private boolean insert(
      DatasetName dataset, JsonRows.Decoded decoded, boolean skip, Map<Integer, BadRow> bad)
      throws InterruptedException {
    decoded.bad().forEach(fault -> bad.put(fault.row(), fault));
    // Each round that goes on has fewer rows.
    for (JsonRows.Decoded left = decoded; left.indexes().length > 0; left = without(left, bad)) {
      var request = new ChangeRequest(dataset, List.of(left.rows()), null);
      Outcome outcome =
          skip || bad.isEmpty()
              ? changes.apply(request)
              : new Outcome.Refused(RowChecks.of(request));
      if (!(outcome instanceof Outcome.Refused(List<BadRow> faults))) {
        return outcome instanceof Outcome.Committed;
      }
      faults.stream().map(left::locate).forEach(fault -> bad.put(fault.row(), fault));
      if (!skip) {
        break;
      }
    }
    return true;
  }

  private static JsonRows.Decoded without(JsonRows.Decoded all, Map<Integer, BadRow> bad) {
    int[] indexes = all.indexes();
    int[] kept =
        IntStream.range(0, indexes.length).filter(row -> !bad.containsKey(indexes[row])).toArray();
    return new JsonRows.Decoded(
        all.rows().take(kept), IntStream.of(kept).map(row -> indexes[row]).toArray(), List.of());
  }

  private static Reply reply(int count, Map<Integer, BadRow> bad, boolean skip) {
    return Reply.json(
        out -> {
          out.writeStartObject();
          out.writeStringField("kind", "bigquery#tableDataInsertAllResponse");
          if (!bad.isEmpty()) {
            out.writeArrayFieldStart("insertErrors");
            for (int index = 0; index < count; index++) {
              BadRow fault = bad.get(index);
              if (fault != null || !skip) {
                out.writeStartObject();
                out.writeNumberField("index", index);
                out.writeArrayFieldStart("errors");
                out.writeStartObject();
                out.writeStringField("reason", fault == null ? "stopped" : "invalid");
                out.writeStringField("location", fault == null ? "" : fault.column());
                out.writeStringField("debugInfo", "");
                out.writeStringField("message", fault == null ? "" : fault.message());
                out.writeEndObject();
                out.writeEndArray();
                out.writeEndObject();
              }
            }
            out.writeEndArray();
          }
          out.writeEndObject();
        });
  }
}
