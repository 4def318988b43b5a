package dev.freshet.replicate.database;

import dev.freshet.replicate.sink.Json;
import dev.freshet.replicate.sink.Sender;
import dev.freshet.storage.error.FreshetException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// What a stream knows of each table that it has begun to copy.
final class Ledger {
  /// It is stored as JSON, so its components keep their names.
  ///
  /// @param created the target's creation time; 0 while the copy is unfinished or out of date
  /// @param copiedAt the position of its snapshot. Earlier transactions are not applied to it.
  record Entry(Selected table, long created, long copiedAt) {
    boolean copied() {
      return created != 0;
    }
  }

  private final Sender sender;
  private final Map<String, Entry> entries = new TreeMap<>();

  Ledger(Sender sender) {
    this.sender = sender;
    for (String note : sender.notes()) {
      Entry entry = Json.read(note, Entry.class);
      entries.put(entry.table().target(), entry);
    }
  }

  @Nullable Entry find(String target) {
    return entries.get(target);
  }

  List<Entry> entries() {
    return List.copyOf(entries.values());
  }

  void put(Entry entry) {
    if (!entry.equals(entries.get(entry.table().target()))) {
      sender.keep(entry.table().target(), Json.text(entry));
      entries.put(entry.table().target(), entry);
    }
  }

  /// Notes that a table must be copied, so that a restart does not forget.
  void outdate(Selected table) {
    Entry entry = find(table.target());
    put(new Entry(entry == null ? table : entry.table(), 0, 0));
  }

  /// Stops the stream if a table that it has filled is no longer there.
  void requireTargets(List<Selected> tables) {
    Map<String, Long> created = sender.warehouse().creationTimes();
    for (Selected table : tables) {
      String name = table.target();
      Entry entry = find(name);
      if (entry != null && entry.copied() && created.getOrDefault(name, 0L) != entry.created()) {
        throw FreshetException.invalid(
            "The table %s was %s. Run again with --resync %s to copy it anew"
                .formatted(name, created.containsKey(name) ? "replaced" : "dropped", name));
      }
    }
  }
}
