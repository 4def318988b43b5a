package dev.freshet.replicate.database;

import static java.util.Objects.requireNonNull;

import dev.freshet.replicate.Retries;
import dev.freshet.replicate.sink.Change;
import dev.freshet.replicate.sink.Origin;
import dev.freshet.replicate.sink.Rate;
import dev.freshet.replicate.sink.Sender;
import dev.freshet.replicate.sink.StreamState;
import dev.freshet.replicate.sink.StreamState.Phase;
import dev.freshet.replicate.sink.StreamState.Progress;
import dev.freshet.replicate.sink.StreamState.Report;
import dev.freshet.replicate.source.ChangeLog;
import dev.freshet.replicate.source.Database;
import dev.freshet.replicate.source.LogEvent;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Applies a log to the dataset. A commit holds whole transactions: those that arrived during the
/// one before. The source hears of a position only once it is committed.
final class Follower {
  private static final int GROUP_BYTES = 4 << 20;
  private static final long MIN_COMMIT_GAP_MILLIS = 100;
  private static final long MAX_COMMIT_GAP_MILLIS = 500;
  private static final long HEARTBEAT_MILLIS = 5000;
  private static final long INSPECTION_MILLIS = 2000;
  private static final Duration IDLE = Duration.ofMillis(5);

  /// Looks at the source's tables and at their copies.
  interface Inspector {
    /// Whether they are as they were, so that the log can be applied further.
    boolean unchanged() throws SQLException;

    /// The same, on first meeting rows of this shape.
    boolean accepts(Replica replica, LogEvent.Shape shape) throws SQLException;
  }

  private final Database database;
  private final Sender sender;
  private final ChangeLog log;
  private final Inspector inspector;
  private final Map<String, Replica> replicas = new HashMap<>();
  private final long consistentAt;
  private final String detail;
  private final Rate rate = new Rate();

  /// Whole transactions first, which are `wholeChanges` long, then the open one's changes.
  private final List<Change> pending = new ArrayList<>();

  /// How many events each table has had in the open transaction.
  private final Map<String, Long> events = new HashMap<>();

  private int wholeChanges;
  private int wholeBytes;
  private int openBytes;
  private long oldestMillis;
  private LogEvent.@Nullable Begin open;
  private long position;
  private StreamState.@Nullable Split split;
  private long sequence;
  private long retainedBytes;
  private long committedMillis;

  Follower(
      Database database,
      Sender sender,
      ChangeLog log,
      List<Ledger.Entry> tables,
      String detail,
      Inspector inspector) {
    this.database = database;
    this.sender = sender;
    this.log = log;
    this.detail = detail;
    this.inspector = inspector;
    tables.forEach(
        it -> replicas.put(it.table().source().qualifiedName(), new Replica(database, sender, it)));
    consistentAt = tables.stream().mapToLong(Ledger.Entry::copiedAt).max().orElse(0);
    Progress progress = sender.state().progress();
    position = progress.position();
    split = progress.split();
    sequence = progress.sequence();
  }

  /// Applies exactly the transactions before `end`. Gives false if the tables changed first.
  boolean followTo(long end) throws SQLException {
    long inspectedMillis = 0;
    while (position < end) {
      long now = System.currentTimeMillis();
      if (now - inspectedMillis >= INSPECTION_MILLIS) {
        if (!inspector.unchanged()) {
          return false;
        }
        retainedBytes = database.retainedBytes(position);
        inspectedMillis = System.currentTimeMillis();
      }
      LogEvent event = log.poll();
      if (event instanceof LogEvent.Begin begin && begin.position() >= end) {
        position = end;
        break;
      }
      if (event != null && !take(event)) {
        return false;
      }
      if (isCommitDue(now - committedMillis, event == null)) {
        commitWhole();
      } else if (event == null) {
        Retries.sleep(IDLE);
      }
    }
    commitWhole();
    return true;
  }

  private boolean isCommitDue(long waitedMillis, boolean idle) {
    if (wholeChanges == 0) {
      return waitedMillis >= HEARTBEAT_MILLIS || phase() != sender.state().report().phase();
    }
    return wholeBytes >= GROUP_BYTES
        || waitedMillis >= (idle ? MIN_COMMIT_GAP_MILLIS : MAX_COMMIT_GAP_MILLIS);
  }

