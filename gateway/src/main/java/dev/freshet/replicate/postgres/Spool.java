package dev.freshet.replicate.postgres;

import static java.util.Objects.requireNonNull;

import dev.freshet.replicate.source.LogEvent;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/// One transaction's events, kept until its end says where it stands in the log. Those of a large
/// one go to a nameless file. All are added before any is taken.
final class Spool implements AutoCloseable {
  private static final int MEMORY_CHARS = 8 << 20;
  private static final int OVERHEAD_CHARS = 32;

  private final Queue<LogEvent> events = new ArrayDeque<>();
  private long chars;
  private @Nullable FileChannel file;
  private @Nullable ObjectOutputStream out;
  private @Nullable ObjectInputStream in;
  private int spilledParts;

  void add(LogEvent event) throws IOException {
    events.add(event);
    chars +=
        event instanceof LogEvent.Row row ? size(row.before()) + size(row.after()) : OVERHEAD_CHARS;
    if (chars > MEMORY_CHARS) {
      spill();
    }
  }

  @Nullable LogEvent take() throws IOException {
    if (file != null && in == null) {
      spill();
      in =
          new ObjectInputStream(
              new BufferedInputStream(Channels.newInputStream(requireNonNull(file).position(0))));
    }
    while (in != null && events.isEmpty() && spilledParts > 0) {
      spilledParts--;
      try {
        Collections.addAll(events, (LogEvent[]) in.readObject());
      } catch (ClassNotFoundException e) {
        throw new IOException(e);
      }
    }
    return events.poll();
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }

  private void spill() throws IOException {
    if (out == null) {
      file =
          FileChannel.open(
              Files.createTempFile("freshet-transaction-", ""),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
      out = new ObjectOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
    }
    out.reset();
    out.writeObject(events.toArray(LogEvent[]::new));
    out.flush();
    spilledParts++;
    events.clear();
    chars = 0;
  }

  private static long size(@Nullable Object @Nullable [] values) {
    long size = OVERHEAD_CHARS;
    for (int i = 0; values != null && i < values.length; i++) {
      size += OVERHEAD_CHARS + (values[i] instanceof String text ? text.length() : 0);
    }
    return size;
  }
}
