package dev.freshet.server.writestream;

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
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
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
  public StoredStream create(Entity.Table table, Kind kind) {
    String id = UUID.randomUUID().toString();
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
    dataset
        .positions()
        .forEach(
            (sender, position) -> {
              // A sender may have claimed such a name for itself.
              if (sender.startsWith(StoredStream.PREFIX)
                  && position.position().startsWith("{\"tableId\"")) {
                StoredStream stream = StoredStream.of(sender, position);
                if (stream.state().hasExpired(now())
                    || !tables.contains(stream.state().tableId())) {
                  transaction.removePosition(sender);
                } else {
                  kept.add(stream);
                }
              }
            });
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
    List<DataFile> after = staging.append(before, rows);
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
  ///
  /// @return the time of the commit, or nothing where other methods return false
  public Optional<Instant> publish(Entity.Table table, Map<StoredStream, Long> ends) {
    var staging = new Staging(segments, table);
    List<DataFile> files = staging.rewrite(ends);
    Optional<Instant> committed =
        catalog.update(
            table.name().dataset(),
            transaction -> {
              if (!transaction.table(table.id()).layout().equals(table.layout())
                  || !ends.keySet().stream().allMatch(stream -> stream.isCurrent(transaction))) {
                return Optional.empty();
              }
              long time = transaction.timeMillis();
              transaction.append(table.id(), files);
              ends.forEach(
                  (stream, end) ->
                      stream.become(stream.state().visibleUpTo(end, time), transaction));
              return Optional.of(Instant.ofEpochMilli(time));
            });
    if (committed.isEmpty()) {
      staging.discard(files, List.of());
    } else {
      ends.forEach(
          (stream, end) ->
              staging.discard(
                  stream.state().staged(), stream.state().visibleUpTo(end, now()).staged()));
    }
    return committed;
  }

  private long now() {
    return catalog.clock().millis();
  }
}
