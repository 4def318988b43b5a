package dev.freshet.server.api.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.TestNode;
import dev.freshet.server.TestNode.Response;
import dev.freshet.server.WithNode;
import dev.freshet.server.resource.DatasetResource;
import dev.freshet.server.resource.Edit;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Option;
import dev.freshet.storage.table.Times;
import io.vertx.core.http.HttpMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Datasets, tables and their rows. JSON is written here with single quotes.
class ResourceRoutesTest extends WithNode {
  private static final String PROJECTS = "/bigquery/v2/projects";
  private static final String DATASETS = PROJECTS + "/local/datasets";
  private static final String TABLES = DATASETS + "/d/tables";

  @BeforeAll
  static void createTables() {
    node.run(
        """
        CREATE TABLE d.fixed (id INT64 NOT NULL, day DATE, note STRING) PARTITION BY day;
        CREATE TABLE d.plain (n INT64);
        CREATE VIEW d.seen AS SELECT id FROM d.fixed
        """);
  }

  private static Response call(String verb, String uri, String body, Map<String, String> headers) {
    byte[] json = body.replace('\'', '"').getBytes(UTF_8);
    return node.send(HttpMethod.valueOf(verb), uri, headers, json);
  }

  private static JsonNode ok(String verb, String uri, String body) {
    Response response = call(verb, uri, body, Map.of());
    assertThat(response.status()).as(response.body()).isEqualTo(200);
    return response.json();
  }

  private static JsonNode get(String uri) {
    return ok("GET", uri, "");
  }

  private static Response delete(String uri) {
    return call("DELETE", uri, "", Map.of());
  }

  private static void assertHas(JsonNode resource, String fields) {
    for (var field : TestNode.parse(fields.replace('\'', '"')).properties()) {
      JsonNode actual = resource.get(field.getKey());
      assertThat(actual)
          .as(field.getKey())
          .isEqualTo(field.getValue().isNull() ? null : field.getValue());
    }
  }

  @Nested
  class Datasets {
    @Test
    void patchKeepsWhatItLeavesOutAndUpdateClearsIt() {
      String made =
          """
          {'datasetReference':{'projectId':'local','datasetId':'shop'},'location':'EU',
           'description':'Sales','labels':{'a':'1','b':'2'},'maxTimeTravelHours':'48',
           'defaultTableExpirationMs':'3600000','access':[{'role':'READER','userByEmail':'ada@shop.test'}]}
          """;
      JsonNode inserted = ok("POST", DATASETS, made);
      assertHas(inserted, made);
      assertThat(get(DATASETS + "/shop")).isEqualTo(inserted);

      node.run("CREATE TABLE shop.t (n INT64)");
      JsonNode table = get(DATASETS + "/shop/tables/t");
      assertThat(table.path("expirationTime").asLong() - table.path("creationTime").asLong())
          .isEqualTo(3_600_000);
      assertHas(table, "{'location':'EU'}");

      assertHas(
          ok(
              "PATCH",
              DATASETS + "/shop",
              "{'labels':{'a':null,'c':''},'defaultTableExpirationMs':0}"),
          """
          {'labels':{'b':'2','c':''},'defaultTableExpirationMs':null,'description':'Sales',
           'maxTimeTravelHours':'48'}
          """);
      assertHas(
          ok("PATCH", DATASETS + "/shop?updateMode=UPDATE_ACL", "{'access':[],'description':'x'}"),
          "{'access':[],'description':'Sales'}");
      ok("PUT", DATASETS + "/shop", "{'friendlyName':'Shop'}");
      assertHas(
          get(DATASETS + "/shop"),
          "{'friendlyName':'Shop','description':null,'labels':null,'location':'EU'}");

      assertThat(delete(DATASETS + "/shop").error()).startsWith("400 resourceInUse");
      assertThat(delete(DATASETS + "/shop?deleteContents=true").status()).isEqualTo(204);
      assertThat(node.get(DATASETS + "/shop").status()).isEqualTo(404);
    }

    @Test
    void sendingBackTheHoursKeepsAWindowInSeconds() {
      Metadata brief = Metadata.NONE.with(Option.RETENTION_SECONDS, 5400L);
      var dataset = new DatasetResource(new DatasetName("p", "d"), brief, Times.NONE);
      ObjectNode json = dataset.toJson();

      assertThat(dataset.edited(new Edit(json, false, ""))).isEqualTo(brief);
      json.put("maxTimeTravelHours", 48);
      assertThat(dataset.edited(new Edit(json, false, "")).retention()).hasHours(48);
    }

