package dev.freshet.server.api.grpc;

import static dev.freshet.server.api.grpc.StorageClient.TABLES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import com.google.cloud.bigquery.storage.v1.AppendRowsRequest.MissingValueInterpretation;
import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.cloud.bigquery.storage.v1.BatchCommitWriteStreamsRequest;
import com.google.cloud.bigquery.storage.v1.BatchCommitWriteStreamsResponse;
import com.google.cloud.bigquery.storage.v1.CreateWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.FinalizeWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.FinalizeWriteStreamResponse;
import com.google.cloud.bigquery.storage.v1.FlushRowsRequest;
import com.google.cloud.bigquery.storage.v1.FlushRowsResponse;
import com.google.cloud.bigquery.storage.v1.ProtoRows;
import com.google.cloud.bigquery.storage.v1.RowError;
import com.google.cloud.bigquery.storage.v1.StorageError;
import com.google.cloud.bigquery.storage.v1.StorageError.StorageErrorCode;
import com.google.cloud.bigquery.storage.v1.WriteStream;
import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumValueDescriptorProto;
import com.google.protobuf.Int64Value;
import com.google.rpc.Code;
import dev.freshet.server.StoreOptions;
import dev.freshet.server.StoreTools;
import dev.freshet.server.TestNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StorageWriteTest extends WithGateways {
  private static final ProtoWriter IDS = ProtoWriter.of("id:int64");

  @Test
  void convertsEachKindOfValue() throws Exception {
    node.run(
        """
        CREATE TABLE d.kinds (b BOOL, u INT64, e STRING, f FLOAT64, n NUMERIC, m NUMERIC, big BIGNUMERIC,
          raw BYTES, day DATE, t TIME, dt DATETIME, ts TIMESTAMP, span INTERVAL, j JSON, w INT64,
          who ARRAY<STRUCT<name STRING, tags ARRAY<DATE>>>)\
        """);
    var writer =
        new ProtoWriter(
            ProtoWriter.message(
                    "Row",
                    """
                    B:int32 u:uint32 e:Color f:float n:bytes m:double big:uint64 raw:string day:int32 t:int64
                    dt:int64 ts:google_protobuf_Timestamp span:google_protobuf_Duration j:string
                    w:google_protobuf_Int64Value *who:Person\
                    """)
                .addNestedType(
                    ProtoWriter.message("google_protobuf_Timestamp", "seconds:int64 nanos:int32"))
                .addNestedType(
                    ProtoWriter.message("google_protobuf_Duration", "seconds:int64 nanos:int32"))
                .addNestedType(ProtoWriter.message("google_protobuf_Int64Value", "value:int64"))
                .addNestedType(ProtoWriter.message("Person", "*tags:string name:string"))
                .addEnumType(
                    EnumDescriptorProto.newBuilder()
                        .setName("Color")
                        .addValue(
                            EnumValueDescriptorProto.newBuilder().setName("RED").setNumber(1)))
                .build());
    long time = (23L << 32) | (59L << 26) | (58L << 20) | 7;
    long moment = (2026L << 46) | (1L << 42) | (31L << 37) | time;
    String row =
        """
        B: 2 u: 4294967295 e: RED f: 0.5 n: "\\x00\\xff" m: 0.1 big: 18446744073709551615 raw: "hi" day: -1
        t: %s dt: %s ts { seconds: -1 nanos: 5000 } span { seconds: 3601 } j: '{"a": 1}' w {}
        who { name: "é" tags: "2026-01-31" } who {}\
        """
            .formatted(time, moment);

    assertThat(outcome(first.append(writer.rows(TABLES + "kinds/_default", row)))).isEqualTo("ok");

    assertThat(node.answer("SELECT * FROM d.kinds"))
        .isEqualTo(
            """
            [[true,"4294967295","RED",0.5,"-0.000000256","0.1","18446744073709551615","aGk=","1969-12-31",\
            "23:59:58.000007","2026-01-31T23:59:58.000007","1969-12-31T23:59:59.000005Z","0-0 0 1:0:1",\
            "{\\"a\\":1}","0",[["é",["2026-01-31"]],[null,[]]]]]\
            """);
  }

  @Test
  void refusesARequestWholeAndGoesOnWithTheNext() throws Exception {
    node.run("CREATE TABLE d.strict (id INT64 NOT NULL, day DATE, s STRING(2))");
    var writer = ProtoWriter.of("id:int64 day:int64 s:string");
    String stream = TABLES + "strict/streams/_default";
    AppendRowsRequest.Builder bad =
        writer.rows(stream, "id: 1", "day: 1", "id: 2 day: 9999999", "id: 3 s: 'abc'");
    for (String hex : List.of("08011a01ff", "08012001", "0f")) {
      bad.getProtoRowsBuilder().getRowsBuilder().addSerializedRows(ByteString.fromHex(hex));
    }
    AppendRowsRequest.Builder bare = writer.rows("", "id: 9");
    bare.getProtoRowsBuilder().clearWriterSchema();

    List<AppendRowsResponse> replies =
        first.append(
            List.of(
                bad,
                bare,
                ProtoWriter.of("id:int64 more:bool").rows("", "id: 4"),
                ProtoWriter.of("id:bytes").rows("", "id: 'x'"),
                at(0, IDS.rows("", "id: 5"))));

    assertThat(replies.getFirst().getRowErrorsList())
        .map(RowError::getIndex)
        .containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
    assertThat(replies)
        .map(StorageWriteTest::outcome)
        .containsExactly(
            "INVALID_ARGUMENT", "ok", "INVALID_ARGUMENT", "INVALID_ARGUMENT", "INVALID_ARGUMENT");
    assertThat(replies.get(2).getError().getDetails(0).unpack(StorageError.class).getCode())
        .isEqualTo(StorageErrorCode.SCHEMA_MISMATCH_EXTRA_FIELDS);
    assertThat(replies.get(3).getError().getMessage()).contains("Field id is bytes");
    assertThat(ids("strict")).isEqualTo("9");
  }

  @Test
  void fillsMissingValuesAsTheRequestSays() throws Exception {
    node.run(
        "CREATE TABLE d.gaps (id INT64, a INT64 DEFAULT 1, b INT64 DEFAULT 2, c INT64 DEFAULT 3, z"
            + " INT64)");
    DescriptorProto.Builder schema = ProtoWriter.message("Row", "id:int64 a:int64 b:int64 z:int64");
    schema.getFieldBuilder(3).setDefaultValue("0");
    var writer = new ProtoWriter(schema.build());
    String stream = TABLES + "gaps/_default";

    first.append(
        List.of(
            writer.rows(stream, "id: 1"),
            writer
                .rows(stream, "id: 2")
                .setDefaultMissingValueInterpretation(MissingValueInterpretation.DEFAULT_VALUE)
                .putMissingValueInterpretations("b", MissingValueInterpretation.NULL_VALUE),
            writer.rows(stream, "id: 3")));

    assertThat(node.answer("SELECT * FROM d.gaps ORDER BY id").replace("\"", ""))
        .isEqualTo("[[1,null,null,3,0],[2,1,null,3,0],[3,1,2,3,0]]");
  }

  @Test
  void appliesChangesByTheirSequence() throws Exception {
    node.run("CREATE TABLE d.keyed (id INT64 PRIMARY KEY NOT ENFORCED, v STRING)");
    var writer =
        ProtoWriter.of("id:int64 v:string _change_type:string _change_sequence_number:string");
    String change = "id: %s v: '%s' _change_type: '%s' _change_sequence_number: '%s'";
    String stream = TABLES + "keyed/_default";

    first.append(
        writer.rows(
            stream,
            change.formatted(1, "new", "UPSERT", "A/2"),
            change.formatted(2, "", "DELETE", "5")));
    second.append(
        writer.rows(
            stream,
            change.formatted(1, "old", "UPSERT", "A/1"),
            change.formatted(2, "late", "UPSERT", "4")));

    assertThat(node.answer("SELECT v FROM d.keyed")).isEqualTo("[[\"new\"]]");
    assertThat(
            first
                .append(writer.rows(create("keyed", WriteStream.Type.PENDING), "id: 3"))
                .getError()
                .getMessage())
        .contains("_CHANGE_TYPE needs the default stream");
  }

  @Test
  void takesEachOffsetOnceOnAnyNode() throws Exception {
    node.run("CREATE TABLE d.once (id INT64)");
    String stream = create("once", WriteStream.Type.COMMITTED);

    assertThat(
            first.append(
                List.of(
                    at(0, IDS.rows(stream, "id: 1", "id: 2")),
                    at(3, IDS.rows("", "id: 8")),
                    IDS.rows("", "id: 3"))))
        .map(StorageWriteTest::outcome)
        .containsExactly("0", "OUT_OF_RANGE", "2");
    assertThat(
            second.append(List.of(at(2, IDS.rows(stream, "id: 3")), at(3, IDS.rows("", "id: 4")))))
        .map(StorageWriteTest::outcome)
        .containsExactly("ALREADY_EXISTS", "3");
    assertThat(finish(stream)).isEqualTo(4);
    assertThat(first.append(IDS.rows(stream, "id: 5")).getError().getMessage())
        .contains("finalized");
    assertThat(ids("once")).isEqualTo("1,2,3,4");

    node.run("CREATE OR REPLACE TABLE d.once (id INT64)");
    assertThatThrownBy(() -> first.append(IDS.rows(stream, "id: 6")))
        .hasMessageStartingWith("NOT_FOUND");
  }

  @Test
  void commitsPendingStreamsTogetherOrNotAtAll() throws Exception {
    node.run(
        "CREATE TABLE d.pending (id INT64) PARTITION BY RANGE_BUCKET(id, GENERATE_ARRAY(0, 9, 1))");
    String one = create("pending", WriteStream.Type.PENDING);
    String two = create("pending", WriteStream.Type.PENDING);
    first.append(IDS.rows(one, "id: 1", "id: 2"));
    node.run("ALTER TABLE d.pending ADD COLUMN note STRING");
    second.append(ProtoWriter.of("id:int64 note:string").rows(two, "id: 3 note: 'x'"));
    finish(one);

    assertThat(commit("pending", one, two).getStreamErrorsList())
        .map(StorageError::getCode)
        .containsExactly(StorageErrorCode.INVALID_STREAM_STATE);
    assertThat(ids("pending")).isEqualTo("null");
    finish(two);
    assertThat(commit("pending", one, two, one).hasCommitTime()).isTrue();
    assertThat(commit("pending", one).getStreamErrors(0).getCode())
        .isEqualTo(StorageErrorCode.STREAM_ALREADY_COMMITTED);
    assertThat(node.answer("SELECT note FROM d.pending ORDER BY id"))
        .isEqualTo("[[null],[null],[\"x\"]]");
  }

  @Test
  void aBackupHasTheRowsOfAPendingStream(@TempDir Path folder) throws Exception {
    node.run("CREATE TABLE d.saved (id INT64)");
    String stream = create("saved", WriteStream.Type.PENDING);
    first.append(IDS.rows(stream, "id: 7"));
    finish(stream);
    var backup = new StoreOptions.Directory(folder.resolve("backup"));
    StoreTools.backUp(new StoreOptions.Directory(store), backup);
    StoreTools.restore(backup, new StoreOptions.Directory(folder.resolve("store")));

    try (TestNode restored = new TestNode(vertx, folder.resolve("store"))) {
      var commit =
          BatchCommitWriteStreamsRequest.newBuilder()
              .setParent(TABLES + "saved")
              .addWriteStreams(stream);
      new StorageClient(vertx, restored)
          .call("BatchCommitWriteStreams", commit, BatchCommitWriteStreamsResponse.parser());
      assertThat(restored.answer("SELECT id FROM d.saved")).isEqualTo("[[\"7\"]]");
    }
  }

  @Test
  void doesNotCommitRowsWhoseColumnHasGone() throws Exception {
    node.run("CREATE TABLE d.shrunk (id INT64, kept INT64)");
    String stream = create("shrunk", WriteStream.Type.PENDING);
    first.append(IDS.rows(stream, "id: 1"));
    finish(stream);
    node.run("ALTER TABLE d.shrunk DROP COLUMN id");

    assertThatThrownBy(() -> commit("shrunk", stream)).hasMessageContaining("has lost a column");
  }

  @Test
  void flushesABufferedStreamInOrderAcrossMergedFiles() throws Exception {
    node.run("CREATE TABLE d.buffered (id INT64)");
    String stream = create("buffered", WriteStream.Type.BUFFERED);
    for (int id = 40; id > 0; id -= 2) {
      first.append(IDS.rows(stream, "id: " + id, "id: " + (id - 1)));
    }

    flush(stream, 2);
    flush(stream, 1);
    assertThat(ids("buffered")).isEqualTo("38,39,40");
    flush(stream, 36);
    flush(stream, 38);
    assertThat(ids("buffered"))
        .isEqualTo(
            IntStream.rangeClosed(2, 40)
                .mapToObj(Integer::toString)
                .collect(Collectors.joining(",")));
    assertThatThrownBy(() -> flush(stream, 40)).hasMessageStartingWith("OUT_OF_RANGE");
  }

  @Test
  void tellsAConnectionOfANewColumnOnce() throws Exception {
    node.run("CREATE TABLE d.growing (id INT64)");
    StorageClient.Call call = first.open("AppendRows");
    List<Integer> told = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      call.send(IDS.rows(TABLES + "growing/_default", "id: 1").build());
      told.add(call.next(AppendRowsResponse.parser()).getUpdatedSchema().getFieldsCount());
      node.run("ALTER TABLE d.growing ADD COLUMN IF NOT EXISTS note STRING");
    }
    call.end();

    assertThat(told).containsExactly(0, 2, 0);
  }

  @Test
  void takesRequestsOfUpToTenMegabytes() throws Exception {
    node.run("CREATE TABLE d.large (s STRING)");
    AppendRowsRequest.Builder request =
        ProtoWriter.of("s:string")
            .rows(TABLES + "large/_default", "s: '" + "x".repeat(100_000) + "'");
    ProtoRows.Builder rows = request.getProtoRowsBuilder().getRowsBuilder();
    rows.addAllSerializedRows(Collections.nCopies(99, rows.getSerializedRows(0)));

    assertThat(first.append(List.of(request, request)))
        .map(StorageWriteTest::outcome)
        .containsExactly("ok", "ok");
    rows.addAllSerializedRows(Collections.nCopies(10, rows.getSerializedRows(0)));
    assertThatThrownBy(() -> first.append(request))
        .hasMessage("INVALID_ARGUMENT: The request is larger than 10 MiB");
    assertThat(node.answer("SELECT COUNT(*) FROM d.large")).isEqualTo("[[\"200\"]]");
  }

  private static AppendRowsRequest.Builder at(long offset, AppendRowsRequest.Builder request) {
    return request.setOffset(Int64Value.of(offset));
  }

  private static String outcome(AppendRowsResponse reply) {
    if (reply.hasError()) {
      return Code.forNumber(reply.getError().getCode()).name();
    }
    return reply.getAppendResult().hasOffset()
        ? Long.toString(reply.getAppendResult().getOffset().getValue())
        : "ok";
  }

  private static String ids(String table) {
    return node.answer("SELECT STRING_AGG(CAST(id AS STRING) ORDER BY id) FROM d." + table)
        .replaceAll("[\\[\\]\"]", "");
  }

  private static String create(String table, WriteStream.Type type) throws Exception {
    var request =
        CreateWriteStreamRequest.newBuilder()
            .setParent(TABLES + table)
            .setWriteStream(WriteStream.newBuilder().setType(type));
    return first.call("CreateWriteStream", request, WriteStream.parser()).getName();
  }

  private static long finish(String stream) throws Exception {
    return second
        .call(
            "FinalizeWriteStream",
            FinalizeWriteStreamRequest.newBuilder().setName(stream),
            FinalizeWriteStreamResponse.parser())
        .getRowCount();
  }

  private static BatchCommitWriteStreamsResponse commit(String table, String... streams)
      throws Exception {
    var request =
        BatchCommitWriteStreamsRequest.newBuilder()
            .setParent(TABLES + table)
            .addAllWriteStreams(List.of(streams));
    return second.call(
        "BatchCommitWriteStreams", request, BatchCommitWriteStreamsResponse.parser());
  }

  private static void flush(String stream, long offset) throws Exception {
    second.call(
        "FlushRows",
        FlushRowsRequest.newBuilder().setWriteStream(stream).setOffset(Int64Value.of(offset)),
        FlushRowsResponse.parser());
  }
}
