package dev.freshet.server.api.rest;

import static dev.freshet.server.api.rest.JobClient.API;
import static dev.freshet.server.api.rest.JobClient.cells;
import static dev.freshet.server.api.rest.JobClient.outcome;
import static dev.freshet.server.api.rest.JobClient.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.server.TestNode;
import dev.freshet.server.WithNode;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Queries and copies that write to a table.
class DestinationTest extends WithNode {
  private static final String APPEND = ",`writeDisposition`:`WRITE_APPEND`";
  private static final String TRUNCATE = ",`writeDisposition`:`WRITE_TRUNCATE`";

  private final JobClient jobs = new JobClient(node);

  @BeforeAll
  static void createSource() {
    node.run(
        """
        CREATE SCHEMA e;
        CREATE TABLE d.source (n INT64 PRIMARY KEY NOT ENFORCED, day DATE) PARTITION BY day;
        INSERT d.source SELECT n, DATE '2026-01-01' + MOD(n, 2) FROM UNNEST([1, 2, 3, 4, 5]) n;
        DELETE d.source WHERE n = 5;
        """);
  }

  @Test
  void followsTheDispositions() {
    assertThat(write("SELECT 1 n", "d.a", ",`createDisposition`:`CREATE_NEVER`"))
        .startsWith("notFound");
    assertThat(write("SELECT 1 n", "d.a", "")).isEqualTo("done");
    assertThat(write("SELECT 2 n", "d.a", "")).startsWith("duplicate");
    assertThat(write("SELECT 2 N", "d.a", APPEND)).isEqualTo("done");
    assertThat(rows("d.a")).isEqualTo("1 2");
    assertThat(write("SELECT n + 5 n FROM d.a", "d.a", ",`writeDisposition`:`WRITE_TRUNCATE_DATA`"))
        .isEqualTo("done");
    assertThat(rows("d.a")).isEqualTo("6 7");
    assertThat(write("SELECT 'x' s", "d.a", TRUNCATE)).isEqualTo("done");
    assertThat(write("SELECT ERROR('no') s", "d.a", TRUNCATE)).startsWith("invalidQuery");
    assertThat(write("DROP TABLE d.a", "d.a", TRUNCATE)).contains("needs a SELECT");
    assertThat(write("DROP TABLE d.a; SELECT 1", "d.a", TRUNCATE)).contains("script");
    assertThat(rows("d.a")).isEqualTo("x");
  }

  @Test
  void theResultKeepsItsOrderWhateverBecomesOfTheTable() {
    JsonNode job =
        jobs.query(
            "SELECT MOD(n, 3) m FROM UNNEST(GENERATE_ARRAY(1, 9000)) n ORDER BY n DESC",
            ",`destinationTable`:" + table("d.ordered"));
    node.run("DELETE d.ordered WHERE m = 1");

    assertThat(cells(jobs.results(job)))
        .isEqualTo(IntStream.range(0, 9000).mapToObj(i -> "" + (9000 - i) % 3).toList());
  }

  @Test
  void columnsMatchByNameAndChangeOnlyAsAllowed() {
    node.run("CREATE TABLE d.b (a INT64 NOT NULL, b STRING DEFAULT 'usual')");
    String allow = APPEND + ",`schemaUpdateOptions`:[`ALLOW_FIELD_%s`]";

    assertThat(write("SELECT 'x' b, 1 a", "d.b", APPEND)).isEqualTo("done");
    assertThat(write("SELECT 1.5 a", "d.b", APPEND)).contains("changed type");
    assertThat(write("SELECT 2 a, TRUE c", "d.b", APPEND)).contains("Cannot add fields");
    assertThat(write("SELECT 2 a, TRUE c", "d.b", allow.formatted("ADDITION"))).isEqualTo("done");
    assertThat(write("SELECT 'y' b", "d.b", APPEND)).startsWith("invalid");
    assertThat(write("SELECT 'y' b", "d.b", allow.formatted("RELAXATION"))).isEqualTo("done");
    assertThat(rows("d.b")).isEqualTo("null,y,null 1,x,null 2,usual,true");
  }

