package dev.freshet.replicate.mysql;

import static java.util.Objects.requireNonNull;

import dev.freshet.replicate.debezium.Capture;
import dev.freshet.replicate.debezium.Envelopes;
import dev.freshet.replicate.source.ChangeLog;
import dev.freshet.replicate.source.LogEvent;
import dev.freshet.replicate.source.SourceTable;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.UnaryOperator;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/// The binary log. Debezium says where a transaction starts, but not where it ends. So a position
/// is twice the place of an event, with its file's number above it, plus one for "after the
/// transaction that starts here".
final class Binlog implements ChangeLog {
  private static final int FILE_SHIFT = 37;

  private final Capture capture;
  private final long from;
  private final Envelopes envelopes = new Envelopes("db");
  private final Map<String, Map<String, UnaryOperator<String>>> readers = new HashMap<>();
  private final Queue<LogEvent> ready = new ArrayDeque<>();

  /// Where the open transaction starts, or 0.
  private long open;

  Binlog(Capture capture, long from, List<SourceTable> tables) {
    this.capture = capture;
    this.from = from;
    for (SourceTable table : tables) {
      Map<String, UnaryOperator<String>> columns = new HashMap<>();
      table.columns().forEach(column -> columns.put(column.name(), MySqlType.of(column).fromLog()));
      readers.put(table.qualifiedName(), columns);
    }
  }

  static long position(String file, long offset) {
    return Long.parseLong(file.substring(file.lastIndexOf('.') + 1)) << FILE_SHIFT | offset << 1;
  }

  static long fileNumber(long position) {
    return position >> FILE_SHIFT;
  }

  static long offset(long position) {
    return (position & ((1L << FILE_SHIFT) - 1)) >> 1;
  }

  @Override
  public @Nullable LogEvent poll() {
    while (ready.isEmpty()) {
      SourceRecord record = capture.poll();
      if (record == null) {
        return null;
      }
      read(record);
    }
    return ready.poll();
  }

  private void read(SourceRecord record) {
    Map<String, ?> offset = record.sourceOffset();
    if (offset.get("snapshot") != null) {
      return;
    }
    long at =
        position(
            String.valueOf(offset.get("file")),
            ((Number) requireNonNull(offset.get("pos"))).longValue());
    if (open != 0 && (at > open || Envelopes.endsTransaction(record))) {
      ready.add(new LogEvent.Boundary(open + 1));
      open = 0;
    }
    if (at < from) {
      return;
    }
    if (Envelopes.isTruncation(record)) {
      // It is no part of a transaction, and its offset is its end.
      ready.add(new LogEvent.Begin(at - 1, Envelopes.millis(record)));
      ready.add(requireNonNull(envelopes.event(record)));
      ready.add(new LogEvent.Boundary(at));
    } else if (Envelopes.isChange(record)) {
      if (open == 0) {
        open = at;

        ready.add(new LogEvent.Begin(at, Envelopes.millis(record)));
      }
      if (envelopes.event(record) instanceof LogEvent.Row row) {

        finish(row.shape(), row.before());
        finish(row.shape(), row.after());
        ready.add(row);
      }
    } else if (Envelopes.isDefinition(record)) {
      ready.add(new LogEvent.Definition());
    } else if (open == 0 && Envelopes.isHeartbeat(record)) {
      ready.add(new LogEvent.Boundary(at));
    }
  }

  private void finish(LogEvent.Shape shape, @Nullable Object @Nullable [] values) {
    Map<String, UnaryOperator<String>> columns = readers.getOrDefault(shape.table(), Map.of());
    for (int i = 0; values != null && i < values.length; i++) {
      UnaryOperator<String> reader = columns.get(shape.columns().get(i));
      if (reader != null && values[i] instanceof String text) {
        values[i] = reader.apply(text);
      }
    }
  }

  /// The server keeps its log by age, whoever has read it.
  @Override
  public void acknowledge(long position) {}

  @Override
  public void close() {
    capture.close();
  }
}
