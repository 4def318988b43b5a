package dev.freshet.server.api.rest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.server.TestNode;
import dev.freshet.server.WithNode;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/// JSON here has single quotes for double ones.
class ChangeRoutesTest extends WithNode {
  private static final String CHANGES = "/v1/projects/local/datasets/d/changes";

  @Test
  void badRowsAreAllReportedAndNothingIsApplied() {
    node.run(
        """
        CREATE TABLE d.a (id INT64 DEFAULT 0, n INT64 NOT NULL, PRIMARY KEY (id) NOT ENFORCED);
        CREATE TABLE d.b AS SELECT 1 AS n
        """);
    TestNode.Response response =
        send(
            """
            'changes':[{'table':'b','truncate':true},{'rows':[
              {'id':1,'n':1,'_CHANGE_TYPE':'UPSERT'},
              {'id':'one','_CHANGE_TYPE':'DELETE'},
              {'n':1,'_CHANGE_TYPE':'UPSERT'},
              {'id':1,'_CHANGE_TYPE':'DELETE','_CHANGE_SEQUENCE_NUMBER':'1//2'},
              {'id':1,'_CHANGE_TYPE':'UPSERT'},
              {'id':1,'n':1,'_CHANGE_TYPE':'MERGE'},
              {'id':1,'n':1,'_CHANGE_SEQUENCE_NUMBER':'1'},
              {'id':1,'n':1,'_CHANGE_TYPE':'UPSERT','_UNCHANGED_COLUMNS':['n']},
              {'n':1,'_CHANGE_TYPE':'UPSERT','_UNCHANGED_COLUMNS':['id']},
              {'id':1,'_CHANGE_TYPE':'DELETE'}],'table':'a'},
             {'table':'b','rows':[{'n':2,'_CHANGE_TYPE':'UPSERT'},{'m':2},[]]}]
            """);

    assertThat(response.error())
        .startsWith(
            "400 invalid: Nothing was applied. Bad rows: 11; the first is changes[1].rows[1]");
    assertThat(rowErrors(response))
        .containsExactly(
            "1 1 id: Cannot convert value to integer (bad value): one",
            "1 2 id: The key column id cannot be null",
            "1 3 _CHANGE_SEQUENCE_NUMBER: Invalid _CHANGE_SEQUENCE_NUMBER '1//2': expected one to"
                + " four sections of 1 to 16 hexadecimal digits, split by /",
            "1 4 n: Required field n cannot be null",
            "1 5 _CHANGE_TYPE: Invalid _CHANGE_TYPE 'MERGE': expected UPSERT or DELETE",
            "1 6 _CHANGE_TYPE: A row with a _CHANGE_SEQUENCE_NUMBER needs a _CHANGE_TYPE",
            "1 7 _UNCHANGED_COLUMNS: _UNCHANGED_COLUMNS names n, which the row also gives a value",
            "1 8 id: The key column id cannot be unchanged",
            "2 0 _CHANGE_TYPE: Table b takes no changes: it has no primary key",
            "2 1 m: Invalid row: field m: no such field",
            "2 2 : Invalid row: a row must be a JSON object");
    assertThat(node.answer("SELECT (SELECT COUNT(*) FROM d.a), n FROM d.b"))
        .isEqualTo("[[\"0\",\"1\"]]");
  }

  @Test
  void aPositionMakesARequestCountOnce() {
    node.run("CREATE TABLE d.events (n INT64)");
    String epoch = claim("once");

    assertThat(advance("once", epoch, "", "a").body()).isEqualTo("{\"repeated\":false}");
    assertThat(advance("once", epoch, "", "a").body()).isEqualTo("{\"repeated\":true}");
    assertThat(advance("once", epoch, "a", "b").status()).isEqualTo(200);
    assertThat(advance("once", epoch, "", "a").error())
        .isEqualTo("412 conditionNotMet: The request does not start where its position is, at 'b'");
    assertThat(advance("once", epoch, "b", "b").error()).contains("A position must move");

    assertThat(node.answer("SELECT COUNT(*) FROM d.events")).isEqualTo("[[\"2\"]]");
    assertThat(node.get(CHANGES + "/positions/once").body().replace('"', '\''))
        .isEqualTo("{'name':'once','epoch':'" + epoch + "','value':'b','holdTombstones':true}");
    assertThat(node.get(CHANGES + "/positions").json().findValuesAsText("name")).contains("once");
  }

