package dev.freshet.server.writestream;

import dev.freshet.server.access.User;
import dev.freshet.server.change.ChangeService;
import dev.freshet.server.writestream.StreamState.Kind;
import dev.freshet.server.writestream.StreamState.Phase;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.catalog.SenderPosition;
import dev.freshet.storage.catalog.Transaction;
import dev.freshet.storage.change.BadRow;
import dev.freshet.storage.change.ChangeRequest;
import dev.freshet.storage.change.Outcome;
import dev.freshet.storage.change.TableWrite;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Entity;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Changes write streams, each time by one commit to their dataset's log, so any gateway may.
///
/// Every method blocks. One that returns false has done nothing, because the stream or the table's
/// layout is no longer as its caller saw it.
public final class WriteStreams {
  /// Half of a dataset's positions, which leaves the rest to other senders.
  private static final int MAX_STREAMS = 5_000;

  private final Catalog catalog;
  private final Segments segments;
  private final ChangeService changes;

  public WriteStreams(Catalog catalog, Segments segments, ChangeService changes) {
    this.catalog = catalog;
    this.segments = segments;
    this.changes = changes;
  }

  public Optional<StoredStream> find(Dataset dataset, Entity.Table table, String id) {
    return StoredStream.find(dataset, table, id, now());
  }

  /// Opens a stream, and forgets those of the dataset that are of no more use.
  public StoredStream create(User owner, Entity.Table table, Kind kind) {
    String id = UUID.randomUUID() + "-" + owner.tag();
    return catalog.update(
        table.name().dataset(),
        transaction -> {
          var state = StreamState.open(transaction.table(table.id()).id(), kind, now());
          makeRoom(transaction);
          var position = new SenderPosition(transaction.base().version() + 1, state.text(), false);
          var stream = new StoredStream(id, position, state);
          transaction.setPosition(stream.sender(), position);
          return stream;
        });
  }

  private void makeRoom(Transaction transaction) {
    Dataset dataset = transaction.base();
    Set<String> tables =
        dataset.tables().stream().map(Entity.Table::id).collect(Collectors.toSet());
    List<StoredStream> kept = new ArrayList<>();
    for (StoredStream stream : StoredStream.all(dataset).toList()) {
      if (stream.state().hasExpired(now()) || !tables.contains(stream.state().tableId())) {
        transaction.removePosition(stream.sender());
      } else {
        kept.add(stream);
      }
    }
    if (kept.size() >= MAX_STREAMS) {
      StoredStream oldest =
          kept.stream()
              .filter(stream -> stream.state().hasEnded())
              .min(Comparator.comparingLong(stream -> stream.state().changedMillis()))
              .orElseThrow(
                  () ->
                      FreshetException.resourcesExceeded(
                          "a dataset has at most " + MAX_STREAMS + " open write streams"));
      transaction.removePosition(oldest.sender());
    }
  }

  /// Appends rows that have passed their checks. No stream means the table's default one.
  public boolean append(
      Entity.Table table, @Nullable StoredStream stream, List<TableWrite.Rows> rows)
      throws InterruptedException {
    long count = rows.stream().mapToLong(some -> some.values().size()).sum();
    if (stream != null && stream.state().kind() != Kind.COMMITTED) {
      return stage(table, stream, rows, count);
    }
    ChangeRequest.Advance advance =
        stream == null ? null : stream.advanceTo(stream.state().plusVisible(count, now()));
    return switch (changes.apply(
        new ChangeRequest(table.name().dataset(), List.copyOf(rows), advance))) {
      case Outcome.Committed _ -> true;
      case Outcome.LayoutChanged _, Outcome.OutOfStep _ -> false;
      case Outcome.Refused(List<BadRow> bad) ->
          throw FreshetException.invalid(bad.getFirst().message());
      case Outcome.Failed failed -> throw failed.exception();
    };
  }

  private boolean stage(
      Entity.Table table, StoredStream stream, List<TableWrite.Rows> rows, long count) {
    var staging = new Staging(segments, table);
    List<DataFile> before = stream.state().staged();
    List<DataFile> after =
        unlessOvertaken(table, Set.of(stream), () -> staging.append(before, rows));
    if (after == null) {
      return false;
    }
    boolean done =
        replace(table, stream, stream.state().plusStaged(count, after, table.layout(), now()));
    staging.discard(done ? before : after, done ? after : before);
    return done;
  }

  /// Closes a stream to further appends.
  public boolean finish(Entity.Table table, StoredStream stream) {
    return replace(table, stream, stream.state().in(Phase.FINALIZED, now()));
  }

  private boolean replace(Entity.Table table, StoredStream stream, StreamState next) {
    return catalog.update(
        table.name().dataset(),
        transaction -> {
          boolean isCurrent = stream.isCurrent(transaction);
          if (isCurrent) {
            stream.become(next, transaction);
          }
          return isCurrent;
        });
  }

  /// Adds each stream's staged rows, up to the offset given for it, to the table in one commit.
  /// Appends may go on meanwhile.
  ///
  /// @return the time of the commit, or nothing where other methods return false
  public Optional<Instant> publish(Entity.Table table, Map<StoredStream, Long> ends) {
    var staging = new Staging(segments, table);
    List<DataFile> files = unlessOvertaken(table, ends.keySet(), () -> staging.rewrite(ends));
    if (files == null) {
      return Optional.empty();
    }
    Published published =
        catalog.update(
            table.name().dataset(), transaction -> publish(transaction, table, ends, files));
    staging.discard(published == null ? files : published.spent(), List.of());
    return Optional.ofNullable(published).map(Published::time);
  }

  /// A commit, and the staged files that it has made needless.
  private record Published(Instant time, List<DataFile> spent) {}

  private static @Nullable Published publish(
      Transaction transaction,
      Entity.Table table,
      Map<StoredStream, Long> ends,
      List<DataFile> files) {
    Map<StoredStream, Long> current = new HashMap<>();
    ends.forEach(
        (seen, end) ->
            transaction
                .position(seen.sender())
                .map(position -> StoredStream.of(seen.sender(), position))
                .filter(
                    it ->
                        it.state().visible() == seen.state().visible()
                            && it.state().phase() != Phase.COMMITTED)
                .ifPresent(it -> current.put(it, end)));
    if (current.size() < ends.size()
        || !transaction.table(table.id()).layout().equals(table.layout())) {
      return null;
    }
    transaction.append(table.id(), files);
    List<DataFile> spent = new ArrayList<>();
    current.forEach(
        (stream, end) -> {
          StreamState next = stream.state().visibleUpTo(end, transaction.timeMillis());
          stream.become(next, transaction);
          stream.state().staged().stream()
              .filter(file -> !next.staged().contains(file))
              .forEach(spent::add);
        });
    return new Published(Instant.ofEpochMilli(transaction.timeMillis()), spent);
  }

  /// Runs work that reads staged files. Null if it failed after another call had changed one of the
  /// streams, which may have deleted them.
  private @Nullable List<DataFile> unlessOvertaken(
      Entity.Table table, Set<StoredStream> streams, Supplier<List<DataFile>> work) {
    try {
      return work.get();
    } catch (UncheckedIOException | FreshetException failure) {
      Map<String, SenderPosition> positions = changes.dataset(table.name().dataset()).positions();
      if (streams.stream().allMatch(it -> it.position().equals(positions.get(it.sender())))) {
        throw failure;
      }
      return null;
    }
  }

  private long now() {
    return catalog.clock().millis();
  }
}
