package dev.freshet.server.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.blob.Envelope;
import dev.freshet.storage.error.FreshetException;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The records in the store: immutable files that any gateway adds, reads, merges and deletes.
///
///     key   jobs/records/NEWEST-UUID.small | .full     NEWEST is its last change, in milliseconds
///     file  an Envelope "FJOB", version 1, of JSON Lines, each an Entry.Line
///
/// A merge writes before it deletes, and only deletes what it read, so it needs no lock.
final class Journal {
  static final int MAX_SMALL_FILES = 32;

  private static final Logger LOG = LoggerFactory.getLogger(Journal.class);
  private static final Envelope FORMAT = new Envelope("FJOB", 1);
  private static final String FOLDER = "jobs/records/";
  private static final Pattern KEY = Pattern.compile(FOLDER + "(\\d{1,18})-.*\\.(small|full)");

  /// Merging parses every record again, which a busy gateway's files should be spared.
  private static final int FULL_BYTES = 256 << 10;

  private static final int MAX_LISTINGS = 4;

  private final BlobStore store;
  private final JobIndex index;
  private final Set<String> absorbed = ConcurrentHashMap.newKeySet();

  /// Why, by key. Each refresh tries them again, since they may have been mended.
  private final Map<String, String> unreadable = new ConcurrentHashMap<>();

  Journal(BlobStore store, JobIndex index) {
    this.store = store;
    this.index = index;
  }

  void write(Collection<Entry> entries) {
    if (entries.isEmpty()) {
      return;
    }
    var lines = new ByteArrayOutputStream();
    long newest = 0;
    for (Entry entry : entries) {
      lines.writeBytes(entry.json());
      lines.write('\n');
      newest = Math.max(newest, entry.changedMillis());
    }
    String size = lines.size() < FULL_BYTES ? ".small" : ".full";
    String key = FOLDER + newest + "-" + UUID.randomUUID() + size;
    store.createIfAbsent(key, FORMAT.wrap(lines.toByteArray()));
    absorbed.add(key);
  }

  /// Brings the index up to the store, and returns the store's files.
  synchronized List<String> refresh() {
    for (int listing = 1; ; listing++) {
      List<String> keys = store.list(FOLDER).stream().filter(KEY.asMatchPredicate()).toList();
      boolean whole = true;
      for (String key : keys) {
        if (!absorbed.contains(key)) {
          // A file that is gone was merged into one that this listing may lack.
          Optional<List<Entry>> entries = read(key);
          entries.ifPresent(all -> all.forEach(index::absorb));
          whole &= entries.isPresent();
          if (!unreadable.containsKey(key)) {
            absorbed.add(key);
          }
        }
      }
      if (whole || listing == MAX_LISTINGS) {
        Set<String> present = new HashSet<>(keys);
        absorbed.retainAll(present);
        unreadable.keySet().retainAll(present);
        return keys;
      }
    }
  }

  /// Why some records may be missing from the index, if any are.
  Optional<String> fault() {
    return unreadable.values().stream().findAny();
  }

  /// Deletes the files that the bounds have passed, and merges the small ones.
  void tidy() {
    List<String> keys = refresh();
    long floor = index.floorMillis();
    List<String> small = new ArrayList<>();
    for (String key : keys) {
      if (Long.parseLong(key.substring(FOLDER.length(), key.indexOf('-'))) < floor) {
        store.delete(key);
      } else if (key.endsWith(".small")) {
        small.add(key);
      }
    }
    if (small.size() >= MAX_SMALL_FILES) {
      merge(small.subList(0, Math.min(small.size(), 2 * MAX_SMALL_FILES)), floor);
    }
  }

  private void merge(List<String> keys, long floor) {
    Map<JobKey, Entry> newest = new HashMap<>();
    List<String> merged = new ArrayList<>();
    for (String key : keys) {
      List<Entry> entries = read(key).orElse(List.of());
      entries.forEach(entry -> newest.merge(entry.key(), entry, Entry::orNewer));
      if (!entries.isEmpty()) {
        merged.add(key);
      }
    }
    write(newest.values().stream().filter(entry -> entry.changedMillis() >= floor).toList());
    merged.forEach(store::delete);
  }

  /// Nothing if the file is gone. One that is damaged or too new has no entries, and stops no job.
  private Optional<List<Entry>> read(String key) {
    Optional<byte[]> file = store.read(key);
    try {
      Optional<List<Entry>> entries = file.map(bytes -> entries(key, FORMAT.unwrap(key, 0, bytes)));
      unreadable.remove(key);
      return entries;
    } catch (FreshetException fault) {
      if (unreadable.put(key, fault.getMessage()) == null) {
        LOG.warn("Some job records are left out: {}", fault.getMessage());
      }
      return Optional.of(List.of());
    }
  }

  private static List<Entry> entries(String key, byte[] body) {
    return new String(body, UTF_8).lines().map(l -> Entry.read(key, l.getBytes(UTF_8))).toList();
  }
}
