package dev.freshet.loadtests.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.net.URI;
import java.net.http.WebSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/// A WebSocket that carries one query at a time. It reads only when asked for a frame, so a caller
/// that stops asking is a stalled client, all the way down to TCP.
public final class Stream implements AutoCloseable {
  private final WebSocket socket;
  private final Receiver receiver;

  private Stream(WebSocket socket, Receiver receiver) {
    this.socket = socket;
    this.receiver = receiver;
  }

  static Stream open(WebSocket.Builder builder, URI address)
      throws IOException, InterruptedException {
    Receiver receiver = new Receiver();
    return new Stream(Client.await(builder.buildAsync(address, receiver)), receiver);
  }

  public void send(ObjectNode message) throws IOException, InterruptedException {
    Client.await(socket.sendText(message.toString(), true));
  }

  public void cancel() throws IOException, InterruptedException {
    send(Client.JSON.createObjectNode().put("type", "cancel").put("id", "q"));
  }

  public void credit(int frames) throws IOException, InterruptedException {
    send(Client.JSON.createObjectNode().put("type", "credit").put("id", "q").put("frames", frames));
  }

  /// Reads up to and including the first frame of one of the types, or the query's last frame.
  public List<JsonNode> readThrough(String... types) throws IOException, InterruptedException {
    List<String> last = new ArrayList<>(List.of("done", "error"));
    last.addAll(List.of(types));
    List<JsonNode> frames = new ArrayList<>();
    do {
      CompletableFuture<String> next = new CompletableFuture<>();
      receiver.wanted = next;
      socket.request(1);
      frames.add(Client.JSON.readTree(Client.await(next)));
    } while (!last.contains(frames.getLast().path("type").asText()));
    return frames;
  }

  /// Drops the connection with no closing handshake, as a client that dies does.
  @Override
  public void close() {
    socket.abort();
  }

  private static final class Receiver implements WebSocket.Listener {
    private final StringBuilder text = new StringBuilder();
    private volatile CompletableFuture<String> wanted = new CompletableFuture<>();

    @Override
    public void onOpen(WebSocket socket) {
      // The default asks for a frame that nobody wants yet.
    }

    @Override
    public @Nullable CompletionStage<?> onText(WebSocket socket, CharSequence part, boolean last) {
      text.append(part);
      if (last) {
        String frame = text.toString();
        text.setLength(0);
        wanted.complete(frame);
      } else {
        socket.request(1);
      }
      return null;
    }

    @Override
    public @Nullable CompletionStage<?> onClose(WebSocket socket, int status, String reason) {
      onError(socket, new IOException("The server closed the socket: " + status + " " + reason));
      return null;
    }

    @Override
    public void onError(WebSocket socket, Throwable error) {
      wanted.completeExceptionally(error);
    }
  }
}
