package dev.freshet.server.api.rest;

import dev.freshet.storage.error.FreshetException;
import io.vertx.core.Context;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/// A request's body as a blocking stream. The socket is read only a few chunks ahead of the reader.
final class RequestBody extends InputStream {
  private static final int CHUNKS_AHEAD = 16;
  private static final Duration IDLE_LIMIT = Duration.ofMinutes(2);

  private sealed interface Arrival {}

  private record Chunk(ByteBuffer bytes) implements Arrival {}

  private record End() implements Arrival {}

  private record Broken(Throwable cause) implements Arrival {}

  private final HttpServerRequest request;
  private final Context eventLoop;
  private final BlockingQueue<Arrival> arrivals = new LinkedBlockingQueue<>();
  private ByteBuffer current = ByteBuffer.allocate(0);
  private long chunksTaken;
  private boolean ended;

  /// Takes over `request`, on its event loop.
  RequestBody(HttpServerRequest request, Context eventLoop) {
    this.request = request;
    this.eventLoop = eventLoop;
    request
        .pause()
        .handler(chunk -> arrivals.add(new Chunk(ByteBuffer.wrap(chunk.getBytes()))))
        .endHandler(_ -> arrivals.add(new End()))
        .exceptionHandler(cause -> arrivals.add(new Broken(cause)))
        .fetch(CHUNKS_AHEAD);
  }

  /// Drops what is unread, on the event loop. A client that is still sending reads no reply.
  void discard() {
    if (!request.isEnded()) {
      request.handler(null).resume();
    }
  }

  @Override
  public int read() throws IOException {
    return fill() ? Byte.toUnsignedInt(current.get()) : -1;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    if (length > 0 && !fill()) {
      return -1;
    }
    int count = Math.min(length, current.remaining());
    current.get(into, offset, count);
    return count;
  }

  /// Writes each chunk as it came, and not in the small pieces of a stream's usual copy.
  @Override
  public long transferTo(OutputStream out) throws IOException {
    long total = 0;
    while (fill()) {
      out.write(current.array(), current.arrayOffset() + current.position(), current.remaining());
      total += current.remaining();
      current.position(current.limit());
    }
    return total;
  }

  /// Waits to know, because gzip would take a zero between two of its members for the end.
  @Override
  public int available() throws IOException {
    return fill() ? current.remaining() : 0;
  }

  private boolean fill() throws IOException {
    while (!ended && !current.hasRemaining()) {
      switch (next()) {
        case Chunk(ByteBuffer bytes) -> {
          current = bytes;
          if (++chunksTaken % (CHUNKS_AHEAD / 2) == 0) {
            eventLoop.runOnContext(_ -> fetch(CHUNKS_AHEAD / 2));
          }
        }
        case End _ -> ended = true;
        case Broken(Throwable cause) ->
            throw FreshetException.invalid("The request broke off: " + cause.getMessage());
      }
    }
    return !ended;
  }

  private Arrival next() throws InterruptedIOException {
    try {
      Arrival arrival = arrivals.poll(IDLE_LIMIT.toSeconds(), TimeUnit.SECONDS);
      if (arrival == null) {
        throw FreshetException.invalid(
            "The request's body stalled for " + IDLE_LIMIT.toSeconds() + " seconds");
      }
      return arrival;
    } catch (InterruptedException _) {
      throw new InterruptedIOException();
    }
  }

  private void fetch(int chunks) {
    if (!request.isEnded()) {
      request.fetch(chunks);
    }
  }
}