  @Test
  void aStructGainsFieldsAtItsEndAndKeepsItsLimits() {
    node.run(
        "CREATE TABLE d.s (n INT64, s ARRAY<STRUCT<a STRING(1)>>); INSERT d.s VALUES (1,"
            + " [STRUCT('x')])");
    String allow = APPEND + ",`schemaUpdateOptions`:[`ALLOW_FIELD_ADDITION`]";
    String wider = "SELECT 2 n, [STRUCT('y' AS a, 7 AS b)] s";

    assertThat(write(wider, "d.s", APPEND)).contains("Cannot add fields (field: s.b)");
    assertThat(write("SELECT [STRUCT(7 AS b, 'y' AS a)] s", "d.s", allow)).contains("changed type");
    assertThat(write(wider.replace("'y'", "'long'"), "d.s", allow)).startsWith("invalid");
    assertThat(write(wider, "d.s", allow)).isEqualTo("done");
    assertThat(rows("d.s")).isEqualTo("1,x,null 2,y,7");
  }

  @Test
  void aDecoratorReplacesOnePartitionAndTakesNoOthersRows() {
    String byDay = ",`timePartitioning`:{`field`:`day`},`clustering`:{`fields`:[`n`]}";
    assertThat(write("SELECT * FROM d.source", "d.c", byDay)).isEqualTo("done");
    String nine = "SELECT 9 n, DATE '2026-01-02' day";

    assertThat(write(nine, "d.c$20260102", "")).startsWith("duplicate");
    assertThat(write(nine, "d.c$20260101", TRUNCATE)).contains("other partitions");
    assertThat(write(nine, "d.c$202601", TRUNCATE)).contains("YYYYMMDD");
    assertThat(write(nine, "d.absent$20260102", TRUNCATE)).contains("not partitioned");
    assertThat(write(nine, "d.c$20260102", TRUNCATE)).isEqualTo("done");
    assertThat(rows("d.c")).isEqualTo("2,2026-01-01 4,2026-01-01 9,2026-01-02");
  }

