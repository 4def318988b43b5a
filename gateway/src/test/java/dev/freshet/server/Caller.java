package dev.freshet.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.Message;
import dev.freshet.server.json.Json;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/// Calls every API of a node over TLS, with one token or none.
record Caller(HttpClient http, URI address, String token) {
  static final Path TLS = Path.of("src/test/resources/tls");
  static final String API = "/bigquery/v2/projects/local/";

  /// `status` is gRPC's code.
  record GrpcReply(String status, byte[] message) {}

  /// A socket's frames, and last its close code as `closed N`.
  record Socket(WebSocket socket, BlockingQueue<String> received) {
    Socket send(String frame) {
      socket.sendText(frame, true).join();
      return this;
    }

    String await(String wanted) throws InterruptedException {
      String frame;
      do {
        frame = requireNonNull(received.poll(1, TimeUnit.MINUTES));
      } while (!frame.contains(wanted) && !frame.startsWith("closed"));
      return frame;
    }
  }

  static HttpClient trustingTestCa() throws Exception {
    KeyStore trusted = KeyStore.getInstance("PKCS12");
    trusted.load(null, null);
    try (InputStream in = Files.newInputStream(TLS.resolve("ca.pem"))) {
      trusted.setCertificateEntry(
          "ca", CertificateFactory.getInstance("X.509").generateCertificate(in));
    }
    var managers = TrustManagerFactory.getInstance("PKIX");
    managers.init(trusted);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, managers.getTrustManagers(), null);
    return HttpClient.newBuilder().sslContext(context).build();
  }

  Caller with(String otherToken) {
    return new Caller(http, address, otherToken);
  }

  Caller at(Node node) {
    return new Caller(http, node.address(), token);
  }

  /// `body` is JSON in which a backtick stands for a double quote.
  TestNode.Response send(String verb, String path, String body) {
    HttpResponse<byte[]> reply =
        exchange(request(path), verb, body.replace('`', '"').getBytes(UTF_8));
    return new TestNode.Response(reply.statusCode(), null, new String(reply.body(), UTF_8));
  }

  TestNode.Response get(String path) {
    return send("GET", path, "");
  }

  JsonNode ok(String verb, String path, String body) {
    TestNode.Response reply = send(verb, path, body);
    if (reply.status() != 200) {
      throw new AssertionError(reply.body());
    }
    return reply.json();
  }

  String beginUpload(String job) {
    HttpRequest.Builder request = request("/upload" + API + "jobs?uploadType=resumable");
    return exchange(request, "POST", job.replace('`', '"').getBytes(UTF_8))
        .headers()
        .firstValue("Location")
        .orElseThrow();
  }

  /// A query's rows as JSON, or its error's reason and message.
  String answer(String sql, boolean dryRun) {
    ObjectNode query = Json.object().put("sql", sql).put("partials", false).put("dryRun", dryRun);
    HttpResponse<byte[]> reply = exchange(request("/v1/query"), "POST", Json.bytes(query));
    var lines = new TestNode.Response(reply.statusCode(), null, new String(reply.body(), UTF_8));
    return reply.statusCode() == 401 ? lines.error() : TestNode.answer(lines.lines());
  }

  String answer(String sql) {
    return answer(sql, false);
  }

  /// A call that fails before any message has its status among the headers.
  GrpcReply grpc(String method, Message.Builder message) {
    byte[] bytes = message.build().toByteArray();
    String service = method.contains("Read") ? "BigQueryRead/" : "BigQueryWrite/";
    HttpResponse<byte[]> reply =
        exchange(
            request("/google.cloud.bigquery.storage.v1." + service + method)
                .header("Content-Type", "application/grpc"),
            "POST",
            ByteBuffer.allocate(5 + bytes.length)
                .put((byte) 0)
                .putInt(bytes.length)
                .put(bytes)
                .array());
    byte[] body = reply.body();
    return new GrpcReply(
        reply.headers().firstValue("grpc-status").orElse("0"),
        Arrays.copyOfRange(body, Math.min(5, body.length), body.length));
  }

  /// Opens a socket as a browser does, with no header.
  Socket socket() {
    var received = new LinkedBlockingQueue<String>();
    var listener =
        new WebSocket.Listener() {
          private final StringBuilder frame = new StringBuilder();

          @Override
          public CompletionStage<?> onText(WebSocket socket, CharSequence text, boolean last) {
            frame.append(text);
            if (last) {
              received.add(frame.toString());
              frame.setLength(0);
            }
            socket.request(1);
            return null;
          }

          @Override
          public CompletionStage<?> onClose(WebSocket socket, int code, String reason) {
            received.add("closed " + code);
            return null;
          }
        };
    URI uri = URI.create("wss://" + address.getAuthority() + "/v1/stream");
    return new Socket(http.newWebSocketBuilder().buildAsync(uri, listener).join(), received);
  }

  private HttpRequest.Builder request(String path) {
    HttpRequest.Builder request = HttpRequest.newBuilder(address.resolve(path));
    return token == null ? request : request.header("Authorization", "Bearer " + token);
  }

  private HttpResponse<byte[]> exchange(HttpRequest.Builder request, String verb, byte[] body) {
    request.method(verb, HttpRequest.BodyPublishers.ofByteArray(body));
    return http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray()).join();
  }
}