    @Test
    void listsByLabelAndByPage() {
      String list = PROJECTS + "/labelled/datasets";
      for (String name : List.of("_hidden", "a", "b", "c")) {
        String labels = name.equals("b") ? "{'env':'dev'}" : "{'env':'prod','live':''}";
        ok(
            "POST",
            list,
            "{'datasetReference':{'datasetId':'%s'},'labels':%s}".formatted(name, labels));
      }

      assertThat(names(list)).containsExactly("a", "b", "c");
      assertThat(names(list + "?all=True")).containsExactly("_hidden", "a", "b", "c");
      assertThat(names(list + "?filter=labels.env:prod+labels.live")).containsExactly("a", "c");
      assertThat(get(PROJECTS).findValuesAsText("projectId")).containsExactly("labelled", "local");

      String token = get(list + "?maxResults=2").path("nextPageToken").asText();
      delete(list + "/a");
      JsonNode last = get(list + "?maxResults=2&pageToken=" + token);
      assertThat(last.findValuesAsText("datasetId")).containsExactly("c");
      assertHas(last, "{'nextPageToken':null}");
    }

    private static List<String> names(String uri) {
      return get(uri).findValuesAsText("datasetId");
    }
  }

  @Nested
  class Tables {
    @Test
    void aTableComesBackAsItWasSentAndActsAsDefined() {
      String made =
          """
          {'tableReference':{'projectId':'local','datasetId':'d','tableId':'orders é'},
           'schema':{'fields':[
             {'name':'id','type':'INTEGER','mode':'REQUIRED','description':'Unique'},
             {'name':'placed','type':'TIMESTAMP','mode':'NULLABLE'},
             {'name':'fee','type':'NUMERIC','mode':'NULLABLE','precision':'5','scale':'2',
              'defaultValueExpression':'1.5'}]},
           'timePartitioning':{'type':'MONTH','field':'placed','expirationMs':'9000000000000'},
           'clustering':{'fields':['id']},'requirePartitionFilter':true,
           'expirationTime':'9000000000000','maxStaleness':'0-0 0 0:15:0','labels':{'a':'1'},
           'tableConstraints':{'primaryKey':{'columns':['id']},'foreignKeys':[{'name':'fk',
             'referencedTable':{'projectId':'local','datasetId':'d','tableId':'fixed'},
             'columnReferences':[{'referencingColumn':'id','referencedColumn':'id'}]}]}}
          """;
      String uri = TABLES + "/orders%20%C3%A9";

      JsonNode inserted = ok("POST", TABLES, made);
      assertHas(inserted, made);
      assertThat(get(uri)).isEqualTo(inserted);
      assertThat(inserted.path("selfLink").asText()).endsWith(uri);
      assertHas(ok("PUT", uri, inserted.toString()), made);

      node.run("INSERT d.`orders é` (id, placed) VALUES (1, '2026-01-31')");
      assertThat(node.answer("SELECT fee FROM d.`orders é`")).contains("without a filter");
      assertHas(get(uri), "{'numRows':'1','numBytes':'32','numPartitions':'1'}");
      ok("PATCH", uri, "{'timePartitioning':{'requirePartitionFilter':false}}");
      assertThat(node.answer("SELECT fee FROM d.`orders é`")).isEqualTo("[[\"1.5\"]]");

      ok("PATCH", uri, "{'expirationTime':'1000'}");
      assertThat(node.get(uri).status()).isEqualTo(404);
    }

    @ParameterizedTest
    @CsvSource(
        delimiter = '|',
        quoteCharacter = '"',
        textBlock =
            """
            ingested | 'timePartitioning':{'type':'HOUR'}
            ranged   | 'rangePartitioning':{'field':'n','range':{'start':'-5','end':'9','interval':'2'}}
            """)
    void keepsOtherPartitionings(String name, String partitioning) {
      ok(
          "POST",
          TABLES,
          "{'tableReference':{'tableId':'%s'},'schema':{'fields':[{'name':'n','type':'int64'}]},%s}"
              .formatted(name, partitioning));

      assertHas(
          ok("PATCH", TABLES + "/" + name, "{'schema':null,'resourceTags':{}}"),
          "{" + partitioning + "}");
    }

