package dev.freshet.replicate.debezium;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.freshet.replicate.Retries;
import dev.freshet.replicate.sink.Json;
import dev.freshet.replicate.source.Login;
import dev.freshet.replicate.source.SourceTable;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.DebeziumEngine.RecordCommitter;
import io.debezium.engine.RecordChangeEvent;
import io.debezium.engine.format.ChangeEventFormat;
import io.debezium.engine.spi.OffsetCommitPolicy;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/// One run of the engine, read by pulling. It never retries: its owner starts another, from the
/// position that is committed.
public final class Capture implements AutoCloseable {
  private static final Duration STOPPING = Duration.ofSeconds(30);

  private final BlockingQueue<List<RecordChangeEvent<SourceRecord>>> batches =
      new ArrayBlockingQueue<>(2);
  private final DebeziumEngine<RecordChangeEvent<SourceRecord>> engine;
  private final Thread thread;
  private Iterator<RecordChangeEvent<SourceRecord>> batch = Collections.emptyIterator();
  private volatile @Nullable RecordCommitter<RecordChangeEvent<SourceRecord>> committer;
  private volatile @Nullable FreshetException failure;
  private volatile boolean closed;
  private @Nullable RecordChangeEvent<SourceRecord> last;

  /// Starts to read.
  ///
  /// @param own the connector's settings
  /// @param offset where, in the connector's terms
  public Capture(
      Login login,
      List<SourceTable> tables,
      Class<? extends TextConverter> converter,
      Map<String, String> own,
      Map<String, Object> offset) {
    Properties settings = common(login);
    settings.setProperty("text.type", converter.getName());
    settings.setProperty(StartingOffset.SETTING, Json.text(offset));
    settings.setProperty(
        "table.include.list",
        tables.isEmpty() ? "none" : tables.stream().map(Capture::pattern).collect(joining(",")));
    own.forEach(settings::setProperty);
    engine =
        DebeziumEngine.create(ChangeEventFormat.of(Connect.class))
            .using(settings)
            .using(OffsetCommitPolicy.always())
            .using(
                (DebeziumEngine.CompletionCallback)
                    (_, message, cause) -> failure = explain(message, cause))
            .notifying(this::receive)
            .build();
    thread = Thread.ofPlatform().name("debezium").daemon().start(engine);
  }

  public @Nullable SourceRecord poll() {
    if (!batch.hasNext()) {
      FreshetException ended = failure;
      List<RecordChangeEvent<SourceRecord>> next = batches.poll();
      if (next == null && ended != null) {
        throw ended;
      }
      batch = next == null ? batch : next.iterator();
    }
    last = batch.hasNext() ? batch.next() : null;
    return last == null ? null : last.record();
  }

  /// What tells the source that the last record, and all before it, are durable elsewhere.
  public Runnable receipt() {
    RecordChangeEvent<SourceRecord> record = requireNonNull(last);
    return () -> acknowledge(record);
  }

  private void acknowledge(RecordChangeEvent<SourceRecord> record) {
    try {
      RecordCommitter<RecordChangeEvent<SourceRecord>> current = requireNonNull(committer);
      current.markProcessed(record);
      current.markBatchFinished();
    } catch (InterruptedException _) {
      throw new FreshetException(Reason.STOPPED, "Stopped");
    }
  }

  @Override
  public void close() {
    closed = true;
    Instant deadline = Instant.now().plus(STOPPING);
    while (thread.isAlive() && Instant.now().isBefore(deadline)) {
      try {
        engine.close();
        return;
      } catch (IOException | IllegalStateException _) {
        Retries.sleep(Duration.ofMillis(50)); // It cannot be stopped while it starts, or stops.
      }
    }
  }

  private void receive(
      List<RecordChangeEvent<SourceRecord>> records,
      RecordCommitter<RecordChangeEvent<SourceRecord>> given)
      throws InterruptedException {
    committer = given;
    boolean taken = records.isEmpty();
    while (!taken && !closed) {
      taken = batches.offer(records, 50, TimeUnit.MILLISECONDS);
    }
  }

  /// Any failure may pass: the next round's checks find those that will not.
  private static FreshetException explain(@Nullable String message, @Nullable Throwable thrown) {
    Set<String> causes = new LinkedHashSet<>();
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      String text = String.valueOf(cause.getMessage());
      if (!text.startsWith("An exception occurred in the change event producer")) {
        causes.add(text);
      }
    }
    String detail = causes.isEmpty() ? message : String.join(": ", causes);
    return new FreshetException(
        Reason.BACKEND_ERROR, "Reading the source's log stopped: " + detail);
  }

  private static String pattern(SourceTable table) {
    return table.qualifiedName().codePoints().mapToObj("\\x{%x}"::formatted).collect(joining());
  }

  private static Properties common(Login login) {
    Properties settings = new Properties();
    Map.ofEntries(
            Map.entry("name", "freshet"),
            Map.entry("topic.prefix", "freshet"),
            Map.entry("database.hostname", login.host()),
            Map.entry("database.port", Integer.toString(login.port())),
            Map.entry("database.user", login.user()),
            Map.entry("database.password", requireNonNullElse(login.password(), "")),
            Map.entry("offset.storage", StartingOffset.class.getName()),
            Map.entry("converters", "text"),
            Map.entry("provide.transaction.metadata", "true"),
            Map.entry("skipped.operations", "none"),
            Map.entry("tombstones.on.delete", "false"),
            Map.entry("extended.headers.enabled", "false"),
            Map.entry("event.converting.failure.handling.mode", "fail"),
            Map.entry("errors.max.retries", "0"),
            Map.entry("record.processing.threads", "1"),
            Map.entry("poll.interval.ms", "10"),
            Map.entry("max.queue.size.in.bytes", Integer.toString(32 << 20)))
        .forEach(settings::setProperty);
    return settings;
  }
}
