package dev.freshet.server.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.server.LocationOptions;
import dev.freshet.server.TestNode;
import dev.freshet.storage.location.Address;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Loads and exports by URI, through SQL and through jobs. In both, `~` is the allowed folder.
class FilesTest {
  private static final String JOBS = "/bigquery/v2/projects/local/jobs";
  private static final String EVERY_TYPE =
      """
      CREATE TABLE d.every AS
      SELECT 1 id, TRUE b, -9223372036854775808 i, 0.1 f, NUMERIC '-99999999999999999999999999999.999999999' n,
        BIGNUMERIC '-578960446186580977117854925043439539266.34992332820282019728792003956564819968' bn,
        'ø"\\n,😀' s, b'\\x00\\xff' y, DATE '0001-01-01' d, TIME '23:59:59.999999' t,
        DATETIME '9999-12-31 23:59:59.999999' dt, TIMESTAMP '1969-12-31 23:59:59.000001' ts,
        JSON '{"a":[1,null,2.5]}' j, INTERVAL '-1-2 3 -4:5:6.000007' YEAR TO SECOND iv, [1, 2] a,
        STRUCT('x' AS s, [STRUCT(DATETIME '2026-01-31 10:00:00' AS dt, [JSON 'null'] AS js), STRUCT(NULL, [])] AS r) st;
      INSERT d.every (id) VALUES (2);
      INSERT d.every (id, f, bn, s, y, j, st) VALUES (3, CAST('nan' AS FLOAT64), 1, '', b'', JSON 'null', (NULL, []))
      """;

  @TempDir static Path folder;
  private static Vertx vertx;
  private static TestNode node;

  @BeforeAll
  static void start() {
    vertx = Vertx.vertx();
    var locations = new LocationOptions(List.of(Address.of(folder)), null, null, null);
    node = new TestNode(vertx, TestNode.options(folder.resolve("store"), 0).allowing(locations));
    node.run(EVERY_TYPE);
  }

  @AfterAll
  static void stop() {
    node.close();
    vertx.close().await();
    assertThat(folder.resolve("store/staging")).isEmptyDirectory();
  }

  private static void run(String sql) {
    node.run(sql.replace("~", "file://" + folder));
  }

