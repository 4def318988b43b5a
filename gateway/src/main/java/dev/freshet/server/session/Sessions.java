package dev.freshet.server.session;

import dev.freshet.server.access.User;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/// A gateway's sessions, which are in its memory. To stay within its bounds it ends those that have
/// been idle the longest. Thread-safe, and its methods block.
public final class Sessions {
  static final Duration MAX_AGE = Duration.ofDays(7);
  static final Duration MAX_IDLE = Duration.ofDays(1);
  static final int MAX_SESSIONS = 1_000;
  private static final long MAX_BYTES = 64 << 20;

  /// The session that a job names, or starts.
  public record Choice(String id, boolean isNew) {}

  /// A session in use by one job.
  public record Lease(Session session, Runnable release) implements AutoCloseable {
    @Override
    public void close() {
      release.run();
    }
  }

  private record Entry(Session session, Instant created, Instant used, long bytes, boolean busy) {
    boolean hasExpired(Instant now) {
      return !busy && (now.isAfter(created.plus(MAX_AGE)) || now.isAfter(used.plus(MAX_IDLE)));
    }
  }

  private final Catalog catalog;

  /// By id, the least recently used first.
  private final SequencedMap<String, Entry> open = new LinkedHashMap<>();

  public Sessions(Catalog catalog) {
    this.catalog = catalog;
  }

  /// With no choice, the state is the job's own and ends with the lease.
  public Lease lease(User user, String project, @Nullable Choice choice, boolean dryRun) {
    if (choice == null || (choice.isNew() && dryRun)) {
      var own = new Session(catalog, null, new TemporaryTables(catalog, user, project));
      return new Lease(own, own.tables()::drop);
    }
    evict().forEach(ended -> ended.tables().drop());
    Session session = take(user, project, choice);
    return new Lease(
        dryRun ? session.copy() : session,
        () -> {
          if (!giveBack(choice.id(), session)) {
            session.tables().drop();
          }
        });
  }

  /// Ends a session. If a job is using it, that job runs to its end first.
  public void abort(User user, String id) {
    Entry entry = remove(user, id);
    if (!entry.busy()) {
      entry.session().tables().drop();
    }
  }

  private synchronized Entry remove(User user, String id) {
    Entry entry = open.get(id);
    if (entry == null) {
      throw FreshetException.invalid("Session " + id + " has ended, or belongs to another gateway");
    }
    user.requireOwner(entry.session().tables().owner(), "Session " + id);
    open.remove(id);
    return entry;
  }

  private synchronized Session take(User user, String project, Choice choice) {
    Instant now = catalog.clock().instant();
    String id = choice.id();
    Entry present = open.get(id);
    if (present != null && !present.session().tables().owner().equals(user.name())) {
      throw user.denied("Session " + id, "did not start it");
    }
    if (present != null && present.busy()) {
      throw new FreshetException(
          Reason.RESOURCE_IN_USE, "Session " + id + " is running another query");
    }
    Entry entry =
        choice.isNew() && present == null
            ? new Entry(
                new Session(catalog, id, new TemporaryTables(catalog, user, project)),
                now,
                now,
                0,
                false)
            : remove(user, id);
    open.putLast(id, new Entry(entry.session(), entry.created(), now, entry.bytes(), true));
    return entry.session();
  }

  /// Returns false if it was aborted meanwhile.
  private synchronized boolean giveBack(String id, Session session) {
    Entry entry = open.get(id);
    if (entry != null) {
      open.putLast(
          id,
          new Entry(session, entry.created(), catalog.clock().instant(), session.bytes(), false));
    }
    return entry != null;
  }

  private synchronized List<Session> evict() {
    Instant now = catalog.clock().instant();
    long bytes = open.values().stream().mapToLong(Entry::bytes).sum();
    List<Session> ended = new ArrayList<>();
    for (Iterator<Entry> entries = open.values().iterator(); entries.hasNext(); ) {
      Entry entry = entries.next();
      if (entry.hasExpired(now)
          || (!entry.busy() && (open.size() > MAX_SESSIONS || bytes > MAX_BYTES))) {
        entries.remove();
        bytes -= entry.bytes();
        ended.add(entry.session());
      }
    }
    return ended;
  }
}
