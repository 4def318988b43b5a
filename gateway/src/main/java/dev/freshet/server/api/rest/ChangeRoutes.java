package dev.freshet.server.api.rest;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.api.http.Replies;
import dev.freshet.server.api.http.RequestLimit;
import dev.freshet.server.change.ChangeService;
import dev.freshet.server.change.JsonRows;
import dev.freshet.server.json.Json;
import dev.freshet.server.json.JsonFields;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.change.BadRow;
import dev.freshet.storage.change.ChangeRequest;
import dev.freshet.storage.change.Outcome;
import dev.freshet.storage.change.RowChecks;
import dev.freshet.storage.change.TableWrite;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.type.ValueText;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The bulk change endpoint.
final class ChangeRoutes {
  /// How often rows are read again, when their table's layout changes under them.
  static final int MAX_ATTEMPTS = 10;

  /// A request takes several times its size on its way to the store, which a small heap lacks.
  private static final int MAX_BYTES =
      Math.clamp(Runtime.getRuntime().maxMemory() >> 24, RequestLimit.MAX_BYTES >> 20, 32) << 20;

  private static final int MAX_ROW_ERRORS = 10_000;

  private final ChangeService changes;

  ChangeRoutes(ChangeService changes) {
    this.changes = changes;
  }

  Reply apply(Call call) throws IOException, InterruptedException {
    DatasetName name = call.dataset();
    try (RowsBody body = RowsBody.read(call, MAX_BYTES, changes)) {
      JsonFields request = body.fields();
      ChangeRequest.Advance advance = advance(call, request);
      List<JsonFields> steps = request.objects("changes");
      request.refuseUnknown();
      for (int attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
        Dataset dataset = changes.dataset(name);
        // Its tables may have changed since, so that its rows would no longer be taken.
        if (advance != null && advance.wasApplied(dataset)) {
          return committed(true);
        }
        Map<Integer, JsonRows.Decoded> decoded = new HashMap<>();
        var whole = new ChangeRequest(name, read(body, steps, dataset, decoded), advance);
        boolean isReadable = decoded.values().stream().allMatch(rows -> rows.bad().isEmpty());
        switch (isReadable ? changes.apply(whole) : new Outcome.Refused(RowChecks.of(whole))) {
          case Outcome.Committed(boolean repeated) -> {
            return committed(repeated);
          }
          case Outcome.Refused(List<BadRow> faults) -> {
            return refused(decoded, faults);
          }
          case Outcome.OutOfStep(String value) ->
              throw new FreshetException(
                  Reason.CONDITION_NOT_MET,
                  "The request does not start where its position is, at '%s'"
                      .formatted(ValueText.excerpt(value)));
          case Outcome.Failed failed -> throw failed.exception();
          case Outcome.LayoutChanged _ -> {}
        }
      }
      throw keepsChanging(name);
    }
  }

  static FreshetException keepsChanging(DatasetName dataset) {
    return new FreshetException(
        Reason.RATE_LIMIT_EXCEEDED,
        "Exceeded rate limits: a table of " + dataset + " was altered at each try to write to it");
  }

  private static ChangeRequest.@Nullable Advance advance(Call call, JsonFields request) {
    JsonFields position = request.object("position");
    if (!request.has("position")) {
      return null;
    }
    if (!position.has("epoch") || !position.has("from")) {
      throw FreshetException.invalid(
          "Required field is missing: position." + (position.has("epoch") ? "from" : "epoch"));
    }
    var advance =
        new ChangeRequest.Advance(
            PositionRoutes.sender(call, position.requiredText("name")),
            position.count("epoch", 0),
            position.text("from", ""),
            position.requiredText("to"),
            position.flag("holdTombstones", false));
    position.refuseUnknown();
    return advance;
  }

  private static List<TableWrite> read(
      RowsBody body,
      List<JsonFields> steps,
      Dataset dataset,
      Map<Integer, JsonRows.Decoded> decoded)
      throws IOException, InterruptedException {
    long values = 0;
    for (JsonFields step : steps) {
      values += RowsBody.valueCount(step, TableWrite.target(dataset, step.requiredText("table")));
    }
    body.reserve(values);
    List<TableWrite> writes = new ArrayList<>();
    Instant now = Instant.now();
    for (JsonFields step : steps) {
      String name = step.requiredText("table");
      Entity.Table table = TableWrite.target(dataset, name);
      if (step.flag("truncate", false) == step.has("rows")) {
        throw FreshetException.invalid(
            "Invalid value for changes[%s]: expected either rows or \"truncate\":true"
                .formatted(writes.size()));
      }
      if (step.has("rows")) {
        var reader = new JsonRows(writes.size(), table, false);
        body.forEachRow(step, reader::read);
        JsonRows.Decoded rows = reader.finish(null, List.of(), now);
        decoded.put(writes.size(), rows);
        writes.add(rows.rows());
      } else {
        writes.add(new TableWrite.Truncate(name));
      }
      step.refuseUnknown();
    }
    return writes;
  }

  private static Reply committed(boolean repeated) {
    return Reply.json(Json.object().put("repeated", repeated));
  }

  private static Reply refused(Map<Integer, JsonRows.Decoded> decoded, List<BadRow> faults) {
    List<BadRow> bad = new ArrayList<>();
    decoded.values().forEach(rows -> bad.addAll(rows.bad()));
    faults.forEach(fault -> bad.add(requireNonNull(decoded.get(fault.change())).locate(fault)));
    bad.sort(Comparator.comparingInt(BadRow::change).thenComparingInt(BadRow::row));
    BadRow first = bad.getFirst();
    var failure =
        FreshetException.invalid(
            "Nothing was applied. Bad rows: %s; the first is changes[%s].rows[%s]%s: %s"
                .formatted(
                    bad.size(),
                    first.change(),
                    first.row(),
                    first.column().isEmpty() ? "" : "." + first.column(),
                    first.message()));
    ObjectNode body = Replies.errorBody(failure);
    ArrayNode errors = body.putArray("rowErrors");
    for (BadRow fault : bad.subList(0, Math.min(bad.size(), MAX_ROW_ERRORS))) {
      errors
          .addObject()
          .put("change", fault.change())
          .put("index", fault.row())
          .put("location", fault.column())
          .put("message", fault.message());
    }
    Reply reply = Reply.json(body);
    return response -> reply.send(response.setStatusCode(failure.reason().httpStatus()));
  }
}
