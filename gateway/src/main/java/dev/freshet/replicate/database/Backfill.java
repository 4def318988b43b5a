package dev.freshet.replicate.database;

import static java.util.Objects.requireNonNull;

import dev.freshet.replicate.sink.Change;
import dev.freshet.replicate.sink.Origin;
import dev.freshet.replicate.sink.Rate;
import dev.freshet.replicate.sink.RowEncoder;
import dev.freshet.replicate.sink.Sender;
import dev.freshet.replicate.sink.StreamState.Phase;
import dev.freshet.replicate.sink.StreamState.Report;
import dev.freshet.replicate.sink.TargetTable;
import dev.freshet.replicate.source.Database;
import dev.freshet.replicate.source.Snapshot;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/// Copies tables from one snapshot. It reads a batch while the one before is being committed.
final class Backfill {
  private static final int BATCH_BYTES = 8 << 20;
  private static final int FIRST_FETCH_ROWS = 16;
  private static final int MAX_FETCH_ROWS = 10_000;

  private final Database database;
  private final Snapshot snapshot;
  private final Sender sender;
  private final long startMillis = System.currentTimeMillis();
  private final Rate rate = new Rate();

  Backfill(Database database, Snapshot snapshot, Sender sender) {
    this.database = database;
    this.snapshot = snapshot;
    this.sender = sender;
  }

  /// Fills an empty table.
  void copy(Selected table, TargetTable target) throws SQLException {
    read(
        table,
        target,
        Phase.BACKFILLING,
        (rows, report) -> sender.commit(rows, sender.state().progress(), report));
  }

  /// Fills a scratch table, and gives how many rows it would not take.
  long copyAside(Selected table, TargetTable target) throws SQLException {
    AtomicLong refused = new AtomicLong();
    Phase phase = sender.state().report().phase();
    read(
        table,
        target,
        phase,
        (rows, report) -> refused.addAndGet(sender.commitAside(rows, report)));
    return refused.get();
  }

  private void read(
      Selected table, TargetTable target, Phase phase, BiConsumer<List<Change>, Report> commit)
      throws SQLException {
    Values values = new Values(database, table, target);
    RowEncoder encoder = new RowEncoder(target, table.columnNames());
    Origin origin = new Origin(null, startMillis, "INSERT", null);
    @Nullable Object[] row = new Object[table.source().columns().size()];
    Statement statement = snapshot.connection().createStatement();
    statement.setFetchSize(FIRST_FETCH_ROWS);
    // On a failure the snapshot's connection is dropped; closing these would read every row first.
    ResultSet result = statement.executeQuery(database.select(table.source()));
    try (Batches batches = new Batches(table, phase, commit)) {
      int widest = 0;
      while (result.next()) {
        for (int i = 0; i < row.length; i++) {
          row[i] = values.of(i, result.getString(i + 1));
        }
        Change change = encoder.insert(row, origin);
        if (change.row().length > widest) {
          widest = change.row().length;
          result.setFetchSize(Math.clamp(BATCH_BYTES / widest, 1, MAX_FETCH_ROWS));
        }
        batches.add(change);
      }
      batches.finish();
    }
    statement.close();
  }

  private final class Batches implements AutoCloseable {
    private static final Duration BETWEEN_LINES = Duration.ofSeconds(5);

    private final ExecutorService thread = Executors.newSingleThreadExecutor();
    private final String name;
    private final Phase phase;
    private final long estimate;
    private final BiConsumer<List<Change>, Report> commit;
    private Future<?> committing = CompletableFuture.completedFuture(true);
    private List<Change> batch = new ArrayList<>();
    private Instant nextLine = Instant.now().plus(BETWEEN_LINES);
    private int bytes;
    private long rows;

    Batches(Selected table, Phase phase, BiConsumer<List<Change>, Report> commit)
        throws SQLException {
      this.phase = phase;
      this.commit = commit;
      name = table.target();
      estimate = database.estimateRows(table.source());
    }

    void add(Change change) throws SQLException {
      if (bytes + change.row().length > BATCH_BYTES) {
        send();
      }
      batch.add(change);
      bytes += change.row().length;
    }

    void finish() throws SQLException {
      send();
      awaitCommit();
      sender.log(String.format(Locale.ROOT, "Read %,d rows of %s", rows, name));
    }

    private void send() throws SQLException {
      awaitCommit();
      List<Change> full = batch;
      batch = new ArrayList<>();
      bytes = 0;
      rows += full.size();
      String detail =
          String.format(
              Locale.ROOT,
              "Reading %s: %,d of about %,d rows",
              name,
              rows,
              Math.max(rows, estimate));
      if (Instant.now().isAfter(nextLine)) {
        nextLine = Instant.now().plus(BETWEEN_LINES);
        sender.log(detail);
      }
      long retained = database.retainedBytes(sender.state().progress().position());
      Report report = new Report(phase, detail, null, null, rate.after(full.size()), retained);
      committing = thread.submit(() -> commit.accept(full, report));
    }

    private void awaitCommit() {
      try {
        committing.get();
      } catch (ExecutionException e) {
        throw FreshetException.from(requireNonNull(e.getCause()));
      } catch (InterruptedException _) {
        thread.shutdownNow();
        throw new FreshetException(Reason.STOPPED, "Stopped");
      }
    }

    @Override
    public void close() {
      thread.close();
    }
  }
}