    @Test
    void aNewSchemaKeepsOldRowsUnderTheirNames() {
      node.run(
          """
          CREATE TABLE d.grown (gone INT64, day DATE, who STRUCT<name STRING>) PARTITION BY day;
          INSERT d.grown VALUES (0, '2026-01-31', STRUCT('Ada'));
          ALTER TABLE d.grown DROP COLUMN gone
          """);

      ok(
          "PATCH",
          TABLES + "/grown",
          """
          {'clustering':{'fields':['n']},'tableConstraints':{'primaryKey':{'columns':['day']}},
           'schema':{'fields':[{'name':'n','type':'INTEGER'},{'name':'day','type':'DATE'},
             {'name':'who','type':'RECORD','fields':[
               {'name':'name','type':'STRING'},{'name':'age','type':'INTEGER'}]}]}}
          """);

      assertThat(node.answer("SELECT n, day, who FROM d.grown"))
          .isEqualTo("[[null,\"2026-01-31\",[\"Ada\",null]]]");
      assertHas(
          get(TABLES + "/grown"),
          """
          {'clustering':{'fields':['n']},'tableConstraints':{'primaryKey':{'columns':['day']}},
           'timePartitioning':{'type':'DAY','field':'day'}}
          """);
    }

    @Test
    void aTableWithNoSchemaTakesTheFirstThatItIsGiven() {
      ok(
          "POST",
          TABLES,
          "{'tableReference':{'tableId':'bare'},'description':'Kept','timePartitioning':{'type':'DAY'}}");
      ok("POST", TABLES, "{'tableReference':{'tableId':'later'}}");
      assertHas(get(TABLES + "/bare/data"), "{'totalRows':'0'}");
      assertThat(node.answer("SELECT * FROM d.bare")).contains("does not have a schema");
      assertThat(
              call("POST", TABLES + "/bare/insertAll", "{'rows':[{'json':{}}]}", Map.of()).error())
          .contains("does not have a schema");

      ok(
          "POST",
          PROJECTS + "/local/queries",
          """
          {'query':'SELECT 1 AS n','writeDisposition':'WRITE_APPEND',
           'destinationTable':{'datasetId':'d','tableId':'bare'}}
          """);
      ok(
          "PATCH",
          TABLES + "/later",
          "{'schema':{'fields':[{'name':'n','type':'INT64','mode':'REQUIRED'}]}}");

      assertHas(get(TABLES + "/bare"), "{'description':'Kept','timePartitioning':{'type':'DAY'}}");
      node.run("INSERT d.later SELECT n + 1 FROM d.bare");
      assertThat(node.answer("SELECT n FROM d.later")).isEqualTo("[[\"2\"]]");
    }

    @Test
    void anEtagOutlastsWritesButNotAChangeOfDefinition() {
      node.run("CREATE TABLE d.tagged (n INT64)");
      var ifMatch = Map.of("If-Match", get(TABLES + "/tagged").path("etag").asText());
      node.run("INSERT d.tagged VALUES (1)");

      assertThat(call("PATCH", TABLES + "/tagged", "{'description':'a'}", ifMatch).status())
          .isEqualTo(200);
      assertThat(call("PATCH", TABLES + "/tagged", "{'description':'b'}", ifMatch).error())
          .startsWith("412 conditionNotMet");
      assertHas(get(TABLES + "/tagged"), "{'description':'a'}");
    }

    @Test
    void aColumnKeepsItsRoundingModeOrTakesTheTables() {
      JsonNode table =
          ok(
              "POST",
              TABLES,
              """
              {'tableReference':{'tableId':'rounded'},'defaultRoundingMode':'ROUND_HALF_EVEN',
               'schema':{'fields':[{'name':'a','type':'BIGNUMERIC','precision':'50','scale':'20'},
                 {'name':'b','type':'NUMERIC','roundingMode':'ROUND_HALF_AWAY_FROM_ZERO'}]}}
              """);

      assertThat(table.path("defaultRoundingMode").asText()).isEqualTo("ROUND_HALF_EVEN");
      assertThat(table.findValuesAsText("roundingMode"))
          .containsExactly("ROUND_HALF_EVEN", "ROUND_HALF_AWAY_FROM_ZERO");
    }

    @Test
    void aViewTakesItsSchemaFromItsQuery() {
      String uri = TABLES + "/v";
      ok("POST", TABLES, "{'tableReference':{'tableId':'v'},'view':{'query':'SELECT 1 AS a'}}");
      ok("PATCH", uri, "{'schema':{'fields':[{'name':'a','type':'INTEGER','description':'One'}]}}");

      assertHas(
          ok("PATCH", uri, "{'view':{'query':'SELECT 2 AS a, TRUE AS b'}}"),
          """
          {'type':'VIEW','schema':{'fields':[
            {'name':'a','type':'INTEGER','mode':'NULLABLE','description':'One'},
            {'name':'b','type':'BOOLEAN','mode':'NULLABLE'}]}}
          """);
      assertThat(node.answer("SELECT * FROM d.v")).isEqualTo("[[\"2\",true]]");
    }

