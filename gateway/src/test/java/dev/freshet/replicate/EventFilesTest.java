package dev.freshet.replicate;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.replicate.files.FileStream;
import dev.freshet.storage.location.Address;
import dev.freshet.storage.location.Locations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EventFilesTest {
  private static final String EVENT =
      """
      {"uuid":"%s","source_timestamp":"2026-01-31T12:00:00.000Z","read_method":"%s","sort_keys":%s,\
      "source_metadata":{"table":"%s","change_type":"%s","primary_keys":%s},"payload":%s}\
      """;

  @TempDir static Path store;
  private static Replicating freshet;
  @TempDir Path folder;

  @BeforeAll
  static void start() {
    freshet = new Replicating(store);
  }

  @AfterAll
  static void stop() {
    freshet.close();
  }

  @Test
  void shuffledAndRepeatedEventsWithABackfillAmongThemGiveTheSourcesRows() throws IOException {
    Random random = new Random(7);
    Map<Integer, Integer> source = new TreeMap<>();
    List<String> events = new ArrayList<>();
    for (int step = 1; step <= 2000; step++) {
      int id = random.nextInt(100);
      // In one millisecond, with positions whose text does not sort as their numbers do.
      String order = "[1000,\"%X/%X\"]".formatted(step / 100, step % 100);
      String type =
          !source.containsKey(id) ? "INSERT" : random.nextInt(3) == 0 ? "DELETE" : "UPDATE";
      source.put(id, step);
      String row = "{\"id\":%d,\"n\":%d}".formatted(id, step);
      events.add(EVENT.formatted(step, "postgres-cdc-wal", order, "t", type, "[\"id\"]", row));
      events.add(
          EVENT.formatted("k" + step, "postgres-cdc-wal", order, "keyless", type, "[]", row));
      if (type.equals("DELETE")) {
        source.remove(id);
      }
    }
    for (int id = 0; id < 110; id++) {
      events.add(
          EVENT.formatted(
              "b" + id,
              "postgresql-backfill",
              "[1000,\"\"]",
              "t",
              "INSERT",
              "[\"id\"]",
              "{\"id\":" + id + ",\"n\":0}"));
      if (id >= 100) {
        source.put(id, 0);
      }
    }
    events.addAll(List.copyOf(events.subList(500, 2500)));
    Collections.shuffle(events, random);
    for (int part = 0; part < 10; part++) {
      Path file =
          Files.createDirectories(folder.resolve("2026/01/" + random.nextInt(31)))
              .resolve(part + ".jsonl");
      Files.write(file, events.subList(events.size() * part / 10, events.size() * (part + 1) / 10));
      if (part % 3 == 0) {
        run("shuffled");
      }
    }

    assertThat(freshet.rows("SELECT id, n FROM shuffled.t ORDER BY id"))
        .isEqualTo(
            source.entrySet().stream()
                .map(row -> "[" + row.getKey() + "," + row.getValue() + "]")
                .collect(joining(",", "[", "]")));
    assertThat(freshet.rows("SELECT COUNT(*), COUNT(DISTINCT n) FROM shuffled.keyless"))
        .isEqualTo("[[2000,2000]]");
  }

  @Test
  void jsonColumnsAppearAndWidenAndAFileThatIsStillBeingWrittenLosesNothing() throws IOException {
    String last = event(3, "{\"id\":3,\"n\":1,\"at\":null}");
    Path file = folder.resolve("a.json");
    Files.writeString(
        file,
        String.join(
            "\r\n",
            "\uFEFF" + event(1, "{\"id\":1,\"n\":1,\"at\":null}"),
            "nonsense",
            event(
                2,
                "{\"id\":2,\"n\":0.10000000000000000001,\"at\":\"2026-01-31T12:00:00.000Z\",\"doc\":{\"a\":1}}"),
            event(4, "{\"id\":4,\"n\":\"many\"}"),
            last.substring(0, 40)));
    assertThatThrownBy(() -> run("growing")).hasMessageContaining("a.json: its last line");
    Files.writeString(file, last.substring(40), StandardOpenOption.APPEND);
    run("growing");

    assertThat(freshet.rows("SELECT id, n, `at`, JSON_VALUE(doc.a) FROM growing.t ORDER BY id"))
        .isEqualTo(
            "[[1,1,null,null],[2,0.10000000000000000001,2026-01-31T12:00:00Z,1],[3,1,null,null]]");
    assertThat(freshet.rows("SELECT cause FROM growing._dead_letters ORDER BY id"))
        .containsSubsequence("not a JSON object", "many");

    freshet.node.run("DROP TABLE growing.t");
    assertThatThrownBy(() -> run("growing")).hasMessageContaining("--resync-all");
    run("growing", "resync-all");
    assertThat(
            freshet.rows(
                "SELECT COUNT(*), (SELECT COUNT(*) FROM growing._dead_letters) FROM growing.t"))
        .isEqualTo("[[3,2]]");
  }

  @Test
  void avroHasItsDeclaredTypesAndBinlogFilesSortByNumber() throws IOException {
    Schema schema =
        new Schema.Parser()
            .parse(
                """
                {"type":"record","name":"e","fields":[{"name":"uuid","type":"string"},
                 {"name":"source_timestamp","type":{"type":"long","logicalType":"timestamp-millis"}},
                 {"name":"sort_keys","type":{"type":"array","items":["string","long"]}},
                 {"name":"source_metadata","type":{"type":"record","name":"m","fields":[{"name":"table","type":"string"},
                   {"name":"change_type","type":"string"},{"name":"primary_keys","type":{"type":"array","items":"string"}}]}},
                 {"name":"payload","type":{"type":"record","name":"p","fields":[{"name":"id","type":"int"},
                   {"name":"price","type":["null",{"type":"bytes","logicalType":"decimal","precision":5,"scale":2}]},
                   {"name":"civil","type":{"type":"record","name":"datetime","fields":[{"name":"date","type":{"type":"int","logicalType":"date"}},
                     {"name":"time","type":{"type":"long","logicalType":"time-micros"}}]}}]}}]}\
                """);
    String event =
        """
        {"uuid":"u","source_timestamp":5,"sort_keys":[{"long":5},{"string":"mysql-bin.%s"},{"long":4}],
         "source_metadata":{"table":"t","change_type":"UPDATE-INSERT","primary_keys":["id"]},
         "payload":{"id":1,"price":{"bytes":"%s"},"civil":{"date":1,"time":1}}}\
        """;
    try (var writer =
        new DataFileWriter<Object>(new GenericDatumWriter<>())
            .create(schema, folder.resolve("a.avro").toFile())) {
      for (String json :
          List.of(event.formatted("1000000", "\\u00ff"), event.formatted("999999", "\\u0001"))) {
        writer.append(
            new GenericDatumReader<>(schema)
                .read(null, DecoderFactory.get().jsonDecoder(schema, json)));
      }
    }
    run("avro");
    assertThat(freshet.rows("SELECT * FROM avro.t"))
        .isEqualTo("[[1,-0.01,1970-01-02T00:00:00.000001]]");
  }

  private static String event(int order, String row) {
    return EVENT.formatted(
        order, "mysql-cdc-binlog", "[" + order + "]", "t", "INSERT", "[\"id\"]", row);
  }

  private void run(String dataset, String... flags) {
    Address address = Address.of(folder);
    try (Locations disk = new Locations(List.of(address), List.of(), null)) {
      new FileStream(disk, address, freshet.claim(dataset, _ -> {}), Replicating.once(flags)).run();
    }
  }
}
