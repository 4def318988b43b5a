package dev.freshet.server.api.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.server.TestNode;
import dev.freshet.server.WithNode;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// JSON here has single quotes for double ones.
class InsertAllTest extends WithNode {
  @Test
  void oneBadRowStopsTheOthersUnlessItIsSkipped() {
    node.run("CREATE TABLE d.mixed (n INT64 NOT NULL, s STRING(2), r STRUCT<x INT64>)");
    String rows =
        rows("{'n':1}", "{'n':'x'}", "{'s':'a'}", "{'n':4,'s':'abc'}", "{'n':5,'r':{'y':1}}");

    assertThat(errors(insert("mixed", rows)))
        .containsExactly(
            "0 stopped ", "1 invalid n", "2 invalid n", "3 invalid s", "4 invalid r.y");
    assertThat(node.answer("SELECT COUNT(*) FROM d.mixed")).isEqualTo("[[\"0\"]]");

    // Java's client puts options after the rows.
    assertThat(errors(insert("mixed", rows + ",'skipInvalidRows':true,'ignoreUnknownValues':true")))
        .containsExactly("1 invalid n", "2 invalid n", "3 invalid s");
    assertThat(node.answer("SELECT n FROM d.mixed ORDER BY n")).isEqualTo("[[\"1\"],[\"5\"]]");
  }

  @Test
  void anInsertIdCountsOnceForEachTable() {
    node.run("CREATE TABLE d.once (n INT64); CREATE TABLE d.other (n INT64)");
    String rows =
        "'rows':[{'insertId':'a','json':{'n':1}},{'json':{'n':10},'insertId':'a'},"
            + "{'insertId':null,'json':{'n':100}},{'insertId':'b','json':{'n':1000}}]";
    assertThat(errors(insert("once", "'rows':[{'insertId':'b','json':{}},{'json':{'n':[]}}]")))
        .hasSize(2);
    for (String table : List.of("once", "once", "other")) {
      assertThat(insert(table, rows).json().has("insertErrors")).isFalse();
    }
    assertThat(node.answer("SELECT (SELECT SUM(n) FROM d.once), (SELECT SUM(n) FROM d.other)"))
        .isEqualTo("[[\"1201\",\"1101\"]]");
  }

  @Test
  void aMissingColumnTakesItsDefaultAndANullDoesNot() {
    node.run(
        "CREATE TABLE d.filled (n INT64 DEFAULT 7, id STRING DEFAULT GENERATE_UUID() NOT NULL)");
    assertThat(errors(insert("filled", rows("{}", "{'n':null}", "{'N':1}")))).isEmpty();
    assertThat(node.answer("SELECT SUM(n), COUNT(n), COUNT(DISTINCT id) FROM d.filled"))
        .isEqualTo("[[\"8\",\"2\",\"3\"]]");
  }

  @Test
  void aTemplateMakesItsTable() {
    node.run("CREATE TABLE d.log (n INT64)");
    insert("log", "'templateSuffix':'_a'," + rows("{'n':1}"));
    insert("log", "'templateSuffix':'_a'," + rows("{'n':2}"));
    assertThat(node.answer("SELECT (SELECT COUNT(*) FROM d.log), SUM(n) FROM d.log_a"))
        .isEqualTo("[[\"0\",\"3\"]]");
  }

  @Test
  void aDecoratorChoosesOrChecksThePartition() {
    node.run(
        """
        CREATE TABLE d.arrived (n INT64) PARTITION BY _PARTITIONDATE;
        CREATE TABLE d.dated (day DATE) PARTITION BY day;
        CREATE TABLE d.whole (n INT64)
        """);
    insert("arrived$20250131", rows("{'n':1}"));
    assertThat(node.answer("SELECT _PARTITIONDATE FROM d.arrived")).isEqualTo("[[\"2025-01-31\"]]");
    assertThat(insert("arrived$20250231", rows("{'n':1}")).error())
        .startsWith("400 invalid")
        .contains("20250231");
    assertThat(
            errors(
                insert("dated%2420250131", rows("{'day':'2025-01-31'}", "{'day':'2025-02-01'}"))))
        .containsExactly("0 stopped ", "1 invalid day");
    assertThat(insert("whole$20250131", rows("{'n':1}")).error()).contains("is not partitioned");
  }

  @Test
  void changesAreSkippedOneByOneEvenIfOnlyTheOwnerCanTell() {
    node.run("CREATE TABLE d.keyed (id INT64 PRIMARY KEY NOT ENFORCED, v STRING)");
    String rows =
        rows(
            "{'id':null,'_CHANGE_TYPE':'UPSERT'}",
            "{'id':1,'v':'new','_change_type':'upsert','_CHANGE_SEQUENCE_NUMBER':'A/1'}",
            "{'id':2,'_CHANGE_TYPE':'UPSERT','_UNCHANGED_COLUMNS':['v']}",
            "{'id':1,'v':'old','_CHANGE_TYPE':'UPSERT','_CHANGE_SEQUENCE_NUMBER':'A'}");
    assertThat(errors(insert("keyed", rows + ",'skipInvalidRows':true")))
        .containsExactly("0 invalid id", "2 invalid ");
    assertThat(node.answer("SELECT * FROM d.keyed")).isEqualTo("[[\"1\",\"new\"]]");
  }

  @Test
  void aBadRequestIsAnErrorOfItsOwn() {
    node.run("CREATE TABLE d.t (n INT64); CREATE VIEW d.v AS SELECT 1 AS n");
    assertThat(insert("absent", rows("{}")).error()).startsWith("404 notFound");
    assertThat(insert("v", rows("{}")).error()).endsWith("Cannot write rows to the view local:d.v");
    assertThat(insert("t", "'rows':[]").error()).contains("1 to 50000 rows");
    assertThat(insert("t", "'rows':[{'n':1}]").error()).endsWith("Unknown field: rows[0].n");
    assertThat(insert("t", "'rows':[7]").error()).contains("Invalid value for rows[0]");
    assertThat(insert("t", "'rows':[{'json':{'n':1}}").error())
        .startsWith("400 invalid: Invalid JSON");
  }

  private static String rows(String... objects) {
    return Stream.of(objects)
        .map(object -> "{'json':" + object + "}")
        .collect(Collectors.joining(",", "'rows':[", "]"));
  }

  private static TestNode.Response insert(String table, String fields) {
    return node.post(
        "/bigquery/v2/projects/local/datasets/d/tables/" + table + "/insertAll",
        "{" + fields.replace('\'', '"') + "}");
  }

  private static List<String> errors(TestNode.Response response) {
    assertThat(response.status()).as(response.body()).isEqualTo(200);
    return response.json().path("insertErrors").valueStream().map(InsertAllTest::describe).toList();
  }

  private static String describe(JsonNode row) {
    JsonNode error = row.at("/errors/0");
    return row.get("index")
        + " "
        + error.get("reason").asText()
        + " "
        + error.get("location").asText();
  }
}