    @Test
    void aDecoratorNamesOnePartition() {
      node.run(
          """
          CREATE TABLE d.days (day DATE, n INT64) PARTITION BY day;
          INSERT d.days VALUES ('2026-01-30', 1), ('2026-01-31', 2), (NULL, 3), ('2026-01-31', 4)
          """);
      String day = TABLES + "/days$20260131";

      assertHas(get(day), "{'numRows':'2','numBytes':'32'}");
      assertThat(values(get(day + "/data?selectedFields=n"))).containsExactlyInAnyOrder("2", "4");
      assertThat(values(get(TABLES + "/days%24__NULL__/data?selectedFields=n")))
          .containsExactly("3");
      assertThat(delete(day).status()).isEqualTo(204);
      assertThat(node.answer("SELECT n FROM d.days ORDER BY n")).isEqualTo("[[\"1\"],[\"3\"]]");
      assertHas(get(TABLES + "/days"), "{'numRows':'2','numBytes':'24','numPartitions':'2'}");
    }
  }

  @Nested
  class Rows {
    @Test
    void pagesAddUpToTheTableAsItWasAtTheFirst() {
      node.run(
          """
          CREATE TABLE d.busy AS SELECT n FROM UNNEST(GENERATE_ARRAY(1, 6)) n;
          INSERT d.busy VALUES (7), (8);
          DELETE d.busy WHERE n = 2
          """);
      String uri = TABLES + "/busy/data?maxResults=3";
      JsonNode page = get(uri);
      List<String> seen = new ArrayList<>(values(page));
      assertThat(values(get(uri + "&startIndex=1"))).startsWith(seen.get(1), seen.get(2));

      node.run("DELETE d.busy WHERE n < 5; INSERT d.busy VALUES (9); OPTIMIZE TABLE d.busy");
      while (page.has("pageToken")) {
        page = get(uri + "&pageToken=" + page.path("pageToken").asText());
        assertHas(page, "{'totalRows':'7'}");
        seen.addAll(values(page));
      }

      assertThat(seen).containsExactlyInAnyOrder("1", "3", "4", "5", "6", "7", "8");
      assertHas(get(uri + "&startIndex=99"), "{'totalRows':'5','rows':null,'pageToken':null}");
    }

    @Test
    void leavesOutExpiredPartitions() {
      node.run(
          """
          CREATE TABLE d.aging (day DATE) PARTITION BY day;
          INSERT d.aging VALUES ('2001-01-01'), ('2101-01-01')
          """);

      JsonNode table = ok("PATCH", TABLES + "/aging", "{'timePartitioning':{'expirationMs':'1'}}");

      assertHas(table, "{'numRows':'1','numPartitions':'1'}");
      assertThat(values(get(TABLES + "/aging/data"))).containsExactly("2101-01-01");
    }

    @Test
    void aPageOfWideRowsEndsEarly() {
      node.run(
          "CREATE TABLE d.wide AS SELECT CONCAT(n, REPEAT('x', 500000)) AS s"
              + " FROM UNNEST(GENERATE_ARRAY(1, 12)) n");

      JsonNode first = get(TABLES + "/wide/data");
      JsonNode rest = get(TABLES + "/wide/data?pageToken=" + first.path("pageToken").asText());

      assertThat(values(first)).hasSize(9);
      assertThat(values(rest)).hasSize(3).doesNotContainAnyElementsOf(values(first));
    }

    @Test
    void selectsNestedFieldsInTheTablesOrder() {
      node.run(
          """
          CREATE TABLE d.nested AS
          SELECT TIMESTAMP '1970-01-01 00:00:01.5' AS t, 0 AS n, [STRUCT(1 AS a, 2 AS b)] AS items
          """);
      String options = "selectedFields=ITEMS.b,t&formatOptions.useInt64Timestamp=true";
      String rows = "{'rows':[{'f':[{'v':'1500000'},{'v':[{'v':{'f':[{'v':'2'}]}}]}]}]}";

      assertHas(get(TABLES + "/nested/data?" + options), rows);
      assertHas(
          call("POST", TABLES + "/nested/data", options, Map.of("X-HTTP-Method-Override", "GET"))
              .json(),
          rows);
      assertThat(get(TABLES + "/nested?" + options).path("schema").findValuesAsText("name"))
          .containsExactly("t", "items", "b");
    }
  }

