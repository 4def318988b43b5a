package dev.freshet.loadtests.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.loadtests.client.Client;
import dev.freshet.loadtests.client.Result;
import dev.freshet.loadtests.client.Stream;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;

/// What the soak's clients do. Each checks its answers, and the data stays the same size.
final class Activities implements AutoCloseable {
  private static final int FACTS = 200_000;
  private static final int KEYS = 5_000;
  private static final int CHANGES_A_REQUEST = 100;

  /// The history of jobs grows to this bound, so long queries fill it before the run begins.
  private static final int HISTORY_BYTES = 64 << 20;

  private static final String LONG_COMMENT = "-- " + "x".repeat(200_000);

  /// Old versions go quickly, so that the store reaches its steady size early in the run.
  private static final String SET_UP =
      """
      CREATE SCHEMA soak OPTIONS (retention_seconds = 60);
      CREATE TABLE soak.facts AS
        SELECT n, MOD(n, 100) AS kind FROM UNNEST(GENERATE_ARRAY(0, %d - 1)) n;
      CREATE TABLE soak.kinds AS
        SELECT kind, FORMAT('kind %%d', kind) AS name FROM UNNEST(GENERATE_ARRAY(0, 99)) kind;
      CREATE TABLE soak.keyed (id INT64, amount INT64, PRIMARY KEY (id) NOT ENFORCED);
      CREATE TABLE soak.counter AS SELECT 0 AS turns;
      """
          .formatted(FACTS);

  /// One turn of an activity. Its turns never overlap.
  interface Turn {
    void take(int number) throws IOException, InterruptedException;
  }

  record Activity(String name, int turnsASecond, Turn turn) {}

  private final Client freshet;
  private final Stream socket;
  private final Random random = new Random(0);
  private final Map<Integer, Integer> amounts = new HashMap<>();

  Activities(Client freshet) throws IOException, InterruptedException {
    this.freshet = freshet;
    freshet.query(SET_UP);
    for (int job = 0; job < HISTORY_BYTES / LONG_COMMENT.length(); job++) {
      freshet.query("SELECT 1 " + LONG_COMMENT);
    }
    socket = freshet.stream();
  }

  List<Activity> all() {
    return List.of(
        new Activity("Lookup", 20, this::lookUp),
        new Activity("Join", 3, this::join),
        new Activity("REST job", 3, this::restJob),
        new Activity("Changes", 3, _ -> change()),
        new Activity("Script", 1, this::script),
        new Activity("Cancel", 1, _ -> cancel()),
        new Activity("Drop", 2, this::drop));
  }

  private void lookUp(int turn) throws IOException, InterruptedException {
    int from = turn % (FACTS - 1000);
    String sql = "SELECT COUNT(*) FROM soak.facts WHERE n BETWEEN " + from + " AND " + (from + 999);
    expect(1000L, freshet.query(sql).onlyLong());
  }

  private void join(int turn) throws IOException, InterruptedException {
    socket.send(
        Client.message(
            """
            SELECT COUNT(*) FROM soak.facts JOIN soak.kinds USING (kind)
            WHERE kind >= %d GROUP BY name ORDER BY name LIMIT 1
            """
                .formatted(turn % 100)));
    expect(FACTS / 100L, Result.of(socket.readThrough()).onlyLong());
  }

  private void restJob(int turn) throws IOException, InterruptedException {
    String body =
        "{\"query\":\"SELECT MAX(kind) + %d FROM soak.kinds\",\"timeoutMs\":200000}"
            .formatted(turn);
    JsonNode reply = freshet.post("/bigquery/v2/projects/local/queries", body.getBytes(UTF_8));
    expect(99L + turn, reply.at("/rows/0/f/0/v").asLong());
  }

  private void change() throws IOException, InterruptedException {
    var body = new StringJoiner(",", "{\"changes\":[{\"table\":\"keyed\",\"rows\":[", "]}]}");
    for (int i = 0; i < CHANGES_A_REQUEST; i++) {
      int id = random.nextInt(KEYS);
      if (i % 10 == 0) {
        amounts.remove(id);
        body.add("{\"id\":%d,\"_CHANGE_TYPE\":\"DELETE\"}".formatted(id));
      } else {
        int amount = random.nextInt(1000);
        amounts.put(id, amount);
        body.add("{\"id\":%d,\"amount\":%d,\"_CHANGE_TYPE\":\"UPSERT\"}".formatted(id, amount));
      }
    }
    freshet.post("/v1/projects/local/datasets/soak/changes", body.toString().getBytes(UTF_8));
    expect(
        amounts.values().stream().mapToLong(amount -> amount).sum(),
        freshet.query("SELECT SUM(amount) FROM soak.keyed").onlyLong());
  }

  private void script(int turn) throws IOException, InterruptedException {
    String sql =
        """
        CREATE TEMP TABLE step AS SELECT 1 AS size;
        UPDATE soak.counter SET turns = turns + (SELECT size FROM step) WHERE TRUE;
        SELECT turns FROM soak.counter
        """;
    expect(turn + 1L, freshet.query(sql).onlyLong());
  }

  private void cancel() throws IOException, InterruptedException {
    try (Stream stream = freshet.stream()) {
      stream.send(
          Client.message("SELECT a.n FROM soak.facts a, soak.facts b WHERE MOD(a.n + b.n, 7) = 8"));
      stream.readThrough("schema");
      Thread.sleep(10); // Long enough for the join to hold memory.
      stream.cancel();
      expect("stopped", stream.readThrough().getLast().path("reason").asText());
    }
  }

  /// Dies in the middle of a large result, or while watching the table that changes.
  private void drop(int turn) throws IOException, InterruptedException {
    try (Stream stream = freshet.stream()) {
      stream.send(
          turn % 2 == 0
              ? Client.message("SELECT * FROM soak.facts").put("credit", 2)
              : Client.message("SELECT COUNT(*) FROM soak.keyed").put("live", true));
      expect("rows", stream.readThrough("rows").getLast().path("type").asText());
    }
  }

  private static void expect(Object expected, Object found) throws IOException {
    if (!expected.equals(found)) {
      throw new IOException("Expected " + expected + ", and the server gave " + found);
    }
  }

  @Override
  public void close() {
    socket.close();
  }
}
