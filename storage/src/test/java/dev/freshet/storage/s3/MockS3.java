package dev.freshet.storage.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Arrays;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/// As much of S3 as the store uses, in memory, on loopback, with faults on demand.
public final class MockS3 implements AutoCloseable {
  static final String BUCKET = "lake";
  private static final String MARK = "x-amz-meta-freshet-creator";

  /// What goes wrong with one request.
  sealed interface Fault {}

  /// It is answered with an error, and not carried out.
  record Refuse(int status, String code) implements Fault {}

  /// It is carried out, and then this befalls its answer.
  enum Answer implements Fault {
    WHOLE,
    LOST,
    CUT,
    STALLED
  }

  private record Stored(byte[] content, String mark) {}

  private record Multipart(Map<Integer, byte[]> parts, String mark) {}

  private record Reply(int status, byte[] body) {}

  /// For the next requests, in order.
  final Queue<Fault> faults = new ConcurrentLinkedQueue<>();

  final AtomicInteger requests = new AtomicInteger();
  volatile boolean ignoresRanges;
  volatile String region = "us-east-1";

  private final Map<String, Stored> objects = new ConcurrentHashMap<>();
  private final Map<String, Multipart> uploads = new ConcurrentHashMap<>();
  private final CountDownLatch closed = new CountDownLatch(1);
  private final HttpServer server;
  private volatile boolean ignoresIfNoneMatch;

  public MockS3() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    server.createContext("/", this::serve);
    server.start();
  }

  public URI endpoint() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
  }

  public void ignoreIfNoneMatch() {
    ignoresIfNoneMatch = true;
  }

  int unfinishedUploads() {
    return uploads.size();
  }

  @Override
  public void close() {
    closed.countDown();
    server.stop(0);
  }

  private void serve(HttpExchange exchange) throws IOException {
    requests.incrementAndGet();
    byte[] content = exchange.getRequestBody().readAllBytes();
    Fault fault = faults.poll();
    Reply reply =
        fault instanceof Refuse(int status, String code)
            ? error(status, code)
            : carryOut(exchange, content);
    if (fault == Answer.LOST) {
      throw new IOException("Dropping the connection");
    }
    exchange.getResponseHeaders().set("x-amz-bucket-region", region);
    int length = reply.body().length;
    boolean head = exchange.getRequestMethod().equals("HEAD");
    if (head) {
      exchange.getResponseHeaders().set("Content-Length", String.valueOf(length));
    }
    exchange.sendResponseHeaders(reply.status(), head || length == 0 ? -1 : length);
    if (fault == Answer.CUT || fault == Answer.STALLED) {
      breakOff(exchange, reply.body(), fault == Answer.STALLED);
    } else if (!head && length > 0) {
      exchange.getResponseBody().write(reply.body());
    }
    exchange.close();
  }

  private void breakOff(HttpExchange exchange, byte[] body, boolean stall) throws IOException {
    exchange.getResponseBody().write(body, 0, body.length / 2);
    exchange.getResponseBody().flush();
    try {
      if (stall) {
        closed.await();
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    throw new IOException("Dropping the connection");
  }

  private Reply carryOut(HttpExchange exchange, byte[] content) {
    String[] path = exchange.getRequestURI().getPath().split("/", 3);
    if (!path[1].equals(BUCKET)) {
      return error(404, "NoSuchBucket");
    }
    Map<String, String> query = query(exchange.getRequestURI());
    if (query.containsKey("list-type")) {
      return list(
          query.get("prefix"),
          query.containsKey("delimiter"),
          query.getOrDefault("continuation-token", ""));
    }
    Headers headers = exchange.getRequestHeaders();
    String key = path[2];
    if (query.containsKey("uploads")) {
      String id = UUID.randomUUID().toString();
      uploads.put(id, new Multipart(new ConcurrentSkipListMap<>(), headers.getFirst(MARK)));
      return xml(200, "InitiateMultipartUploadResult", "<UploadId>" + id + "</UploadId>");
    }
    if (query.containsKey("uploadId")) {
      return multipart(exchange.getRequestMethod(), key, query, content);
    }
    return switch (exchange.getRequestMethod()) {
      case "PUT" -> put(key, new Stored(content, headers.getFirst(MARK)), headers);
      case "DELETE" -> {
        objects.remove(key);
        yield empty(204);
      }
      default -> get(objects.get(key), headers.getFirst("Range"), exchange.getResponseHeaders());
    };
  }

  private Reply put(String key, Stored object, Headers headers) {
    if (ignoresIfNoneMatch || !headers.containsKey("If-None-Match")) {
      objects.put(key, object);
    } else if (objects.putIfAbsent(key, object) != null) {
      return error(412, "PreconditionFailed");
    }
    return empty(200);
  }

  private Reply get(Stored object, String range, Headers answer) {
    if (object == null) {
      return error(404, "NoSuchKey");
    }
    if (object.mark() != null) {
      answer.set(MARK, object.mark());
    }
    if (range == null || ignoresRanges) {
      return new Reply(200, object.content());
    }
    String[] ends = range.substring("bytes=".length()).split("-", -1);
    int to = Integer.parseInt(ends[1]) + 1;
    return new Reply(206, Arrays.copyOfRange(object.content(), Integer.parseInt(ends[0]), to));
  }

  private Reply multipart(String method, String key, Map<String, String> query, byte[] content) {
    Multipart upload = uploads.get(query.get("uploadId"));
    if (upload == null) {
      return error(404, "NoSuchUpload");
    }
    if (method.equals("PUT")) {
      upload.parts().put(Integer.valueOf(query.get("partNumber")), content);
      return empty(200);
    }
    uploads.remove(query.get("uploadId"));
    if (method.equals("DELETE")) {
      return empty(204);
    }
    ByteArrayOutputStream whole = new ByteArrayOutputStream();
    upload.parts().values().forEach(whole::writeBytes);
    objects.put(key, new Stored(whole.toByteArray(), upload.mark()));
    return xml(200, "CompleteMultipartUploadResult", "<Key>" + key + "</Key>");
  }

  /// One key a page, so that every listing is paged.
  private Reply list(String prefix, boolean byFolder, String after) {
    String item =
        byFolder
            ? "<CommonPrefixes><Prefix>%1$s</Prefix></CommonPrefixes>"
            : "<Contents><Key>%1$s</Key></Contents>";
    String next =
        "<IsTruncated>true</IsTruncated><NextContinuationToken>%1$s</NextContinuationToken>";
    String page =
        objects.keySet().stream()
            .filter(key -> key.startsWith(prefix))
            .map(key -> byFolder ? key.substring(0, key.indexOf('/', prefix.length()) + 1) : key)
            .filter(key -> key.compareTo(after) > 0)
            .min(String::compareTo)
            .map((item + next)::formatted)
            .orElse("<IsTruncated>false</IsTruncated>");
    return xml(200, "ListBucketResult", page);
  }

  private static Map<String, String> query(URI uri) {
    return uri.getQuery() == null
        ? Map.of()
        : Arrays.stream(uri.getQuery().split("&", -1))
            .map(pair -> (pair + "=").split("=", -1))
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
  }

  private static Reply empty(int status) {
    return new Reply(status, new byte[0]);
  }

  private static Reply error(int status, String code) {
    return code.isEmpty()
        ? empty(status)
        : xml(status, "Error", "<Code>" + code + "</Code><Message>From the mock</Message>");
  }

  private static Reply xml(int status, String root, String inner) {
    return new Reply(status, ("<" + root + ">" + inner + "</" + root + ">").getBytes(UTF_8));
  }
}
