package dev.freshet.server.change;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.TestNode;
import dev.freshet.server.change.PlainTable.Change;
import dev.freshet.server.change.PlainTable.Row;
import dev.freshet.server.json.Json;
import io.vertx.core.Vertx;
import io.vertx.junit5.VertxExtension;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// A keyed table equals a [PlainTable] after every step of a seeded history. `-Dseed=N` is the
/// first seed, `-Dseeds=N` their number, and `-Dsteps=N` the length of each history.
@ExtendWith(VertxExtension.class)
class ChangeModelTest {
  private static final String CHANGES = "/v1/projects/local/datasets/d/changes";
  private static final int KEYS = 40;
  private static final int DAYS = 5;

  /// `n` numbers the keys, and `a` and `b` follow from it. Seeds take these in turn.
  private static final List<String> PRIMARY_KEYS = List.of("n", "b, a", "b");

  private static final List<String> LAYOUTS =
      List.of(
          "PARTITION BY day",
          "PARTITION BY DATE_TRUNC(day, MONTH)",
          "PARTITION BY RANGE_BUCKET(n, GENERATE_ARRAY(0, 30, 10))",
          "CLUSTER BY note",
          "CLUSTER BY day, n");

  @TempDir Path store;
  private Vertx vertx;
  private TestNode node;
  private Random random;
  private String primaryKey;
  private PlainTable model = new PlainTable();
  private final List<Change> sent = new ArrayList<>();

  @BeforeEach
  void start(Vertx vertx) {
    this.vertx = vertx;
    node = new TestNode(vertx, store);
  }

  @AfterEach
  void stop() {
    node.close();
  }