  @Test
  void aDecoratorSetsTheIngestionTime() {
    assertThat(write("SELECT 1 n", "d.i$20200202", ",`timePartitioning`:{`type`:`DAY`}"))
        .isEqualTo("done");
    assertThat(copy("d.i$20200303", APPEND, "d.i$20200202")).isEqualTo("done");

    assertThat(rows("(SELECT _PARTITIONDATE AS day, n FROM d.i)"))
        .isEqualTo("2020-02-02,1 2020-03-03,1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"d", "e"})
  void aCopyHasTheLiveRowsAndTheLayoutAndGoesItsOwnWay(String dataset) {
    String name = dataset + ".copy";
    assertThat(copy(name, "", "d.source")).isEqualTo("done");
    assertThat(copy(name, "", "d.source")).startsWith("duplicate");
    assertThat(copy(name, APPEND, "d.source")).isEqualTo("done");
    node.run("DELETE " + name + " WHERE n > 2");

    assertThat(rows("(SELECT n FROM " + name + ")")).isEqualTo("1 1 2 2");
    assertThat(rows("(SELECT n FROM d.source)")).isEqualTo("1 2 3 4");
    JsonNode copy = node.get(API + "datasets/" + dataset + "/tables/copy").json();
    assertThat(copy.at("/tableConstraints/primaryKey/columns/0").asText()).isEqualTo("n");
    assertThat(copy.at("/timePartitioning/field").asText()).isEqualTo("day");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          d | true  | SELECT 1
          e | true  | SELECT 1
          e | true  | CREATE TABLE e.replica LIKE d.keyed
          e | true  | CREATE TABLE e.replica (v STRING, id INT64 PRIMARY KEY NOT ENFORCED)
          d | false | CREATE TABLE d.replica COPY d.keyed
          e | false | CREATE TABLE e.replica COPY d.keyed
          e | false | CREATE SNAPSHOT TABLE e.saved CLONE d.keyed; CREATE TABLE e.replica CLONE e.saved
          """)
  void aCopyOfAKeyedTableIgnoresTheChangesThatItsSourceWould(
      String dataset, boolean byJob, String sql) {
    String source = "keyed";
    node.run("DROP TABLE IF EXISTS " + dataset + ".replica");
    node.run(
        "CREATE OR REPLACE TABLE d.keyed (id INT64 PRIMARY KEY NOT ENFORCED, v STRING NOT NULL)");
    change("d", source, "UPSERT", 1, "B");
    change("d", source, "DELETE", 2, "B");
    node.run(sql);
    if (byJob) {
      assertThat(copy(dataset + ".replica", "", "d." + source)).isEqualTo("done");
    }

    for (int id = 1; id <= 3; id++) {
      change(dataset, "replica", "UPSERT", id, "A");
    }
    assertThat(rows("(SELECT id, v FROM " + dataset + ".replica)")).isEqualTo("1,B 3,A");
  }

  @Test
  void aLargeResultMayHaveTheNamesOfHiddenColumns() {
    JsonNode job =
        jobs.query(
            "SELECT n _PARTITIONTIME, -n _CHANGE_TYPE, 1 _CHANGE_SEQUENCE_NUMBER, 2"
                + " _TOMBSTONE_TIME, 3 _TABLE_SUFFIX, 4 _ROW_ADDRESS FROM UNNEST(GENERATE_ARRAY(1,"
                + " 70000)) n ORDER BY n",
            "");
    assertThat(cells(node.get(API + "queries/" + JobClient.id(job) + "?startIndex=69999").json()))
        .containsExactly("70000", "-70000", "1", "2", "3", "4");
    String stored = "_results." + job.at("/configuration/query/destinationTable/tableId").asText();
    assertThat(
            rows("(SELECT * FROM " + stored + " WHERE _PARTITIONTIME = 9 AND _TABLE_SUFFIX = 3)"))
        .isEqualTo("9,-9,1,2,3,4");
  }

  @Test
  void aCopyJoinsSourcesWhoseColumnsMatchByName() {
    node.run(
        """
        CREATE TABLE e.turned AS SELECT DATE '2026-03-03' day, 7 n;
        CREATE TABLE e.other AS SELECT 'x' n
        """);

    assertThat(copy("d.all", "", "d.source", "e.other")).contains("changed type");
    assertThat(copy("d.all", "", "d.source", "e.absent")).startsWith("notFound");
    assertThat(copy("d.all", "", "d.source$20260102", "e.turned")).isEqualTo("done");
    assertThat(rows("d.all")).isEqualTo("1,2026-01-02 3,2026-01-02 7,2026-03-03");
    assertThat(copy("d.all", TRUNCATE, "d.all$20260303")).isEqualTo("done");
    assertThat(rows("d.all")).isEqualTo("7,2026-03-03");
  }

  @Test
  void aCopyBringsBackADroppedTable() {
    node.run("CREATE TABLE d.dropped AS SELECT 1 n");
    long then =
        node.get(API + "datasets/d/tables/dropped").json().path("lastModifiedTime").asLong();
    await().until(() -> System.currentTimeMillis() > then);
    node.run("DROP TABLE d.dropped");

    assertThat(copy("d.back", "", "d.dropped@" + then)).isEqualTo("done");
    assertThat(rows("d.back")).isEqualTo("1");
  }

  private static void change(String dataset, String name, String type, int id, String sequence) {
    String changes =
        "{`changes`:[{`table`:`%s`,`rows`:[{`id`:%s,`v`:`%s`,`_CHANGE_TYPE`:`%s`,`_CHANGE_SEQUENCE_NUMBER`:`%3$s`}]}]}"
            .formatted(name, id, sequence, type);
    TestNode.Response reply =
        node.post("/v1/projects/local/datasets/" + dataset + "/changes", JobClient.json(changes));
    assertThat(reply.status()).as(reply.body()).isEqualTo(200);
  }

  private String write(String sql, String name, String options) {
    return outcome(jobs.query(sql, ",`destinationTable`:" + table(name) + options));
  }

  private String copy(String name, String options, String... sources) {
    List<String> tables = Stream.of(sources).map(JobClient::table).toList();
    return outcome(
        jobs.run(
            "`copy`:{`sourceTables`:%s,`destinationTable`:%s%s}"
                .formatted(tables, table(name), options)));
  }

  private static String rows(String source) {
    return node.answer("SELECT * FROM " + source + " ORDER BY 1")
        .replace("],[", " ")
        .replaceAll("[\\[\\]\"]", "");
  }
}
