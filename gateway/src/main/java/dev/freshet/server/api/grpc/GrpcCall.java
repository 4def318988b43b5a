package dev.freshet.server.api.grpc;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import dev.freshet.server.api.http.RequestLimit;
import dev.freshet.storage.error.FreshetException;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.grpc.common.GrpcMessage;
import io.vertx.grpc.common.GrpcStatus;
import io.vertx.grpc.common.MessageSizeOverflowException;
import io.vertx.grpc.server.GrpcServerRequest;
import io.vertx.grpc.server.GrpcServerResponse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/// One call, as its own thread sees it: blocking reads and writes. The event loop only moves bytes,
/// and stops reading the call's socket while the thread is behind.
final class GrpcCall {
  private static final int BYTES_AHEAD = 4 << 20;

  /// What a message counts for besides its size, so that tiny ones have a bound too.
  private static final int MESSAGE_OVERHEAD = 1 << 10;

  private static final Duration IDLE_LIMIT = Duration.ofMinutes(10);

  /// A status message travels in a header, of which clients take only a few kilobytes.
  private static final int MAX_STATUS_CHARACTERS = 600;

  private sealed interface Arrival {}

  private record Received(GrpcMessage message) implements Arrival {}

  private record End(@Nullable Refusal failure) implements Arrival {}

  private final HttpServerRequest http;
  private final GrpcServerResponse<Buffer, Buffer> response;
  private final Context eventLoop;
  private final BlockingQueue<Arrival> arrivals = new LinkedBlockingQueue<>();
  private final CompletableFuture<Void> broken = new CompletableFuture<>();
  private volatile CompletableFuture<Void> written = CompletableFuture.completedFuture(null);

  // These belong to the event loop.
  private long queuedBytes;
  private boolean finished;

  /// Takes over a request, on its event loop.
  GrpcCall(HttpServerRequest http, GrpcServerRequest<Buffer, Buffer> request, Context eventLoop) {
    this.http = http;
    this.response = request.response();
    this.eventLoop = eventLoop;
    request.messageHandler(this::arrive);
    request.endHandler(_ -> arrivals.add(new End(null)));
    request.invalidMessageHandler(
        invalid ->
            arrivals.add(
                new End(
                    invalid instanceof MessageSizeOverflowException
                        ? Refusal.of(RequestLimit.exceeded())
                        : new Refusal(GrpcStatus.INVALID_ARGUMENT, "A message is malformed"))));
    request.exceptionHandler(_ -> breakOff());
    request.errorHandler(_ -> breakOff());
    http.response().closeHandler(_ -> breakOff());
  }

  private void arrive(GrpcMessage message) {
    if (finished) {
      return;
    }
    arrivals.add(new Received(message));
    queuedBytes += weight(message);
    if (queuedBytes >= BYTES_AHEAD) {
      http.pause();
    }
  }

  private void breakOff() {
    if (broken.complete(null)) {
      written.complete(null);
      arrivals.add(new End(cancelled()));
    }
  }

  private static Refusal cancelled() {
    return new Refusal(GrpcStatus.CANCELLED, "The call was cancelled");
  }

  private static long weight(GrpcMessage message) {
    return (long) message.payload().length() + MESSAGE_OVERHEAD;
  }

  /// The one request of a method that takes no stream.
  <T> T request(Parser<T> parser) throws InterruptedException {
    List<T> requests = receive(parser);
    if (requests.size() != 1) {
      throw new Refusal(GrpcStatus.INVALID_ARGUMENT, "The method takes one request");
    }
    return requests.getFirst();
  }

