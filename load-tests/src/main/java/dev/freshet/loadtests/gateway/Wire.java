package dev.freshet.loadtests.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.function.Consumer;

/// Just enough of a WebSocket (RFC 6455) for short text frames. The client shares the server's
/// cores, so it must cost little more than its system calls, and give the JIT little to compile.
final class Wire implements AutoCloseable {
  private static final int BUFFER_BYTES = 16 << 10;
  private static final int WHOLE_TEXT = 0x81;
  private static final int PING = 0x89;
  private static final int MASKED = 0x80;
  private static final int LENGTH_FOLLOWS = 126;

  private final SocketChannel channel;
  private final ByteBuffer in = ByteBuffer.allocate(BUFFER_BYTES);

  Wire(URI server) throws IOException {
    channel = SocketChannel.open(new InetSocketAddress(server.getHost(), server.getPort()));
    channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
    String request =
        "GET /v1/stream HTTP/1.1\r\nHost: "
            + server.getAuthority()
            + "\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            + "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";
    write(ByteBuffer.wrap(request.getBytes(UTF_8)));
    String reply = "";
    while (!reply.contains("\r\n\r\n")) {
      fill();
      reply = new String(in.array(), 0, in.position(), ISO_8859_1);
    }
    if (!reply.startsWith("HTTP/1.1 101")) {
      throw new IOException("The server refused a socket: " + reply);
    }
    in.clear();
  }

  void listenOn(Selector selector) throws IOException {
    channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, this);
  }

  void send(String text) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    ByteBuffer frame = ByteBuffer.allocate(bytes.length + 8).put((byte) WHOLE_TEXT);
    if (bytes.length < LENGTH_FOLLOWS) {
      frame.put((byte) (MASKED | bytes.length));
    } else {
      frame.put((byte) (MASKED | LENGTH_FOLLOWS)).putChar((char) bytes.length);
    }
    write(frame.putInt(0).put(bytes).flip()); // A mask of zeros leaves the text as it is.
  }

  private void write(ByteBuffer bytes) throws IOException {
    channel.write(bytes);
    if (bytes.hasRemaining()) {
      throw new IOException("The server has stopped reading a socket");
    }
  }

  /// Reads once, and hands over each text frame that is now whole.
  void read(Consumer<String> frames) throws IOException {
    fill();
    in.flip();
    while (in.remaining() >= 2) {
      int start = in.position();
      int kind = Byte.toUnsignedInt(in.get(start));
      int length = in.get(start + 1);
      int header = length == LENGTH_FOLLOWS ? 4 : 2;
      if ((kind != WHOLE_TEXT && kind != PING) || length > LENGTH_FOLLOWS) {
        throw new IOException(
            "The server sent a frame of kind 0x%x, or a long one".formatted(kind));
      }
      if (length == LENGTH_FOLLOWS && in.remaining() >= header) {
        length = in.getChar(start + 2);
      }
      if (in.remaining() < header + length) {
        break;
      }
      if (kind == WHOLE_TEXT) {
        frames.accept(new String(in.array(), start + header, length, UTF_8));
      }
      in.position(start + header + length);
    }
    in.compact();
  }

  private void fill() throws IOException {
    if (!in.hasRemaining()) {
      throw new IOException("The server sent a frame of over " + BUFFER_BYTES + " bytes");
    }
    if (channel.read(in) < 0) {
      throw new EOFException("The server closed a socket");
    }
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
