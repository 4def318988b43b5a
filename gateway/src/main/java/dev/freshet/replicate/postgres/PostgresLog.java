package dev.freshet.replicate.postgres;

import static java.util.Objects.requireNonNull;

import dev.freshet.replicate.debezium.Capture;
import dev.freshet.replicate.debezium.Envelopes;
import dev.freshet.replicate.source.ChangeLog;
import dev.freshet.replicate.source.Jdbc;
import dev.freshet.replicate.source.LogEvent;
import dev.freshet.storage.error.FreshetException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/// The `pgoutput` stream. A position is the LSN just after a commit.
final class PostgresLog implements ChangeLog {
  private static final Duration BETWEEN_HEARTBEATS = Duration.ofSeconds(5);

  private final Connection connection;
  private final Capture capture;
  private final Envelopes envelopes = new Envelopes("schema");
  private final TreeMap<Long, Runnable> unacknowledged = new TreeMap<>();
  private Spool spool = new Spool();

  /// The end of the transaction that is being given out, or 0 while one is being gathered.
  private long end;

  private Instant nextHeartbeat = Instant.MIN;

  PostgresLog(Connection connection, Capture capture) {
    this.connection = connection;
    this.capture = capture;
  }

  @Override
  public @Nullable LogEvent poll() throws SQLException {
    try {
      return end == 0 ? gather() : giveOut();
    } catch (IOException e) {
      throw FreshetException.resourcesExceeded(
          "A large transaction could not be kept in the temporary folder: " + e.getMessage());
    }
  }

  private @Nullable LogEvent gather() throws IOException, SQLException {
    for (SourceRecord record = capture.poll(); record != null; record = capture.poll()) {
      if (Envelopes.endsTransaction(record)) {
        end = ((Number) requireNonNull(record.sourceOffset().get("lsn_commit"))).longValue();
        unacknowledged.put(end, capture.receipt());
        return new LogEvent.Begin(end - 1, Envelopes.millis(record));
      }
      LogEvent event = Envelopes.isChange(record) ? envelopes.event(record) : null;
      if (event != null) {

        spool.add(event);
      }
    }
    beat();
    return null;
  }

  private LogEvent giveOut() throws IOException {
    LogEvent event = spool.take();
    if (event instanceof LogEvent.Row row && row.after() != null) {
      Arrays.asList(row.after())
          .replaceAll(it -> PostgresText.UNCHANGED.equals(it) ? LogEvent.Row.UNCHANGED : it);
    }
    if (event != null) {
      return event;
    }
    LogEvent boundary = new LogEvent.Boundary(end);
    spool.close();
    spool = new Spool();

    end = 0;
    return boundary;
  }

  /// The slot moves only past transactions that reach us. This makes one, with no table.
  private void beat() throws SQLException {
    if (Instant.now().isAfter(nextHeartbeat)) {
      nextHeartbeat = Instant.now().plus(BETWEEN_HEARTBEATS);
      Jdbc.run(connection, "SELECT pg_logical_emit_message(true, 'freshet', '')");
    }
  }

  @Override
  public void acknowledge(long position) {
    Map.Entry<Long, Runnable> last = unacknowledged.floorEntry(position);
    if (last != null) {
      last.getValue().run();
      unacknowledged.headMap(position, true).clear();
    }
  }

  @Override
  public void close() {
    capture.close();
    try {
      spool.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
