package dev.freshet.server.history;

import java.time.InstantSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;

/// The newest version of each record that this gateway has seen, within bounds. Thread-safe.
final class JobIndex {
  private static final Comparator<Entry> BY_CHANGE =
      Comparator.comparingLong(Entry::changedMillis)
          .thenComparing(entry -> entry.key().id())
          .thenComparing(entry -> entry.key().project());

  private final HistoryBounds bounds;
  private final InstantSource clock;
  private final Map<JobKey, Entry> entries = new HashMap<>();
  private final NavigableSet<Entry> oldestFirst = new TreeSet<>(BY_CHANGE);
  private final Map<JobKey, Entry> unwritten = new HashMap<>();
  private long bytes;
  private long floorMillis;

  JobIndex(HistoryBounds bounds, InstantSource clock) {
    this.bounds = bounds;
    this.clock = clock;
  }

  /// Takes a version that this gateway made, and that the store still lacks.
  synchronized void change(Entry entry) {
    unwritten.put(entry.key(), entry);
    absorb(entry);
  }

  synchronized void absorb(Entry entry) {
    Entry old = entries.get(entry.key());
    Entry newest = old == null ? entry : old.orNewer(entry);
    if (old != null) {
      oldestFirst.remove(old);
      bytes -= old.json().length;
    }
    entries.put(newest.key(), newest);
    oldestFirst.add(newest);
    bytes += newest.json().length;
    trim();
  }

  synchronized Optional<Entry> find(JobKey key) {
    trim();
    return Optional.ofNullable(entries.get(key));
  }

  synchronized List<Entry> of(String project) {
    trim();
    return entries.values().stream().filter(e -> e.key().project().equals(project)).toList();
  }

  synchronized List<Entry> unwritten() {
    return List.copyOf(unwritten.values());
  }

  synchronized void markWritten(List<Entry> written) {
    written.forEach(entry -> unwritten.remove(entry.key(), entry));
  }

  /// The time for a change that is made now. If a clock that stepped back made it the oldest, it
  /// would be the first to go.
  synchronized long nextMillis() {
    long now = clock.millis();
    long newest = oldestFirst.isEmpty() ? now : oldestFirst.getLast().changedMillis();
    return now >= newest ? now : newest + 1;
  }

  /// What last changed before this is forgotten.
  synchronized long floorMillis() {
    trim();
    return floorMillis;
  }

  private void trim() {
    floorMillis = Math.max(floorMillis, clock.millis() - bounds.age().toMillis());
    while (!oldestFirst.isEmpty()
        && (entries.size() > bounds.jobs()
            || bytes > bounds.bytes()
            || oldestFirst.getFirst().changedMillis() < floorMillis)) {
      Entry oldest = oldestFirst.removeFirst();
      entries.remove(oldest.key());
      unwritten.remove(oldest.key());
      bytes -= oldest.json().length;
      floorMillis = Math.max(floorMillis, oldest.changedMillis());
    }
  }
}
