package dev.freshet.replicate.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.replicate.Retries;
import dev.freshet.replicate.sink.StreamState.Phase;
import dev.freshet.replicate.sink.StreamState.Progress;
import dev.freshet.replicate.sink.StreamState.Report;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;

/// A claim on a stream. Everything that it commits moves the stream's position, so it is applied
/// once, and only until another replicator claims the stream. One thread may use it at a time.
public final class Sender {
  private static final String PREFIX = "replicate.";

  /// Room in a dead letter's id for its place in its commit.
  private static final int LETTER_BITS = 24;

  private final Warehouse warehouse;
  private final String stream;
  private final String source;
  private final Duration patience;
  private final Consumer<String> log;
  private final DeadLetters letters;
  private final String epoch;
  private String value = "";
  private StreamState state;
  private boolean holdsTombstones;

  /// Claims the stream, which is made if need be.
  ///
  /// @param source says where changes come from, with no secret
  /// @param patience how long to keep trying while a server is away
  public Sender(
      Warehouse warehouse, String stream, String source, Duration patience, Consumer<String> log) {
    this.warehouse = warehouse;
    this.stream = stream;
    this.source = source;
    this.patience = patience;
    this.log = log;
    letters = new DeadLetters(warehouse, stream);
    warehouse.createDatasetIfAbsent();
    JsonNode claim = warehouse.claim(positionName());
    epoch = claim.path("epoch").asText();
    value = claim.path("value").asText();
    String id = UUID.randomUUID().toString().substring(0, 8);
    state =
        value.isEmpty()
            ? new StreamState(id, source, 0, 0, 0, Progress.NONE, Report.of(Phase.BACKFILLING, ""))
            : Json.read(value, StreamState.class);
  }

  /// A stream's state, read without a claim.
  public static Optional<StreamState> peek(Warehouse warehouse, String stream) {
    return warehouse
        .position(PREFIX + stream)
        .map(position -> position.path("value").asText())
        .filter(text -> !text.isEmpty())
        .map(text -> Json.read(text, StreamState.class));
  }

  public Warehouse warehouse() {
    return warehouse;
  }

  public String stream() {
    return stream;
  }

  public StreamState state() {
    return state;
  }

  public OldValues oldValues() {
    return new OldValues(warehouse, letters);
  }

  public void log(String message) {
    log.accept(message);
  }

  /// For a source whose changes come in any order, however late.
  public void holdTombstones() {
    holdsTombstones = true;
  }

  /// Runs `attempt` until it gives true, again after each failure that may pass. Any other failure
  /// is left in the stream's state, and thrown.
  public void keepTrying(BooleanSupplier attempt) {
    Retries retries = new Retries(patience, log);
    while (true) {
      long serial = state.serial();
      try {
        reload();
        if (attempt.getAsBoolean()) {
          return;
        }
      } catch (FreshetException failure) {
        if (state.serial() > serial + 1) {
          retries.succeeded();
        }
        try {
          retries.pauseAfter(failure);
        } catch (FreshetException lasting) {
          reportFailure(lasting);
          throw lasting;
        }
      }
    }
  }

  /// Commits changes together with the position, and gives how many became dead letters.
  public int commit(List<Change> changes, Progress progress, Report report) {
    return commit(new Commit(this, changes, List.of()), progress, report);
  }

  public void report(Report report) {
    commit(List.of(), state.progress(), report);
  }

  /// Commits to a table that only this replicator knows, and gives how many rows it would not take.
  public int commitAside(List<Change> changes, Report report) {
    List<Change> good = new ArrayList<>(changes);
    while (true) {
      good.removeIf(change -> change.problem() != null);
      Request request = new Request();
      for (int i = 0; i < good.size(); i++) {
        request.add(good.get(i).table().name(), good.get(i).row(), i);
      }
      JsonNode errors = send(request, state.progress(), report, state.deadLetters());
      if (errors.isEmpty()) {
        return changes.size() - good.size();
      }
      errors.forEach(
          error -> good.set(request.tagOf(error), good.get(request.tagOf(error)).refused("")));
    }
  }

  /// Tries each dead letter again, in order. One that fails again gets a new letter.
  public void replay() {
    long waiting = letters.count();
    long end = (state.serial() + 1) << LETTER_BITS;
    long after = -1;
    for (List<DeadLetters.Letter> page = waiting == 0 ? List.of() : letters.page(after, end);
        !page.isEmpty();
        page = letters.page(after, end)) {
      Map<String, Optional<TargetTable>> tables = new HashMap<>();
      List<Change> changes = new ArrayList<>();
      List<Long> replayed = new ArrayList<>();
      for (DeadLetters.Letter letter : page) {
        after = letter.id();
        Optional<TargetTable> table = tables.computeIfAbsent(letter.table(), warehouse::table);
        if (table.isPresent()) {
          changes.add(Change.of(table.get(), eventOf(letter), letter.key()));
          replayed.add(letter.id());
        }
      }
      commit(new Commit(this, changes, replayed), state.progress(), state.report());
    }
    countLetters();
    log("Replayed %d dead letters; %d are left".formatted(waiting, state.deadLetters()));
  }