  private static JsonNode job(String configuration) {
    String json = "{'configuration':{" + configuration + "}}";
    JsonNode started =
        node.post(JOBS, TestNode.parse(json.replace('\'', '"').replace("~", "file://" + folder)))
            .json();
    String path = JOBS + "/" + started.at("/jobReference/jobId").asText();
    return await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(10))
        .until(() -> node.get(path).json(), job -> job.at("/status/state").asText().equals("DONE"));
  }

  private static void write(String name, String text) throws IOException {
    Files.writeString(folder.resolve(name), text.replace('\'', '"'));
  }

  private static String rows(String table) {
    return node.answer(
            "SELECT STRING_AGG(TO_JSON_STRING(t), ' ' ORDER BY TO_JSON_STRING(t)) FROM d."
                + table
                + " t")
        .replace("\\\"", "'")
        .replace('"', '\'');
  }

  private static String types(String table) {
    return node.answer(
        "SELECT STRING_AGG(column_name || ' ' || data_type, ', ' ORDER BY ordinal_position)"
            + " FROM d.INFORMATION_SCHEMA.COLUMNS WHERE table_name = '"
            + table
            + "'");
  }

  @ParameterizedTest
  @CsvSource({
    "PARQUET, NONE, false",
    "PARQUET, SNAPPY, false",
    "PARQUET, GZIP, false",
    "PARQUET, ZSTD, false",
    "AVRO, SNAPPY, false",
    "AVRO, DEFLATE, true",
    "JSON, GZIP, false"
  })
  void everyTypeSurvivesExportAndReload(String format, String compression, boolean logical) {
    String name = format + compression;
    run(
        "EXPORT DATA OPTIONS (uri = '~/%s/*', format = '%s', compression = '%s', use_avro_logical_types = %s) AS SELECT * FROM d.every"
            .formatted(name, format, compression, logical));
    if (format.equals("JSON")) {
      run("CREATE TABLE d." + name + " LIKE d.every");
    }
    run(
        "LOAD DATA INTO d.%s FROM FILES (uris = ['~/%s/*'], format = '%s')"
            .formatted(name, name, format));
    assertThat(types(name)).isEqualTo(types("every")).contains("iv INTERVAL");
    assertThat(rows(name)).isEqualTo(rows("every")).contains("ø");
    assertThat(node.answer("SELECT ARRAY_AGG(id) FROM d." + name + " WHERE j IS NULL"))
        .isEqualTo(node.answer("SELECT [2]"));
  }

  @Test
  void exportsCsvInOrderAndOverwritesOnRequest() throws IOException {
    String export =
        "EXPORT DATA OPTIONS (uri = '~/o-*.csv', header = true, field_delimiter = ';' %s) AS"
            + " SELECT id, s, ts, '=1+1' f FROM d.every ORDER BY id DESC";
    run(export.formatted(""));
    assertThat(Files.readString(folder.resolve("o-000000000000.csv")))
        .isEqualTo(
            """
            id;s;ts;f
            3;"";;'=1+1
            2;;;'=1+1
            1;"ø""
            ,😀";1969-12-31 23:59:59.000001 UTC;'=1+1
            """);
    assertThatThrownBy(() -> run(export.formatted(""))).hasMessageContaining("not empty");
    write("o-000000000007.csv", "left over");
    write("o-notes.csv", "kept");
    run(export.formatted(", overwrite = true, escape_formulas = false"));
    assertThat(folder.resolve("o-000000000000.csv")).content().contains("2;;;=1+1");
    assertThat(folder.resolve("o-000000000007.csv")).doesNotExist();
    assertThat(folder.resolve("o-notes.csv")).exists();
  }

  @Test
  void extractsAPartitionToOneFileAndNoRowsToAHeader() {
    run(
        """
        CREATE TABLE d.days (day DATE, n INT64) PARTITION BY day OPTIONS (require_partition_filter = true);
        INSERT d.days VALUES ('2026-01-30', 1), ('2026-01-31', 2);
        INSERT d.days VALUES ('2026-01-31', 3), ('2026-01-31', 4);
        DELETE d.days WHERE day = '2026-01-31' AND n = 4
        """);
    String extract =
        "'extract':{'sourceTable':{'datasetId':'d','tableId':'days$%s'},'destinationUris':['~/%1$s.csv']}";
    assertThat(
            job(extract.formatted("20260131")).at("/statistics/extract/destinationUriFileCounts"))
        .hasToString("[\"1\"]");
    assertThat(folder.resolve("20260131.csv"))
        .content()
        .hasLineCount(3)
        .startsWith("day,n\n")
        .contains("2026-01-31,2\n", "2026-01-31,3\n");
    job(extract.formatted("20260201"));
    assertThat(folder.resolve("20260201.csv")).hasContent("day,n\n");
  }

  @Test
  void infersJsonWithoutLosingAnything() throws IOException {
    write(
        "i-1.json",
        "\uFEFF{'id':1,'zip':'00501','x':1,'at':'2026-01-31','o':{'a':[1]},'any':1}\r\n\r\n");
    write(
        "i-2.json",
        "{'ID':2,'zip':'10001','x':2.5,'at':'2026-01-31T10:00:00Z','o':{'b':true},'any':{'k':[]}}");
    run("LOAD DATA INTO d.inferred FROM FILES (uris = ['~/i-*.json'], format = 'JSON')");
    assertThat(types("inferred"))
        .contains(
            "id INT64, zip STRING, x FLOAT64, at TIMESTAMP, o STRUCT<a ARRAY<INT64>, b BOOL>, any"
                + " JSON");
    assertThat(rows("inferred")).contains("'zip':'00501'", "'o':{'a':[],'b':true},'any':{'k':[]}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "CSV  | 1/x/2,2/3/\"\"                                  | line 2, column n: \"x\" is not",
        "JSON | {'n':1}/{'n':'x'}/{'n':2/{'n':3}/{'n':4} {'n':5} | line 2: field n: \"x\" is not"
      })
  void leavesOutBadRowsUpToTheLimit(String format, String lines, String cause) throws IOException {
    write("bad-1." + format, lines.replace('/', '\n'));
    write("bad-2." + format, lines.replace('/', '\n'));
    String load =
        "'load':{'destinationTable':{'datasetId':'d','tableId':'bad%s'},'sourceUris':['~/bad-*.%1$s'],'sourceFormat':'%1$s',"
            + "'schema':{'fields':[{'name':'n','type':'INT64','mode':'REQUIRED'}]},'maxBadRecords':%s}";
    assertThat(job(load.formatted(format, 5)).at("/status/errorResult/message").asText())
        .contains("more bad rows than the 5", cause);
    JsonNode done = job(load.formatted(format, 6));
    assertThat(done.at("/statistics/load/badRecords").asText()).isEqualTo("6");
    assertThat(done.at("/status/errors/0/message").asText()).contains("bad-1." + format, cause);
    assertThat(rows("bad" + format))
        .contains("{'n':1} {'n':1} {'n':3} {'n':3}")
        .doesNotContain("4");
  }

  @Test
  void settlesTheOrderOfDatesInJsonOrAsks() throws IOException {
    String load = "LOAD DATA INTO d.dates FROM FILES (uris = ['~/dates.json'], format = 'JSON' %s)";
    write("dates.json", "{'o':{'on':['03/04/2025','13/04/2025']}}");
    run(load.formatted(""));
    write("dates.json", "{'o':{'on':['05/06/2025']}}");
    assertThatThrownBy(() -> run(load.formatted(""))).hasMessageContaining("--date-order dmy");
    run(load.formatted(", date_order = 'mdy'"));
    assertThat(rows("dates")).contains("['2025-04-03','2025-04-13']", "['2025-05-06']");
  }

  @Test
  void givesDefaultsToWhatTheFilesLack() throws IOException {
    write("d.json", "{'id':1}\n{'id':2,'s':null}\n");
    write("d.csv", "id,extra\n3,x\n");
    write("jagged.csv", "5\n");
    run(
        """
        CREATE TABLE d.defaults (id INT64, s STRING DEFAULT 'usual');
        EXPORT DATA OPTIONS (uri = '~/d.parquet', format = 'PARQUET') AS SELECT 4.0 ID;
        LOAD DATA INTO d.defaults FROM FILES (uris = ['~/d.json'], format = 'JSON');
        LOAD DATA INTO d.defaults FROM FILES (uris = ['~/d.csv'], source_column_match = 'NAME', ignore_unknown_values = true);
        LOAD DATA INTO d.defaults FROM FILES (uris = ['~/d.parquet'], format = 'PARQUET');
        LOAD DATA INTO d.defaults (id INT64, s STRING) FROM FILES (uris = ['~/jagged.csv'], allow_jagged_rows = true)
        """);
    assertThat(rows("defaults"))
        .contains(
            "{'id':1,'s':'usual'} {'id':2,'s':null} {'id':3,'s':'usual'} {'id':4,'s':'usual'}"
                + " {'id':5,'s':null}");
  }

  @Test
  void addsColumnsOnRequest() throws IOException {
    write("more.json", "{'id':1,'more':true}");
    run("CREATE TABLE d.grows (id NUMERIC)");
    job(
        "'load':{'destinationTable':{'datasetId':'d','tableId':'grows'},'sourceUris':['~/more.json'],'autodetect':true,"
            + "'sourceFormat':'NEWLINE_DELIMITED_JSON','schemaUpdateOptions':['ALLOW_FIELD_ADDITION']}");
    assertThat(types("grows")).contains("id NUMERIC, more BOOL");
  }

  @Test
  void loadsAnotherWritersAvroAndRefusesItCutShort() throws IOException {
    Schema schema =
        new Schema.Parser()
            .parse(
                """
                {"type":"record","name":"R","fields":[
                  {"name":"at","type":{"type":"long","logicalType":"timestamp-millis"}},
                  {"name":"e","type":[{"type":"enum","name":"E","symbols":["A","B"]},"null"]},
                  {"name":"m","type":{"type":"map","values":"float"}},
                  {"name":"u","type":["null","int","string"]}]}
                """);
    String row = "{'at':1500,'e':{'E':'B'},'m':{'k':0.5},'u':{'string':'s'}}".replace('\'', '"');
    Path file = folder.resolve("other.avro");
    try (var out = new DataFileWriter<>(new GenericDatumWriter<>()).create(schema, file.toFile())) {
      out.append(
          new GenericDatumReader<>(schema)
              .read(null, DecoderFactory.get().jsonDecoder(schema, row)));
    }
    String load =
        "LOAD DATA OVERWRITE d.other FROM FILES (uris = ['~/other.avro'], format = 'AVRO',"
            + " enable_logical_types = true)";
    run(load);
    assertThat(rows("other"))
        .contains(
            "00:00:01.5",
            "'e':'B','m':[{'key':'k','value':0.5}],'u':{'int_value':null,'string_value':'s'}");
    byte[] whole = Files.readAllBytes(file);
    Files.write(file, Arrays.copyOf(whole, whole.length - 20));
    assertThatThrownBy(() -> run(load))
        .hasMessageEndingWith("cannot be read as Avro: it is cut short");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          LOAD DATA INTO d.x FROM FILES (uris = ['~/none-*'])                            | Not found: URI
          LOAD DATA INTO d.x FROM FILES (uris = ['~/store/*'])                           | Access Denied
          LOAD DATA INTO d.x FROM FILES (uris = ['~/array'], format = 'JSON')            | line 1: this is an array
          LOAD DATA INTO d.x FROM FILES (uris = ['~/array'], format = 'PARQUET')         | cannot be read as Parquet
          LOAD DATA INTO d.x FROM FILES (uris = ['~/cut.gz'])                            | cannot be read as gzip
          LOAD DATA INTO d.x FROM FILES (uris = ['~/array'], format = 'ORC')             | Not implemented: the file format ORC
          LOAD DATA INTO d.x FROM FILES (uris = ['~/array'], date_format = 'DD')         | Not implemented: the option date_format
          EXPORT DATA OPTIONS (uri = '~/store/x') AS SELECT 1 a                          | Access Denied
          EXPORT DATA OPTIONS (uri = '~/x') AS SELECT [1] a                              | CSV cannot hold the nested
          EXPORT DATA OPTIONS (uri = '~/x') AS SELECT 1                                  | column 1 has no name
          EXPORT DATA OPTIONS (uri = '~/x', compression = 'ZSTD') AS SELECT 1 a          | one of [NONE, GZIP]
          EXPORT DATA OPTIONS (uri = '~/x') AS SELECT 1 / (id - 3) a FROM d.every        | division by zero
          """)
  void refusesWithTheCauseAndLeavesNothing(String sql, String cause) throws IOException {
    write("array", "[{'a':1},{'a':2}]");
    Files.write(folder.resolve("cut.gz"), new byte[] {0x1f, (byte) 0x8b, 8, 0});
    assertThatThrownBy(() -> run(sql)).hasMessageContaining(cause);
    assertThat(folder.resolve("x")).doesNotExist();
    assertThatThrownBy(() -> run("SELECT * FROM d.x")).hasMessageContaining("Not found");
  }
}