  @Test
  void aLaterClaimOrARemovalFencesASenderOff() {
    String first = claim("fenced");
    String move = "'position':{'name':'fenced','epoch':%s,'from':'%s','to':'%s'}";
    assertThat(send(move.formatted(first, "", "a")).status()).isEqualTo(200);

    String second = claim("fenced");
    assertThat(send(move.formatted(first, "a", "b")).error()).startsWith("400 resourceInUse");
    assertThat(send(move.formatted(second, "a", "b")).status()).isEqualTo(200);

    String uri = CHANGES + "/positions/fenced";
    assertThat(node.send(HttpMethod.DELETE, uri, Map.of(), new byte[0]).status()).isEqualTo(204);
    assertThat(node.get(uri).status()).isEqualTo(404);
    assertThat(send(move.formatted(second, "b", "c")).status()).isEqualTo(404);
    claim("fenced");
    assertThat(send(move.formatted(first, "", "a")).error()).startsWith("400 resourceInUse");
  }

  @Test
  void aKeyIsComparedAsItIsStoredAndSurvivesWidening() {
    node.run(
        "CREATE TABLE d.k (id INT64, x NUMERIC(5, 1), v STRING, PRIMARY KEY (id, x) NOT ENFORCED)");
    String upsert =
        "'changes':[{'table':'k','rows':[{'id':1,'x':%s,'v':'%s','_CHANGE_TYPE':'UPSERT'}]}]";
    send(upsert.formatted("2.04", "first"));
    send(upsert.formatted("2", "second"));
    node.run("ALTER TABLE d.k ALTER COLUMN x SET DATA TYPE NUMERIC");
    send(upsert.formatted("'2.000'", "third"));
    assertThat(node.answer("SELECT v FROM d.k")).isEqualTo("[[\"third\"]]");
  }

  @Test
  void aLargeBodyWithAByteOrderMarkIsRead() {
    node.run("CREATE TABLE d.large (s STRING)");
    String rows = "{'s':'é'},".repeat(5000) + "{}";
    String body = "\uFEFF {'changes':[{'table':'large','rows':[" + rows + "]}]}";
    assertThat(node.post(CHANGES, body.replace('\'', '"')).status()).isEqualTo(200);
    assertThat(node.answer("SELECT COUNTIF(s = 'é') FROM d.large")).isEqualTo("[[\"5000\"]]");
  }

  @Test
  void manyEmptyRowsForAWideTableAreRefusedBeforeTheyAreDecoded() {
    String columns =
        IntStream.range(0, 1000).mapToObj(i -> "c" + i + " INT64").collect(joining(","));
    node.run("CREATE TABLE d.wide (" + columns + ")");
    assertThat(send("'changes':[{'table':'wide','rows':[" + "{},".repeat(39_999) + "{}]}]").error())
        .startsWith("400 resourcesExceeded")
        .contains("40000000 values");
  }

  @Test
  void mistakesInTheRequestAreNamed() {
    node.run("CREATE TABLE d.m (n INT64)");
    assertThat(send("'change':[]").error()).endsWith("Unknown field: change");
    assertThat(send("'changes':[{'table':'m'}]").error()).contains("either rows or");
    assertThat(send("'changes':[{'table':'m','rows':{}}]").error()).contains("changes[0].rows");
    assertThat(send("'changes':[{'table':'x','rows':[]}]").error()).startsWith("404 notFound");
    assertThat(send("'position':{'name':'n','epoch':1,'to':'a'}").error())
        .endsWith("position.from");
    assertThat(node.post("/v1/projects/local/datasets/x/changes", "{}").status()).isEqualTo(404);
    assertThat(node.post("/v1/projects/local/datasets/x/changes/positions/p/claim", "").status())
        .isEqualTo(404);
    assertThat(node.post("/v1/projects/local/datasets/_results/changes", "{}").error())
        .endsWith("takes no rows");
    assertThat(send("'changes':[{'table':'m','rows':[]}]").status()).isEqualTo(200);
  }

  private static String claim(String name) {
    return node.post(CHANGES + "/positions/" + name + "/claim", "")
        .json()
        .required("epoch")
        .asText();
  }

  private static TestNode.Response advance(String name, String epoch, String from, String to) {
    return send(
        "'position':{'name':'%s','epoch':'%s','from':'%s','to':'%s','holdTombstones':true},"
                .formatted(name, epoch, from, to)
            + "'changes':[{'table':'events','rows':[{'n':1}]}]");
  }

  private static TestNode.Response send(String fields) {
    return node.post(CHANGES, "{" + fields.replace('\'', '"') + "}");
  }

  private static List<String> rowErrors(TestNode.Response response) {
    return response
        .json()
        .path("rowErrors")
        .valueStream()
        .map(
            it ->
                "%s %s %s: %s"
                    .formatted(
                        it.get("change"),
                        it.get("index"),
                        it.get("location").asText(),
                        it.get("message").asText()))
        .toList();
  }
}
