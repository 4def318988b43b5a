package dev.freshet.server.api.rest;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.access.AccessRole;
import dev.freshet.server.change.ChangeService;
import dev.freshet.server.json.Json;
import dev.freshet.server.writestream.StoredStream;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.SenderPosition;
import dev.freshet.storage.change.Senders;
import java.util.Map;
import java.util.TreeMap;

/// The positions of those who send to the bulk change endpoint.
record PositionRoutes(Catalog catalog, ChangeService changes) {
  Reply list(Call call) {
    ObjectNode body = Json.object();
    ArrayNode positions = body.putArray("positions");
    new TreeMap<>(changes.dataset(call.dataset()).positions())
        .forEach(
            (name, position) -> {
              if (!StoredStream.isSender(name) || call.user().isAdmin()) {
                positions.add(json(name, position));
              }
            });
    return Reply.json(body);
  }

  Reply get(Call call) {
    String name = sender(call, call.path("position"));
    return Reply.json(json(name, Senders.find(changes.dataset(call.dataset()), name)));
  }

  Reply claim(Call call) {
    String name = sender(call, call.path("position"));
    return Reply.json(json(name, Senders.claim(catalog, call.dataset(), name)));
  }

  Reply delete(Call call) {
    Senders.remove(
        catalog, changes.dataset(call.dataset()).name(), sender(call, call.path("position")));
    return Reply.empty(204, Map.of());
  }

  /// A write stream's state is a position too, which other writers must not see or move.
  static String sender(Call call, String name) {
    if (StoredStream.isSender(name)) {
      call.user().require(AccessRole.ADMIN, "The position of a write stream");
    }
    return name;
  }

  private static ObjectNode json(String name, SenderPosition position) {
    return Json.object()
        .put("name", name)
        .put("epoch", Long.toString(position.epoch()))
        .put("value", position.position())
        .put("holdTombstones", position.hold());
  }
}