  private static List<String> values(JsonNode page) {
    return page.path("rows").findValuesAsText("v");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          GET    | /absent/tables               |  | 404 notFound: Not found: Dataset local:absent
          GET    | /absent/routines             |  | 404 notFound: Not found: Dataset local:absent
          GET    | /d/tables/absent             |  | 404 notFound: Not found: Table local:d.absent
          GET    | ?filter=env:prod             |  | 400 invalid: Invalid value for filter
          GET    | /d/models/m                  |  | Not implemented: the REST method models.get
          POST   | /d/tables/fixed:getIamPolicy |  | the REST method tables.getIamPolicy
          GET    | /d/tables/seen/data          |  | which is a view
          GET    | /d/tables/fixed/data?pageToken=x         |  | Invalid value for pageToken
          GET    | /d/tables/fixed/data?pageToken=1-99999-1 |  | Invalid value for pageToken
          GET    | /d/tables/fixed/data?selectedFields=id.x |  | there is no field "id.x"
          DELETE | /d/tables/fixed$202601       |  | expected YYYYMMDD
          DELETE | /d/tables/fixed$20260231     |  | expected YYYYMMDD
          DELETE | /d/tables/fixed$             |  | expected YYYYMMDD
          GET    | /d/tables/fixed$__PARTITIONS_SUMMARY__ |  | query INFORMATION_SCHEMA.PARTITIONS
          DELETE | /d/tables/plain$20260131     |  | is not partitioned
          PATCH  | /d | {'location':'EU'}          | Cannot change the location
          PATCH  | /d | {'isCaseInsensitive':true} | Not implemented: the option isCaseInsensitive
          PATCH  | /d/tables/fixed | {'timePartitioning':{'type':'YEAR'}}   | Cannot change the partitioning
          PATCH  | /d/tables/fixed | {'tableReference':{'tableId':'other'}} | tableReference names
          PATCH  | /d/tables/plain | {'materializedView':{'query':'x'}}     | between a table and a view
          PATCH  | /d/tables/fixed | {'schema':{'fields':[{'name':'day','type':'DATE'}]}} | Field id is missing
          PATCH  | /d/tables/plain | {'view':{'query':'SELECT 1 AS n'}}     | between a table and a view
          PATCH  | /d/tables/plain | {'requirePartitionFilter':true}        | needs a partitioned table
          PATCH  | /d/tables/plain | {'tableConstraints':{'primaryKey':{'columns':['x']}}} | primary key: Unrecognized name: x
          PATCH  | /d/tables/plain | {'schema':{'fields':[{'name':'n','type':'INT64','defaultValueExpression':'TRUE'}]}} | default value of
          PATCH  | /d/tables/seen  | {'view':{'useLegacySql':true}}         | Not implemented: legacy SQL
          PATCH  | /d/tables/seen  | {'view':{'query':'SELECT * FROM d.seen'}} | refers to itself
          PATCH  | /d/tables/seen  | {'view':{'query':'SELECT 1 a; DROP TABLE d.plain'}} | Syntax error
          POST   | /d/tables | {'tableReference':{'tableId':'seen'},'view':{'query':'SELECT 1 a'}} | 409 duplicate
          """)
  void refusesWithTheCause(String verb, String path, String body, String error) {
    Response response = call(verb, DATASETS + path, body == null ? "" : body, Map.of());

    assertThat(response.error()).startsWith("4").contains(error);
  }

  @Test
  void eachMethodOfTheDiscoveryDocumentHasItsRoute() {
    JsonNode document = get("/$discovery/rest?version=v2");
    List<JsonNode> methods = document.path("resources").findParents("httpMethod");

    assertThat(document.path("rootUrl").asText())
        .isEqualTo("http://127.0.0.1:" + node.port() + "/");
    assertThat(methods).hasSameSizeAs(RestMethod.values());
    for (JsonNode method : methods) {
      String path = method.path("path").asText().replaceAll("\\{\\w+}", "none");
      for (String prefix : List.of("/", document.path("basePath").asText())) {
        String verb = method.path("httpMethod").asText();
        assertThat(call(verb, prefix + path, "", Map.of()).body())
            .doesNotContain("Not found: " + verb, "internalError");
      }
    }
  }
}
