package dev.freshet.loadtests.limit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.loadtests.client.Client;
import dev.freshet.loadtests.client.Result;
import dev.freshet.loadtests.client.Stream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.zip.GZIPOutputStream;

/// The limits on requests, and on how many queries and sockets a node holds.
final class ProtocolProbes {
  private static final String QUERIES = "/bigquery/v2/projects/local/queries";
  private static final String CHANGES = "/v1/projects/local/datasets/views/changes";
  private static final int REQUEST_BYTES = 10 << 20;
  private static final int SOCKETS = 4_000;
  private static final int QUERIES_ON_A_SOCKET = 64;
  private static final int JOBS = 256;

  private ProtocolProbes() {}

  static List<Probe> all() throws IOException {
    String tooLarge = "larger than 10 MiB";
    String large = "{}" + " ".repeat(REQUEST_BYTES - 1);
    String manyParts = "{\"labels\":[" + "{},".repeat(1_020_000) + "{}]}";
    String endless =
        """
        {"jobTimeoutMs":100,"query":"WITH t AS (SELECT n FROM UNNEST(GENERATE_ARRAY(1, 999999)) n)\
         SELECT COUNT(*) FROM t a, t b WHERE MOD(a.n + b.n, 7) = 8","timeoutMs":200000}
        """;
    return List.of(
        post("A streamed query's body", tooLarge, "/v1/query", large),
        post("A REST body", tooLarge, QUERIES, large),
        gzipped("A REST body, in gzip", tooLarge, QUERIES, large),
        gzipped("Changes, in gzip", "is larger than", CHANGES, "{}" + " ".repeat(16 << 20)),
        post("Parts of a REST body", "JSON has more than", QUERIES, manyParts),
        post("Parts of changes", "has more than", CHANGES, manyParts),
        post("Nesting of a REST body", "nesting depth", QUERIES, "{\"a\":" + "[".repeat(1000)),
        post("Query time", "timed out", QUERIES, endless),
        new Probe("A socket's message", tooLarge, ProtocolProbes::largeMessage),
        new Probe("Queries on a socket", "already carries 64", ProtocolProbes::fullSocket),
        unread("Unread rows of running queries", 10),
        unread("Unread rows of ended queries", 1),
        new Probe("Jobs", "256 running jobs", ProtocolProbes::manyJobs),
        new Probe("Sockets", "4000 open sockets", ProtocolProbes::manySockets));
  }

  private static Probe post(String name, String refusal, String path, String body) {
    byte[] bytes = body.getBytes(UTF_8);
    return new Probe(name, refusal, trial -> trial.freshet.post(path, bytes));
  }

  private static Probe gzipped(String name, String refusal, String path, String body)
      throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(body.getBytes(UTF_8));
    }
    return new Probe(
        name,
        refusal,
        trial -> trial.freshet.post(path, bytes.toByteArray(), "Content-Encoding", "gzip"));
  }

  private static void largeMessage(Probe.Trial trial) throws IOException, InterruptedException {
    Stream socket = trial.openSocket();
    socket.send(Client.message(" ".repeat(REQUEST_BYTES)));
    socket.readThrough();
  }

  private static void fullSocket(Probe.Trial trial) throws IOException, InterruptedException {
    Stream socket = stalledSocket(trial);
    trial.restartClock();
    socket.send(Client.message("SELECT 1"));
    Result.of(socket.readThrough());
  }

  private static void manyJobs(Probe.Trial trial) throws IOException, InterruptedException {
    for (int i = 0; i < JOBS / QUERIES_ON_A_SOCKET; i++) {
      stalledSocket(trial);
    }
    trial.restartClock();
    trial.freshet.query("SELECT 1");
  }

  /// Queries whose rows, of 900 kB each, get no credit. The first to be refused says so unasked.
  private static Probe unread(String name, int rows) {
    String sql = "SELECT REPEAT('x', 900000 + n) FROM UNNEST(GENERATE_ARRAY(1, " + rows + ")) n";
    return new Probe(
        name,
        "clients have not read",
        trial -> {
          Stream socket = trial.openSocket();
          for (int i = 0; i < QUERIES_ON_A_SOCKET; i++) {
            trial.restartClock();
            socket.send(Client.message(sql).put("id", "unread" + i).put("credit", 0));
            List<JsonNode> frames = socket.readThrough("schema");
            if (frames.getLast().has("reason")) {
              Result.of(frames);
            }
          }
          Result.of(socket.readThrough());
        });
  }

  /// A socket that is full of queries, each of which waits for credit.
  private static Stream stalledSocket(Probe.Trial trial) throws IOException, InterruptedException {
    Stream socket = trial.openSocket();
    for (int i = 0; i < QUERIES_ON_A_SOCKET; i++) {
      socket.send(
          Client.message("SELECT n FROM UNNEST(GENERATE_ARRAY(1, 30000)) n")
              .put("id", "held" + i)
              .put("partials", false)
              .put("credit", 0));
      socket.readThrough("schema");
    }
    return socket;
  }

  private static void manySockets(Probe.Trial trial) throws IOException, InterruptedException {
    for (int i = 0; i < SOCKETS; i++) {
      trial.openSocket();
    }
    trial.restartClock();
    Result.of(trial.openSocket().readThrough());
  }
}
