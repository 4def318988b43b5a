package dev.freshet.replicate.sink;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/// The changes of one commit, which it rewrites until the server takes them. A change that cannot
/// be applied becomes a dead letter, and its row leaves the table, so that no query sees an old
/// version as the current one.
final class Commit {
  /// Tags a row that is the replicator's own.
  private static final int BOOKKEEPING = -1;

  private final Warehouse warehouse;
  private final DeadLetters letters;
  private final OldValues oldValues;
  private final List<Change> changes = new ArrayList<>();
  private final Set<Long> settledLetters;

  /// The dead letters whose keys are at fault, and so name no row.
  private final BitSet keyless = new BitSet();

  Commit(Sender sender, List<Change> all, List<Long> replayed) {
    warehouse = sender.warehouse();
    letters = sender.letters();
    oldValues = sender.oldValues();
    settledLetters = new HashSet<>(replayed);
    for (Change change : all) {
      if (change.truncates()) {
        String table = change.table().name();
        changes.removeIf(earlier -> earlier.table().name().equals(table));
        if (sender.state().deadLetters() > 0) {
          settledLetters.addAll(letters.idsOf(table));
        }
      }
      changes.add(change);
    }
    for (int i = 0; i < changes.size(); i++) {
      String problem = changes.get(i).problem();
      if (problem != null) {
        refuse(i, problem);
      }
    }
  }

  List<Change> refused() {
    return changes.stream().filter(change -> change.problem() != null).toList();
  }

  int settledLetters() {
    return settledLetters.size();
  }

  /// The request as it now stands. Its dead letters take ids from `firstId`.
  Request request(long firstId) {
    Request request = new Request();
    for (int i = 0; i < changes.size(); i++) {
      Change change = changes.get(i);
      String table = change.table().name();
      if (change.truncates()) {
        request.truncate(table);
      } else if (change.problem() == null) {
        request.add(table, change.row(), i);
      } else {
        request.add(DeadLetters.TABLE, letters.row(firstId + i, change), BOOKKEEPING);
        ObjectNode row = change.json();
        if (!keyless.get(i) && row.has(Change.SEQUENCE) && !row.has(Change.UNCHANGED)) {
          row.retain(
              Stream.concat(change.table().key().stream(), Stream.of(Change.SEQUENCE)).toList());
          request.add(table, Json.bytes(row.put(Change.TYPE, "DELETE")), i);
        }
      }
    }
    settledLetters.forEach(id -> request.add(DeadLetters.TABLE, letters.removal(id), BOOKKEEPING));
    return request;
  }

  /// Learns from the server's answer. Each error leaves less to go wrong, so the attempts end.
  void amend(Request request, JsonNode rowErrors) {
    Set<String> checked = new HashSet<>();
    BitSet seen = new BitSet();
    for (JsonNode error : rowErrors) {
      String location = error.path("location").asText();
      String cause = (location.isEmpty() ? "" : location + ": ") + error.path("message").asText();
      int at = request.tagOf(error);
      if (at == BOOKKEEPING) {
        throw FreshetException.invalid(DeadLetters.TABLE + " does not take a letter: " + cause);
      }
      Change change = changes.get(at);
      if (checked.add(change.table().name())) {
        requireUnaltered(change.table());
      }
      if (seen.get(at)) {
        continue;
      }
      seen.set(at);
      if (change.problem() != null) {
        keyless.set(at);
      } else if (!completes(at)) {
        refuse(at, cause);
      }
    }
  }

  /// Gives a change the values that it left out, if it did and they can be found.
  private boolean completes(int at) {
    Change change = changes.get(at);
    if (!change.json().has(Change.UNCHANGED)) {
      return false;
    }
    Optional<Change> whole = oldValues.complete(change, change, changes.subList(0, at));
    whole.ifPresent(found -> changes.set(at, found));
    return whole.isPresent();
  }

  private void refuse(int at, String cause) {
    var _ = completes(at); // The letter must keep what is about to be deleted.
    Change change = changes.get(at);
    changes.set(at, change.refused(cause));
    keyless.set(at, change.table().key().stream().anyMatch(name -> cause.startsWith(name + ":")));
  }

  /// Rows that were made for other columns than the table now has are not at fault.
  private void requireUnaltered(TargetTable table) {
    TargetTable now = warehouse.existingTable(table.name());
    if (!now.columns().equals(table.columns()) || !now.key().equals(table.key())) {
      throw new FreshetException(Reason.BACKEND_ERROR, "Table " + table.name() + " was altered");
    }
  }
}