  private boolean take(LogEvent event) throws SQLException {
    switch (event) {
      case LogEvent.Begin begin -> open = begin;
      case LogEvent.Boundary boundary -> end(boundary.position());
      case LogEvent.Definition _ -> {
        return inspector.unchanged();
      }
      case LogEvent.Truncate truncate -> {
        Replica replica = replicaFor(truncate.table());
        if (replica != null) {
          add(truncate.table(), List.of(replica.truncation(origin("TRUNCATE"))));
        }
      }
      case LogEvent.Row row -> {
        Replica replica = replicaFor(row.shape().table());
        if (replica != null) {
          if (replica.adapt(row.shape()) && !inspector.accepts(replica, row.shape())) {
            return false;
          }
          add(row.shape().table(), replica.changes(row, this::origin, pending));
        }
      }
    }
    return true;
  }

  /// The table's copy, unless it has this event already.
  private @Nullable Replica replicaFor(String table) {
    Replica replica = replicas.get(table);
    LogEvent.Begin transaction = requireNonNull(open);
    long count = events.merge(table, 1L, Long::sum);
    return replica == null
            || count <= appliedBefore().getOrDefault(table, 0L)
            || replica.has(transaction)
        ? null
        : replica;
  }

  private Map<String, Long> appliedBefore() {
    return split != null && split.transaction() == requireNonNull(open).position()
        ? split.events()
        : Map.of();
  }

  private Origin origin(String type) {
    return new Origin(null, requireNonNull(open).timeMillis(), type, Long.toHexString(++sequence));
  }

  private void add(String table, List<Change> changes) throws SQLException {
    int bytes = 0;
    for (Change change : changes) {
      bytes += change.row().length + 1;
    }
    if (wholeChanges > 0 && wholeBytes + openBytes + bytes > Change.MAX_BYTES) {
      commitWhole();
    }
    if (openBytes > 0 && openBytes + bytes > Change.MAX_BYTES) {
      Map<String, Long> applied = new HashMap<>(events);
      applied.merge(table, -1L, Long::sum);
      appliedBefore().forEach((name, count) -> applied.merge(name, count, Math::max));
      split = new StreamState.Split(requireNonNull(open).position(), applied);
      oldestMillis = requireNonNull(open).timeMillis();
      commit(pending.size());
      openBytes = 0;
    }
    pending.addAll(changes);
    openBytes += bytes;
  }

  private void end(long next) {
    LogEvent.Begin ended = open;
    if (ended != null) {
      oldestMillis = wholeChanges == 0 ? ended.timeMillis() : oldestMillis;
      events.clear();
    }
    open = null;
    position = Math.max(position, next);
    split = split != null && split.transaction() < position ? null : split;
    wholeChanges = pending.size();
    wholeBytes += openBytes;
    openBytes = 0;
  }

  private void commitWhole() throws SQLException {
    commit(wholeChanges);
  }

  private void commit(int count) throws SQLException {
    long now = System.currentTimeMillis();
    List<Change> changes = pending.subList(0, count);
    long since = count > 0 ? oldestMillis : open == null ? now : open.timeMillis();
    Phase phase = phase();
    if (committedMillis == 0 || phase != sender.state().report().phase()) {
      sender.log(
          (phase == Phase.STREAMING ? "Streaming from " : "Catching up from ")
              + database.describe(position));
    }
    sender.commit(
        changes,
        new Progress(position, split, sequence, sender.state().progress().server()),
        new Report(
            phase,
            phase == Phase.STREAMING ? detail : "Catching up with the last snapshot",
            database.describe(position),
            Math.max(0, now - since),
            rate.after(count),
            retainedBytes));
    changes.clear();
    wholeChanges = 0;
    wholeBytes = 0;
    committedMillis = now;
    log.acknowledge(position);
  }

  /// Tables that were copied at different times agree only once the log has passed them all.
  private Phase phase() {
    return position >= consistentAt ? Phase.STREAMING : Phase.BACKFILLING;
  }
}
