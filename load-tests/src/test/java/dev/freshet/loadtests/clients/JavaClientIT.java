package dev.freshet.loadtests.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.google.cloud.NoCredentials;
import com.google.cloud.bigquery.BigQuery;
import com.google.cloud.bigquery.BigQuery.DatasetListOption;
import com.google.cloud.bigquery.BigQuery.QueryResultsOption;
import com.google.cloud.bigquery.BigQuery.TableDataListOption;
import com.google.cloud.bigquery.BigQueryException;
import com.google.cloud.bigquery.BigQueryOptions;
import com.google.cloud.bigquery.Clustering;
import com.google.cloud.bigquery.Dataset;
import com.google.cloud.bigquery.DatasetInfo;
import com.google.cloud.bigquery.Field;
import com.google.cloud.bigquery.FieldValue;
import com.google.cloud.bigquery.FieldValueList;
import com.google.cloud.bigquery.FormatOptions;
import com.google.cloud.bigquery.InsertAllRequest;
import com.google.cloud.bigquery.Job;
import com.google.cloud.bigquery.JobInfo;
import com.google.cloud.bigquery.JobStatistics.LoadStatistics;
import com.google.cloud.bigquery.QueryJobConfiguration;
import com.google.cloud.bigquery.QueryParameterValue;
import com.google.cloud.bigquery.Schema;
import com.google.cloud.bigquery.StandardSQLTypeName;
import com.google.cloud.bigquery.StandardTableDefinition;
import com.google.cloud.bigquery.Table;
import com.google.cloud.bigquery.TableDataWriteChannel;
import com.google.cloud.bigquery.TableId;
import com.google.cloud.bigquery.TableInfo;
import com.google.cloud.bigquery.TableResult;
import com.google.cloud.bigquery.TimePartitioning;
import com.google.cloud.bigquery.ViewDefinition;
import com.google.cloud.bigquery.WriteChannelConfiguration;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JavaClientIT extends WithServer {
  private static final String DATASET = "jvm";

  private static BigQuery bigquery;

  @BeforeAll
  static void connect() {
    bigquery =
        BigQueryOptions.newBuilder()
            .setHost(address().toString())
            .setProjectId("local")
            .setCredentials(NoCredentials.getInstance())
            .build()
            .getService();
    bigquery.create(DatasetInfo.of(DATASET));
  }

  @Test
  void runsTheManualsSnippet(@TempDir Path home) throws Exception {
    Path program = Files.writeString(home.resolve("Main.java"), snippet("Java", "java"));
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    Map<String, String> classes = Map.of("CLASSPATH", System.getProperty("java.class.path"));

    assertThat(run(home, classes, java, "-XX:TieredStopAtLevel=1", program)).endsWith("Oslo 7\n");
  }

  @Test
  void readsValuesAndSendsParameters() throws Exception {
    var query =
        QueryJobConfiguration.newBuilder(
                """
                SELECT @at AS ts, @price * 2 AS price, @ids AS ids, b'hi' AS raw, 0.1 AS ratio,
                  STRUCT(TRUE AS ok, CAST(NULL AS STRING) AS why) AS outcome
                """)
            .addNamedParameter("at", QueryParameterValue.timestamp(1_769_817_600_000_001L))
            .addNamedParameter("price", QueryParameterValue.numeric(new BigDecimal("1.25")))
            .addNamedParameter("ids", QueryParameterValue.array(new Long[] {1L, 2L}, Long.class));

    FieldValueList row = bigquery.query(query.build()).getValues().iterator().next();

    assertThat(row.get("ts").getTimestampInstant())
        .isEqualTo(Instant.parse("2026-01-31T00:00:00.000001Z"));
    assertThat(row.get("price").getNumericValue()).isEqualByComparingTo("2.5");
    assertThat(row.get("ids").getRepeatedValue())
        .map(FieldValue::getLongValue)
        .containsExactly(1L, 2L);
    assertThat(row.get("raw").getBytesValue()).asString(UTF_8).isEqualTo("hi");
    assertThat(row.get("ratio").getDoubleValue()).isEqualTo(0.1);
    assertThat(row.get("outcome").getRecordValue().get("ok").getBooleanValue()).isTrue();
    assertThat(row.get("outcome").getRecordValue().get("why").isNull()).isTrue();
  }

  @Test
  void pagesThroughAResultInItsOrder() throws Exception {
    var query =
        QueryJobConfiguration.of("SELECT n FROM UNNEST(GENERATE_ARRAY(1, 2500)) n ORDER BY n DESC");
    List<Long> expected = LongStream.rangeClosed(1, 2500).boxed().toList().reversed();

    TableResult ofJob =
        bigquery.create(JobInfo.of(query)).getQueryResults(QueryResultsOption.pageSize(1000));
    TableResult direct = bigquery.query(query.toBuilder().setMaxResults(1000L).build());

    for (TableResult result : List.of(ofJob, direct)) {
      assertThat(result.getValues()).hasSize(1000);
      assertThat(result.getTotalRows()).isEqualTo(2500);
      assertThat(firstColumn(result)).isEqualTo(expected);
    }
  }

  @Test
  void uploadsInSeveralChunks() throws Exception {
    int rows = 100_000;
    TableId table = TableId.of(DATASET, "uploaded");
    TableDataWriteChannel channel =
        bigquery.writer(
            WriteChannelConfiguration.newBuilder(table, FormatOptions.csv())
                .setSchema(Schema.of(nullable("n", StandardSQLTypeName.INT64)))
                .build());
    channel.setChunkSize(256 << 10);
    try (Writer file = Channels.newWriter(channel, UTF_8)) {
      for (int n = 0; n < rows; n++) {
        file.write(n + "\n");
      }
    }

    Job job = channel.getJob().waitFor();

    assertThat(job.<LoadStatistics>getStatistics().getOutputRows()).isEqualTo(rows);
    assertThat(firstColumn(bigquery.listTableData(table, TableDataListOption.pageSize(40_000))))
        .hasSize(rows)
        .satisfies(
            listed ->
                assertThat(listed.stream().sorted().toList())
                    .isEqualTo(LongStream.range(0, rows).boxed().toList()));
  }

  @Test
  void createsChangesAndDeletesATable() throws Exception {
    TableId id = TableId.of(DATASET, "events");
    Field number = nullable("n", StandardSQLTypeName.INT64);
    Field day = nullable("day", StandardSQLTypeName.DATE);
    StandardTableDefinition definition =
        StandardTableDefinition.newBuilder()
            .setSchema(Schema.of(number, day))
            .setTimePartitioning(
                TimePartitioning.newBuilder(TimePartitioning.Type.DAY).setField("day").build())
            .setClustering(Clustering.newBuilder().setFields(List.of("n")).build())
            .build();
    bigquery.create(
        TableInfo.newBuilder(id, definition).setLabels(Map.of("a", "1", "b", "2")).build());
    var insert = InsertAllRequest.newBuilder(id).addRow(Map.of("n", 7, "day", "2026-01-31"));
    assertThat(bigquery.insertAll(insert.build()).getInsertErrors()).isEmpty();

    // The client sends back all that it got, gzipped, as a POST that overrides its method.
    Table got = bigquery.getTable(id);
    Schema wider = Schema.of(number, day, nullable("note", StandardSQLTypeName.STRING));
    Table changed =
        got.toBuilder()
            .setDefinition(
                got.<StandardTableDefinition>getDefinition().toBuilder().setSchema(wider).build())
            .setLabels(Collections.singletonMap("a", null))
            .build()
            .update();
    bigquery.create(
        TableInfo.of(TableId.of(DATASET, "v"), ViewDefinition.of("SELECT n FROM jvm.events")));

    StandardTableDefinition now = changed.getDefinition();
    assertThat(now.getSchema()).isEqualTo(wider);
    assertThat(now.getTimePartitioning()).isEqualTo(definition.getTimePartitioning());
    assertThat(now.getClustering()).isEqualTo(definition.getClustering());
    assertThat(now.getNumRows()).isOne();
    assertThat(changed.getLabels()).isEqualTo(Map.of("b", "2"));
    assertThat(firstColumn(bigquery.query(QueryJobConfiguration.of("SELECT * FROM jvm.v"))))
        .containsExactly(7L);
    assertThat(bigquery.listTables(DATASET).iterateAll())
        .map(table -> table.getTableId().getTable())
        .contains("events", "v");
    assertThat(bigquery.delete(id)).isTrue();
    assertThat(bigquery.getTable(id)).isNull();
  }

  @Test
  void sendsBackAChangedDataset() {
    Dataset got = bigquery.create(DatasetInfo.newBuilder("noted").setLocation("EU").build());

    got.toBuilder().setDescription("Notes").setLabels(Map.of("team", "jvm")).build().update();

    assertThat(bigquery.getDataset("noted"))
        .returns("Notes", Dataset::getDescription)
        .returns("EU", Dataset::getLocation);
    assertThat(bigquery.listDatasets(DatasetListOption.labelFilter("labels.team:jvm")).getValues())
        .map(dataset -> dataset.getDatasetId().getDataset())
        .containsExactly("noted");
  }

  @Test
  void raisesErrorsWithTheirReasons() {
    assertThatExceptionOfType(BigQueryException.class)
        .isThrownBy(() -> bigquery.query(QueryJobConfiguration.of("SELECT nothing")))
        .withMessageContaining("Unrecognized name: nothing")
        .returns("invalidQuery", BigQueryException::getReason);
    assertThatExceptionOfType(BigQueryException.class)
        .isThrownBy(() -> bigquery.create(DatasetInfo.of(DATASET)))
        .returns(409, BigQueryException::getCode);
  }

  private static Field nullable(String name, StandardSQLTypeName type) {
    return Field.newBuilder(name, type).setMode(Field.Mode.NULLABLE).build();
  }

  private static List<Long> firstColumn(TableResult result) {
    return result.streamAll().map(row -> row.getFirst().getLongValue()).toList();
  }
}
