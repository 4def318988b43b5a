package dev.freshet.server.api.grpc;

import static dev.freshet.server.api.grpc.StorageClient.TABLES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import com.google.cloud.bigquery.storage.v1.ArrowSerializationOptions.CompressionCodec;
import com.google.cloud.bigquery.storage.v1.CreateReadSessionRequest;
import com.google.cloud.bigquery.storage.v1.DataFormat;
import com.google.cloud.bigquery.storage.v1.ReadRowsResponse;
import com.google.cloud.bigquery.storage.v1.ReadSession;
import com.google.cloud.bigquery.storage.v1.ReadStream;
import com.google.cloud.bigquery.storage.v1.SplitReadStreamRequest;
import com.google.cloud.bigquery.storage.v1.SplitReadStreamResponse;
import com.google.protobuf.ByteString;
import dev.freshet.server.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class StorageReadTest extends WithGateways {
  @BeforeAll
  static void createTables() {
    node.run(
        """
        CREATE TABLE d.days PARTITION BY day AS
        SELECT id, DATE '2026-01-01' + MOD(id, 4) AS day FROM UNNEST(GENERATE_ARRAY(1, 40000)) id;
        DELETE d.days WHERE MOD(id, 10) = 0;
        CREATE TABLE d.kinds AS
        SELECT TRUE b, -1 i, 0.5 f, NUMERIC '-1.25' n, BIGNUMERIC '1e30' big, 'é' s, b'hi' raw, DATE '0001-01-01' day,
          TIME '23:59:59.000001' t, DATETIME '2026-01-31 01:02:03' dt, TIMESTAMP '1969-12-31 23:59:59.5' ts,
          JSON '{"a":1}' j, INTERVAL '1-2 3 4:5:6' YEAR TO SECOND span,
          [STRUCT(1 AS x, ['p', 'q'] AS ys), (NULL, [])] items, STRUCT('Oslo' AS city, 47 AS zip) place;
        INSERT d.kinds (i) VALUES (NULL)\
        """);
  }

  @ParameterizedTest
  @EnumSource(names = {"COMPRESSION_UNSPECIFIED", "LZ4_FRAME", "ZSTD"})
  void everyTypeReadAsArrowCanBeWrittenBack(CompressionCodec codec) throws Exception {
    node.run("CREATE OR REPLACE TABLE d.copy AS SELECT * FROM d.kinds LIMIT 0");
    CreateReadSessionRequest.Builder request = request("kinds", "");
    request
        .getReadSessionBuilder()
        .setDataFormat(DataFormat.ARROW)
        .getReadOptionsBuilder()
        .getArrowSerializationOptionsBuilder()
        .setBufferCompression(codec);
    ReadSession session = first.session(request);

    for (ReadRowsResponse rows : second.read(session.getStreams(0), 0)) {
      var append = AppendRowsRequest.newBuilder().setWriteStream(TABLES + "copy/_default");
      append
          .getArrowRowsBuilder()
          .setWriterSchema(session.getArrowSchema())
          .setRows(rows.getArrowRecordBatch());
      assertThat(first.append(append).getError().getMessage()).isEmpty();
      append
          .getArrowRowsBuilder()
          .getRowsBuilder()
          .setSerializedRecordBatch(ByteString.copyFromUtf8("not Arrow"));
      assertThat(first.append(append).getError().getMessage())
          .startsWith("Invalid Arrow record batch");
    }

    assertThat(node.answer("SELECT * FROM d.copy ORDER BY i"))
        .contains("Oslo")
        .isEqualTo(node.answer("SELECT * FROM d.kinds ORDER BY i"));
  }

  @Test
  void selectsNestedFieldsInTheTablesOrder() throws Exception {
    CreateReadSessionRequest.Builder request = request("kinds", "place.city = 'Oslo'");
    request
        .getReadSessionBuilder()
        .getReadOptionsBuilder()
        .addAllSelectedFields(List.of("place.zip", "items.ys", "DT"));

    assertThat(rows(first.session(request).getStreams(0), 0))
        .map(GenericRecord::toString)
        .containsExactly(
            """
            {"dt": "2026-01-31T01:02:03", "items": [{"ys": ["p", "q"]}, {"ys": []}], "place": {"zip": 47}}\
            """);
  }

  @Test
  void streamsAndTheirHalvesAddUpToTheSessionsVersion() throws Exception {
    node.run("CREATE TABLE d.moving PARTITION BY day AS SELECT * FROM d.days");
    ReadSession session =
        first.session(request("moving", "MOD(id, 3) > 0").setPreferredMinStreamCount(3));
    node.run("DELETE d.moving WHERE id > 100; OPTIMIZE TABLE d.moving");

    List<Long> all = new ArrayList<>();
    for (ReadStream stream : session.getStreamsList()) {
      List<Long> whole = ids(stream, 0);
      var halves =
          second.call(
              "SplitReadStream",
              SplitReadStreamRequest.newBuilder().setName(stream.getName()).setFraction(0.3),
              SplitReadStreamResponse.parser());
      List<Long> primary = ids(halves.getPrimaryStream(), 0);
      assertThat(primary).isNotEmpty().isEqualTo(whole.subList(0, primary.size()));
      assertThat(ids(halves.getRemainderStream(), 0))
          .isNotEmpty()
          .isEqualTo(whole.subList(primary.size(), whole.size()));
      all.addAll(whole);
    }

    assertThat(session.getStreamsCount()).isEqualTo(3);
    assertThat(all.stream().sorted().toList())
        .isEqualTo(
            LongStream.rangeClosed(1, 40000)
                .filter(id -> id % 10 > 0 && id % 3 > 0)
                .boxed()
                .toList());
  }

  @ParameterizedTest
  @CsvSource({"''", "id > 500"})
  void resumesAtAnOffset(String restriction) throws Exception {
    ReadStream stream = first.session(request("days", restriction)).getStreams(0);
    List<Long> whole = ids(stream, 0);

    assertThat(ids(stream, 20_001)).isEqualTo(whole.subList(20_001, whole.size()));
    assertThat(ids(stream, whole.size())).isEmpty();
    assertThatThrownBy(() -> ids(stream, whole.size() + 1))
        .hasMessageStartingWith("FAILED_PRECONDITION");
  }

  @Test
  void prunesByTheRestrictionOrTheDecorator() throws Exception {
    ReadSession session =
        first.session(request("days", "day BETWEEN '2026-01-02' AND '2026-01-02' -- a day"));

    assertThat(session.getEstimatedRowCount()).isEqualTo(10_000);
    assertThat(ids(session.getStreams(0), 0))
        .hasSize(10_000)
        .allMatch(id -> id % 4 == 1)
        .isEqualTo(ids(first.session(request("days$20260102", "")).getStreams(0), 0));
    assertThat(first.session(request("days", "1 = 2")).getStreamsList()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          TRUE) OR (TRUE                   | Syntax error
          id = 1; DROP TABLE d.days        | Syntax error
          id IN (SELECT id FROM d.days)    | cannot hold a subquery
          EXISTS (SELECT 1)                | cannot hold a subquery
          RAND() < 0.5                     | cannot be random
          SUM(id) > 1                      | not allowed
          id                               | BOOL
          idd = 1                          | Unrecognized name: idd
          """)
  void takesOnlyAConditionOnTheRow(String restriction, String cause) {
    assertThatThrownBy(() -> first.session(request("days", restriction)))
        .hasMessageStartingWith("INVALID_ARGUMENT")
        .hasMessageContaining(cause);
  }

  @Test
  void readsAnEarlierTime() throws Exception {
    node.run("CREATE TABLE d.past AS SELECT 1 AS id");
    Instant then = Instant.now();
    Awaitility.await()
        .pollInterval(Duration.ofMillis(2))
        .until(() -> Instant.now().isAfter(then.plusMillis(1)));
    node.run("UPDATE d.past SET id = 2 WHERE TRUE");
    CreateReadSessionRequest.Builder request = request("past", "");
    request
        .getReadSessionBuilder()
        .getTableModifiersBuilder()
        .setSnapshotTime(Resources.timestamp(then));

    assertThat(ids(first.session(request).getStreams(0), 0)).containsExactly(1L);
  }

  @ParameterizedTest
  @CsvSource({"3", "30000"})
  void readsAResultInItsOrder(int size) throws Exception {
    String sql = "SELECT id FROM UNNEST(GENERATE_ARRAY(1, %s)) id ORDER BY id DESC".formatted(size);
    String job =
        node.post(
                "/bigquery/v2/projects/local/queries",
                Json.object().put("query", sql).put("maxResults", 1))
            .json()
            .at("/jobReference/jobId")
            .asText();
    String table =
        node.get("/bigquery/v2/projects/local/jobs/" + job)
            .json()
            .at("/configuration/query/destinationTable/tableId")
            .asText();
    CreateReadSessionRequest.Builder request = request("", "").setPreferredMinStreamCount(4);
    request.getReadSessionBuilder().setTable("projects/local/datasets/_results/tables/" + table);

    assertThat(ids(first.session(request).getStreams(0), 0))
        .hasSize(size)
        .isSortedAccordingTo(Comparator.reverseOrder());
  }

  @Test
  void keepsRepliesWithinAClientsUsualLimit() throws Exception {
    node.run(
        "CREATE TABLE d.wide AS SELECT id, REPEAT('x', 100000) AS s FROM UNNEST(GENERATE_ARRAY(1,"
            + " 60)) id");

    assertThat(ids(first.session(request("wide", "")).getStreams(0), 0))
        .hasSize(60)
        .doesNotHaveDuplicates();
  }

  private static CreateReadSessionRequest.Builder request(String table, String restriction) {
    var request = CreateReadSessionRequest.newBuilder().setParent("projects/local");
    request
        .getReadSessionBuilder()
        .setTable(TABLES + table)
        .setDataFormat(DataFormat.AVRO)
        .getReadOptionsBuilder()
        .setRowRestriction(restriction);
    return request;
  }

  private static List<Long> ids(ReadStream stream, long offset) throws Exception {
    return rows(stream, offset).stream().map(row -> (Long) row.get("id")).toList();
  }

  /// Reads on the node that did not make the session.
  private static List<GenericRecord> rows(ReadStream stream, long offset) throws Exception {
    List<ReadRowsResponse> replies = second.read(stream, offset);
    List<GenericRecord> rows = new ArrayList<>();
    for (ReadRowsResponse reply : replies) {
      var reader =
          new GenericDatumReader<GenericRecord>(
              new Schema.Parser().parse(replies.getFirst().getAvroSchema().getSchema()));
      Decoder decoder =
          DecoderFactory.get()
              .binaryDecoder(reply.getAvroRows().getSerializedBinaryRows().toByteArray(), null);
      for (int row = 0; row < reply.getRowCount(); row++) {
        rows.add(reader.read(null, decoder));
      }
    }
    return rows;
  }
}