  /// Waits for a message, and takes those behind it too, up to a few megabytes. None at the end.
  <T> List<T> receive(Parser<T> parser) throws InterruptedException {
    Arrival arrival = arrivals.poll(IDLE_LIMIT.toSeconds(), TimeUnit.SECONDS);
    if (arrival == null) {
      throw idle();
    }
    if (arrival instanceof End(Refusal failure) && failure != null) {
      throw failure;
    }
    List<T> messages = new ArrayList<>();
    long bytes = 0;
    while (arrival instanceof Received(GrpcMessage message)) {
      byte[] plain = payload(message);
      messages.add(parse(parser, plain));
      bytes += plain.length + MESSAGE_OVERHEAD;
      long weight = weight(message);
      eventLoop.runOnContext(_ -> taken(weight));
      arrival = bytes < BYTES_AHEAD && arrivals.peek() instanceof Received ? arrivals.poll() : null;
    }
    return messages;
  }

  private void taken(long weight) {
    queuedBytes -= weight;
    if (queuedBytes < BYTES_AHEAD && queuedBytes + weight >= BYTES_AHEAD && !http.isEnded()) {
      http.resume();
    }
  }

  private static byte[] payload(GrpcMessage message) {
    byte[] bytes = message.payload().getBytes();
    if (!message.isCompressed()) {
      return bytes;
    }
    if (!message.encoding().equals("gzip")) {
      throw FreshetException.notImplemented("the gRPC encoding " + message.encoding());
    }
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(bytes))) {
      byte[] plain = in.readNBytes(RequestLimit.MAX_BYTES + 1);
      if (plain.length > RequestLimit.MAX_BYTES) {
        throw RequestLimit.exceeded();
      }
      return plain;
    } catch (IOException malformed) {
      throw FreshetException.invalid("A message is not valid gzip: " + malformed.getMessage());
    }
  }

  private static <T> T parse(Parser<T> parser, byte[] bytes) {
    try {
      return parser.parseFrom(bytes);
    } catch (InvalidProtocolBufferException malformed) {
      throw FreshetException.invalid("A message is malformed: " + malformed.getMessage());
    }
  }

  /// Sends messages once those before have left, so a client that stops reading stops its call.
  void send(List<? extends MessageLite> messages) throws InterruptedException {
    List<Buffer> buffers = messages.stream().map(it -> Buffer.buffer(it.toByteArray())).toList();
    try {
      written.get(IDLE_LIMIT.toSeconds(), TimeUnit.SECONDS);
    } catch (ExecutionException _) {
      throw cancelled();
    } catch (TimeoutException _) {
      throw idle();
    }
    var sent = new CompletableFuture<Void>();
    written = sent;
    checkOpen();
    eventLoop.runOnContext(_ -> write(buffers, sent));
  }

  private void write(List<Buffer> buffers, CompletableFuture<Void> sent) {
    Future<Void> last = Future.succeededFuture();
    for (int i = 0; i < buffers.size() && !broken.isDone(); i++) {
      last = response.writeMessage(GrpcMessage.message("identity", buffers.get(i)));
    }
    last.onComplete(_ -> sent.complete(null), sent::completeExceptionally);
  }

  /// Throws if the client has gone.
  void checkOpen() {
    if (broken.isDone()) {
      throw cancelled();
    }
  }

  private static Refusal idle() {
    return new Refusal(
        GrpcStatus.ABORTED, "The call was idle for " + IDLE_LIMIT.toMinutes() + " minutes");
  }

  /// Ends the call, after what was sent.
  void finish(@Nullable Refusal failure) {
    eventLoop.runOnContext(
        _ -> {
          finished = true;
          arrivals.clear();
          if (!http.isEnded()) {
            http.resume();
          }
          if (!broken.isDone()) {
            end(failure);
          }
        });
  }

  private void end(@Nullable Refusal failure) {
    if (failure != null) {
      String message = failure.status().getMessage();
      if (message.length() > MAX_STATUS_CHARACTERS) {
        message = message.substring(0, MAX_STATUS_CHARACTERS) + "...";
      } else if (failure.detail() != null) {
        response
            .trailers()
            .set(
                "grpc-status-details-bin",
                Base64.getEncoder().encodeToString(failure.status().toByteArray()));
      }
      response.status(failure.code()).statusMessage(message);
    }
    response.end();
  }
}
