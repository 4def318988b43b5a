package dev.freshet.replicate.files;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.replicate.Choices;
import dev.freshet.replicate.Retries;
import dev.freshet.replicate.sink.Change;
import dev.freshet.replicate.sink.Json;
import dev.freshet.replicate.sink.Rate;
import dev.freshet.replicate.sink.Sender;
import dev.freshet.replicate.sink.Sql;
import dev.freshet.replicate.sink.StreamState.Phase;
import dev.freshet.replicate.sink.StreamState.Report;
import dev.freshet.replicate.sink.TargetTable;
import dev.freshet.replicate.sink.Warehouse;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.location.Address;
import dev.freshet.storage.location.Locations;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;

/// Applies the event files under a folder, as they appear. Every change is numbered and keyed, so
/// order and repetition do not matter; a table of the files that have been read only saves work.
public final class FileStream {
  private static final String READ_FILES = "_replicated_files";
  private static final int BATCH_BYTES = 8 << 20;
  private static final Duration POLL = Duration.ofSeconds(2);

  /// How much of a file has been applied.
  ///
  /// @param size in bytes when it was read to its end, or -1. In a bucket, where none grows, 0.
  private record Read(long size, long events) {}

  private final Locations locations;
  private final Address folder;
  private final Sender sender;
  private final Choices choices;
  private final Rate rate = new Rate();
  private final Map<String, Read> files = new HashMap<>();
  private final Map<String, String> faults = new TreeMap<>();
  private final List<Change> pending = new ArrayList<>();
  private final Map<String, Long> targets = new HashMap<>();
  private int pendingBytes;
  private long oldestMillis = Long.MAX_VALUE;
  private boolean started;

  public FileStream(Locations locations, Address folder, Sender sender, Choices choices) {
    this.locations = locations;
    this.folder = folder;
    this.sender = sender;
    this.choices = choices;
  }

  public void run() {
    sender.holdTombstones();
    sender.keepTrying(this::follow);
    if (!faults.isEmpty()) {
      throw FreshetException.invalid(String.join("\n", faults.values()));
    }
  }

  /// Forgets which files have been read.
  public static void forget(Sender sender) {
    if (sender.warehouse().table(READ_FILES).isPresent()) {
      sender.warehouse().query("DELETE" + ofStream(sender));
    }
  }

  private static String ofStream(Sender sender) {
    return " FROM " + READ_FILES + " WHERE stream = " + Sql.string(sender.stream());
  }

  private boolean follow() {
    Warehouse warehouse = sender.warehouse();
    start(warehouse);
    TargetTable ledger = warehouse.existingTable(READ_FILES);
    Address pattern = Address.parse(folder.toString().replaceFirst("/*$", "/*"));
    while (true) {
      requireTargets();
      EventTables tables = new EventTables(warehouse, choices, this::commit);
      for (Address file : locations.list(pattern)) {
        if (EventFile.isOne(file.path())) {
          read(file, pattern.match(file.path()).orElseThrow(), tables, ledger);
        }
      }
      commit();
      if (choices.once()) {
        return true;
      }
      Retries.sleep(POLL);
    }
  }

  private void start(Warehouse warehouse) {
    sender.report(Report.of(Phase.STREAMING, ""));
    warehouse.query(
        "CREATE TABLE IF NOT EXISTS "
            + READ_FILES
            + " (stream STRING, path STRING, size INT64, events INT64, PRIMARY KEY (stream, path)"
            + " NOT ENFORCED)");
    sender.notes().stream()
        .map(note -> Json.read(note, JsonNode.class))
        .forEach(note -> targets.put(note.path("table").asText(), note.path("created").asLong()));
    if (!started && choices.resyncAll()) {
      forget(sender);
      for (String table : List.copyOf(targets.keySet())) {
        sender.discardLetters(table);
        remember(table, 0);
      }
      sender.discardLetters("");
    }
    sender.countLetters();
    if (!started && choices.replay()) {
      sender.replay();
    }
    started = true;
    pending.clear();
    pendingBytes = 0;
    files.clear();
    for (JsonNode row : warehouse.query("SELECT path, size, events" + ofStream(sender))) {
      files.put(row.get(0).asText(), new Read(row.get(1).asLong(), row.get(2).asLong()));
    }
  }

  private void requireTargets() {
    Map<String, Long> created = sender.warehouse().creationTimes();
    targets.forEach(
        (table, time) -> {
          if (time != 0 && !time.equals(created.get(table))) {
            throw FreshetException.invalid(
                "The table "
                    + table
                    + " was dropped or replaced. Run again with --resync-all to read every file"
                    + " anew");
          }
        });
  }

  private void read(Address file, String path, EventTables tables, TargetTable ledger) {
    long size = file.isFile() ? Path.of("/" + file.path()).toFile().length() : 0;
    Read before = files.getOrDefault(path, new Read(-1, 0));
    if (before.size() == size) {
      return;
    }
    AtomicLong count = new AtomicLong();
    Optional<String> fault =
        EventFile.read(
            path,
            locations.open(file),
            event -> {
              if (count.incrementAndGet() > before.events()) {
                add(event, path, tables);
              }
              if (pendingBytes >= BATCH_BYTES) {
                note(ledger, path, new Read(-1, Math.max(before.events(), count.get())));
                commit();
              }
            });
    String complaint = fault.map(cause -> "Cannot read all of " + path + ": " + cause).orElse(null);
    if (complaint == null) {
      faults.remove(path);
    } else if (!complaint.equals(faults.put(path, complaint))) {
      sender.log(complaint);
    }
    note(
        ledger,
        path,
        new Read(complaint == null ? size : -1, Math.max(before.events(), count.get())));
  }

  private void add(Event event, String path, EventTables tables) {
    String fault =
        event.json().has(EventFile.UNREADABLE) ? "A line is not a JSON object" : event.fault();
    if (fault == null && !choices.selects(event.names())) {
      return;
    }
    Change change =
        fault == null ? tables.change(event) : EventTables.refusal(event, path + ": " + fault);
    TargetTable table = change.table();
    if (table.created() != 0 && targets.getOrDefault(table.name(), 0L) == 0) {
      remember(table.name(), table.created());
    }
    oldestMillis =
        fault == null ? Math.min(oldestMillis, event.origin().sourceMillis()) : oldestMillis;
    pending.add(change);
    pendingBytes += change.row().length;
  }

  private void remember(String table, long created) {
    sender.keep(table, Json.object().put("table", table).put("created", created).toString());
    targets.put(table, created);
  }

  private void note(TargetTable ledger, String path, Read read) {
    if (!read.equals(files.put(path, read))) {
      ObjectNode row = Json.object().put("stream", sender.stream()).put("path", path);
      Change change =
          Change.upsert(ledger, row.put("size", read.size()).put("events", read.events()));
      pending.add(change);
      pendingBytes += change.row().length;
    }
  }

  private void commit() {
    long lag =
        Math.max(
            0, System.currentTimeMillis() - Math.min(oldestMillis, System.currentTimeMillis()));
    String position = files.size() + " files";
    Report report =
        new Report(
            Phase.STREAMING,
            String.join("\n", faults.values()),
            position,
            lag,
            rate.after(pending.size()),
            null);
    sender.commit(pending, sender.state().progress(), report);
    pending.clear();
    pendingBytes = 0;
    oldestMillis = Long.MAX_VALUE;
  }
}