  static IntStream seeds() {
    int first = Integer.getInteger("seed", 0);
    return IntStream.range(first, first + Integer.getInteger("seeds", 2));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theTableEqualsAPlainMap(int seed) {
    create(seed);
    for (int step = 0; step < Integer.getInteger("steps", 40); step++) {
      String done = step();
      assertThat(stored()).as("seed %s, step %s: %s", seed, step, done).isEqualTo(expected());
    }
    // Whatever happened, a new index must know every sequence number and tombstone.
    node.run("OPTIMIZE TABLE d.t");
    restart();
    send(
        sent.stream()
            .filter(it -> it.row().sequence() != null && !isPartial(it))
            .toList()
            .reversed(),
        -1);
    assertThat(stored()).as("seed %s, after old changes", seed).isEqualTo(expected());
  }

  @Test
  void aReaderSeesEachKeyOnceWhileKeysMove() {
    create(0);
    Runnable move =
        () ->
            send(
                IntStream.range(0, KEYS)
                    .filter(_ -> model.rows().isEmpty() || random.nextBoolean())
                    .mapToObj(key -> new Change("UPSERT", row(key, null, false), false, false))
                    .toList(),
                -1);
    move.run();
    CompletableFuture<Void> moves =
        CompletableFuture.runAsync(
            () -> {
              for (int round = 1; round <= Integer.getInteger("steps", 40); round++) {
                move.run();
                if (round % 10 == 0) {
                  node.run("ALTER TABLE d.t SET " + pick(LAYOUTS) + "; OPTIMIZE TABLE d.t");
                }
              }
            },
            Thread.ofPlatform()::start);
    do {
      assertThat(node.answer("SELECT COUNT(n), COUNT(DISTINCT n) FROM d.t"))
          .isEqualTo("[[\"%s\",\"%s\"]]", KEYS, KEYS);
    } while (!moves.isDone());
    moves.join();
  }

  private void create(int seed) {
    random = new Random(seed);
    primaryKey = PRIMARY_KEYS.get(seed % PRIMARY_KEYS.size());
    node.run(
        """
        CREATE TABLE d.t (n INT64, a DATE, b STRING, day DATE NOT NULL, note STRING,
          PRIMARY KEY (%s) NOT ENFORCED) PARTITION BY day
        """
            .formatted(primaryKey));
  }

  private String step() {
    int dice = random.nextInt(100);
    if (dice < 65) {
      List<Change> changes =
          IntStream.rangeClosed(0, random.nextInt(30)).mapToObj(_ -> change()).toList();
      send(changes, dice == 0 ? random.nextInt(changes.size()) : -1);
      return changes.toString();
    }
    if (dice < 69) {
      restart();
      return "restart";
    }
    String sql =
        dice < 85
            ? manipulate()
            : dice < 93 ? "OPTIMIZE TABLE d.t" : "ALTER TABLE d.t SET " + pick(LAYOUTS);
    node.run(sql);
    return sql;
  }

  /// The index goes with the process.
  private void restart() {
    node.close();
    node = new TestNode(vertx, store);
  }

  /// Changes the model, and gives the statement that does the same.
  private String manipulate() {
    Row row = row(random.nextInt(KEYS), null, false);
    String values =
        "%s, DATE '%s', '%s', DATE '%s', 'sql'"
            .formatted(row.key(), a(row), b(row), day(row.day()));
    Row inserted = new Row(row.key(), row.day(), "sql", null, false);
    Predicate<Row> some = it -> it.key() % 7 == row.key() % 7;
    String where = " WHERE MOD(n, 7) = " + row.key() % 7;
    return switch (random.nextInt(4)) {
      case 0 -> {
        model.apply(new Change(null, inserted, false, false));
        yield "INSERT d.t VALUES (" + values + ")";
      }
      case 1 -> {
        model.update(some, it -> new Row(it.key(), row.day(), it.note(), it.sequence(), false));
        yield "UPDATE d.t SET day = '" + day(row.day()) + "'" + where;
      }
      case 2 -> {
        model.delete(some);
        yield "DELETE d.t" + where;
      }
      default -> {
        if (model.rows().stream().noneMatch(it -> it.key() == row.key())) {
          model.apply(new Change(null, inserted, false, false));
        }
        model.update(
            it -> it.key() == row.key(),
            it -> new Row(it.key(), it.day(), "sql", it.sequence(), false));
        yield """
        MERGE d.t USING (SELECT %s AS k) ON n = k
        WHEN MATCHED THEN UPDATE SET note = 'sql' WHEN NOT MATCHED THEN INSERT VALUES (%s)
        """
            .formatted(row.key(), values);
      }
    };
  }

  private Change change() {
    int dice = random.nextInt(100);
    int key = random.nextInt(KEYS);
    if (dice < 20 && !sent.isEmpty()) {
      return pick(sent);
    }
    Change change;
    if (dice < 25) {
      change = new Change(null, row(key, null, false), false, false);
    } else if (dice < 45) {
      change = new Change("DELETE", row(key, sequence(), true), false, false);
    } else {
      change =
          new Change("UPSERT", row(key, sequence(), false), dice >= 90, dice >= 85 && dice < 95);
    }
    sent.add(change);
    return change;
  }

  /// Mostly rising, with ties, and often too long for the index to hold.
  private String sequence() {
    if (random.nextInt(15) == 0) {
      return null;
    }
    String first = Integer.toHexString(sent.size() / 100 + random.nextInt(2));
    return first
        + pick(List.of("", "/", "/FFFFFFFFFFFFFFF", "/FFFFFFFFFFFFFFF0/0/"))
        + random.nextInt(3);
  }

  private Row row(int key, String sequence, boolean deleted) {
    String note = random.nextInt(5) == 0 ? null : "v" + random.nextInt(1000);
    return new Row(key, random.nextInt(DAYS), note, sequence, deleted);
  }

  /// Sends changes, with a TRUNCATE before the one at `truncateAt`, and again without those
  /// refused.
  private void send(List<Change> changes, int truncateAt) {
    PlainTable next = model.copy();
    ObjectNode request = Json.object();
    ArrayNode steps = request.putArray("changes");
    ArrayNode rows = steps.addObject().put("table", "t").putArray("rows");
    List<String> refused = new ArrayList<>();
    List<Change> taken = new ArrayList<>();
    for (int i = 0; i < changes.size(); i++) {
      if (i == truncateAt) {
        next.truncate();
        refused.clear();
        steps.addObject().put("table", "t").put("truncate", true);
        rows = steps.addObject().put("table", "t").putArray("rows");
      }
      if (next.apply(changes.get(i))) {
        taken.add(changes.get(i));
      } else {
        refused.add(Integer.toString(rows.size()));
      }
      rows.add(json(changes.get(i)));
    }
    TestNode.Response response = node.post(CHANGES, request);
    assertThat(response.json().findValuesAsText("index")).as(response.body()).isEqualTo(refused);
    assertThat(response.status()).as(response.body()).isEqualTo(refused.isEmpty() ? 200 : 400);
    if (refused.isEmpty()) {
      model = next;
    } else if (truncateAt < 0) {
      assertThat(stored()).as("after a refusal").isEqualTo(expected());
      send(taken, -1);
    }
  }

  private ObjectNode json(Change change) {
    Row row = change.row();
    ObjectNode json = Json.object().put("n", row.key()).put("a", a(row)).put("b", b(row));
    if (row.deleted()) {
      json.retain(primaryKey.split(", "));
    } else {
      json.put("day", day(row.day())).put("note", row.note());
    }
    ArrayNode unchanged = json.putArray("_UNCHANGED_COLUMNS");
    if (change.keepsDay()) {
      unchanged.add("day");
      json.remove("day");
    }
    if (change.keepsNote()) {
      unchanged.add("note");
      json.remove("note");
    }
    return json.put("_CHANGE_TYPE", change.type()).put("_CHANGE_SEQUENCE_NUMBER", row.sequence());
  }

  private List<String> stored() {
    String answer = node.answer("SELECT n, a, b, day, note FROM d.t");
    assertThat(answer).startsWith("[");
    return TestNode.parse("{\"rows\":" + answer + "}")
        .get("rows")
        .valueStream()
        .map(Object::toString)
        .sorted()
        .toList();
  }

  private List<String> expected() {
    return model.rows().stream()
        .map(
            it ->
                Json.array()
                    .add("" + it.key())
                    .add(a(it))
                    .add(b(it))
                    .add(day(it.day()))
                    .add(it.note()))
        .map(Object::toString)
        .sorted()
        .toList();
  }

  private static boolean isPartial(Change change) {
    return change.keepsDay() || change.keepsNote();
  }

  private static String a(Row row) {
    return day(row.key() % 4);
  }

  /// Alone it is a key only where it has to be.
  private String b(Row row) {
    return "é".repeat(primaryKey.equals("b") ? row.key() : row.key() / 4);
  }

  private static String day(int number) {
    return LocalDate.of(2025, 1, 30).plusDays(number).toString();
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