  /// Takes the count from the table, in which a user may have deleted some.
  public void countLetters() {
    long count = letters.count();
    if (count != state.deadLetters()) {
      send(new Request(), state.progress(), state.report(), count);
    }
  }

  public void discardLetters(String table) {
    if (state.deadLetters() > 0) {
      letters.discard(table);
      countLetters();
    }
  }

  /// The texts that [#keep] has stored.
  public List<String> notes() {
    return notePositions()
        .map(it -> it.path("value").asText())
        .filter(it -> !it.isEmpty())
        .toList();
  }

  /// Stores a text about a table, in a position of its own.
  public void keep(String table, String note) {
    report(state.report()); // One who has been fenced off stops here.
    String name = positionName() + ":" + UUID.nameUUIDFromBytes(table.getBytes(UTF_8));
    JsonNode claim = warehouse.claim(name);
    String from = claim.path("value").asText();
    warehouse.send(new Request().body(move(name, claim.path("epoch").asText(), from, note)));
  }

  /// Forgets the stream. Its tables stay.
  public void remove() {
    Scratch.dropAll(this);
    letters.discard(null);
    notePositions().forEach(note -> warehouse.removePosition(note.path("name").asText()));
    warehouse.removePosition(positionName());
  }

  DeadLetters letters() {
    return letters;
  }

  String epoch() {
    return epoch;
  }

  private static ObjectNode eventOf(DeadLetters.Letter letter) {
    try {
      return Json.read(letter.event(), ObjectNode.class);
    } catch (UncheckedIOException _) {
      throw FreshetException.invalid(
          "The event of dead letter " + letter.id() + " is not a JSON object. Mend or delete it");
    }
  }

  private int commit(Commit commit, Progress progress, Report report) {
    while (true) {
      List<Change> refused = commit.refused();
      if (!refused.isEmpty()) {
        letters.createTable();
      }
      long waiting = Math.max(0, state.deadLetters() - commit.settledLetters()) + refused.size();
      Request request = commit.request((state.serial() + 1) << LETTER_BITS);
      JsonNode errors = send(request, progress, report, waiting);
      if (errors.isEmpty()) {
        if (!refused.isEmpty()) {
          Change first = refused.getFirst();
          log(
              "%d changes went to %s. The first, of %s: %s"
                  .formatted(
                      refused.size(),
                      DeadLetters.TABLE,
                      Scratch.tableFor(first.table().name()),
                      first.problem()));
        }
        return refused.size();
      }
      commit.amend(request, errors);
    }
  }

  private JsonNode send(Request request, Progress progress, Report report, long deadLetters) {
    StreamState next = next(progress, report, deadLetters);
    String to = Json.text(next);
    byte[] body = request.body(moveTo(to, deadLetters));
    Retries retries = new Retries(patience, log);
    while (true) {
      try {
        JsonNode errors = warehouse.send(body);
        if (errors.isEmpty()) {
          value = to;
          state = next;
        }
        return errors;
      } catch (FreshetException failure) {
        retries.pauseAfter(failure.reason() == Reason.RESOURCE_IN_USE ? fencedOff() : failure);
      }
    }
  }

  private void reportFailure(FreshetException failure) {
    if (failure.reason() == Reason.STOPPED) {
      return;
    }
    Report report = Report.of(Phase.FAILED, failure.getMessage());
    String to = Json.text(next(state.progress(), report, state.deadLetters()));
    try {
      warehouse.send(new Request().body(moveTo(to, state.deadLetters())));
    } catch (FreshetException unreported) {
      failure.addSuppressed(unreported);
    }
  }

  private StreamState next(Progress progress, Report report, long deadLetters) {
    long now = System.currentTimeMillis();
    return new StreamState(
        state.id(), source, state.serial() + 1, now, deadLetters, progress, report);
  }

  private ObjectNode moveTo(String to, long deadLetters) {
    return move(positionName(), epoch, value, to)
        .put("holdTombstones", holdsTombstones || deadLetters > 0);
  }

  private static ObjectNode move(String name, String epoch, String from, String to) {
    return Json.object().put("name", name).put("epoch", epoch).put("from", from).put("to", to);
  }

  /// A commit whose answer was lost may have moved the position.
  private void reload() {
    JsonNode position = warehouse.position(positionName()).orElseThrow(this::fencedOff);
    if (!position.path("epoch").asText().equals(epoch)) {
      throw fencedOff();
    }
    value = position.path("value").asText();
    state = value.isEmpty() ? state : Json.read(value, StreamState.class);
  }

  private FreshetException fencedOff() {
    return new FreshetException(
        Reason.RESOURCE_IN_USE,
        "Another replicator has taken over or removed the stream "
            + stream
            + ", so this one stops");
  }

  private Stream<JsonNode> notePositions() {
    return warehouse
        .positions()
        .valueStream()
        .filter(position -> position.path("name").asText().startsWith(positionName() + ":"));
  }

  private String positionName() {
    return PREFIX + stream;
  }
}
