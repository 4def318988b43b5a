package dev.freshet.loadtests.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.api.core.ApiFuture;
import com.google.api.gax.core.NoCredentialsProvider;
import com.google.api.gax.rpc.TransportChannelProvider;
import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.cloud.bigquery.storage.v1.BatchCommitWriteStreamsRequest;
import com.google.cloud.bigquery.storage.v1.BigQueryReadClient;
import com.google.cloud.bigquery.storage.v1.BigQueryReadSettings;
import com.google.cloud.bigquery.storage.v1.BigQueryWriteClient;
import com.google.cloud.bigquery.storage.v1.BigQueryWriteSettings;
import com.google.cloud.bigquery.storage.v1.DataFormat;
import com.google.cloud.bigquery.storage.v1.Exceptions;
import com.google.cloud.bigquery.storage.v1.JsonStreamWriter;
import com.google.cloud.bigquery.storage.v1.ReadRowsRequest;
import com.google.cloud.bigquery.storage.v1.ReadRowsResponse;
import com.google.cloud.bigquery.storage.v1.ReadSession;
import com.google.cloud.bigquery.storage.v1.ReadStream;
import com.google.cloud.bigquery.storage.v1.TableFieldSchema;
import com.google.cloud.bigquery.storage.v1.TableSchema;
import com.google.cloud.bigquery.storage.v1.WriteStream;
import com.google.protobuf.ByteString;
import dev.freshet.loadtests.client.Client;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;
import org.json.JSONArray;
import org.json.JSONObject;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JavaStorageIT extends WithServer {
  private static final String TABLES = "projects/local/datasets/shop/tables/";

  private static BigQueryWriteClient writes;
  private static BigQueryReadClient reads;

  @BeforeAll
  static void connect() throws Exception {
    TransportChannelProvider channels =
        BigQueryWriteSettings.defaultGrpcTransportProviderBuilder()
            .setEndpoint(address().getAuthority())
            .setChannelConfigurator(channel -> channel.usePlaintext())
            .build();
    var none = NoCredentialsProvider.create();
    writes =
        BigQueryWriteClient.create(
            BigQueryWriteSettings.newBuilder()
                .setTransportChannelProvider(channels)
                .setCredentialsProvider(none)
                .build());
    reads =
        BigQueryReadClient.create(
            BigQueryReadSettings.newBuilder()
                .setTransportChannelProvider(channels)
                .setCredentialsProvider(none)
                .build());
    answer("CREATE SCHEMA shop");
  }

  @AfterAll
  static void disconnect() {
    writes.close();
    reads.close();
  }

  @Test
  void runsTheManualsSnippet(@TempDir Path home) throws Exception {
    answer("CREATE TABLE shop.orders (id INT64, note STRING)");
    Path program =
        Files.writeString(home.resolve("Main.java"), snippet("Java's Storage client", "java"));
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");

    run(
        home,
        Map.of("CLASSPATH", System.getProperty("java.class.path")),
        java,
        "-XX:TieredStopAtLevel=1",
        program);

    assertThat(answer("SELECT * FROM shop.orders")).isEqualTo("[1,first]");
  }

  @Test
  void writesEveryTypeFromJson() throws Exception {
    answer(
        """
        CREATE TABLE shop.kinds (b BOOL, f FLOAT64, n NUMERIC, big BIGNUMERIC, raw BYTES, day DATE, t TIME,
          dt DATETIME, ts TIMESTAMP, j JSON, span INTERVAL, `größe` INT64, who ARRAY<STRUCT<tags ARRAY<STRING>>>)\
        """);
    var row =
        new JSONObject(
            """
            {"b":true,"f":0.5,"n":"-1.25","big":"1000000000000000000000000000000.5","raw":[104,105],"day":"2026-01-31","t":"23:59:58.000007",
             "dt":"2026-01-31T01:02:03.5","ts":"2026-01-31 01:02:03Z","j":"[1]","span":"1-2 3 4:5:6","größe":7,
             "who":[{"tags":["a","b"]}]}\
            """);

    try (var writer = JsonStreamWriter.newBuilder(TABLES + "kinds", writes).build()) {
      writer.append(new JSONArray().put(row)).get();
    }

    assertThat(answer("SELECT * FROM shop.kinds"))
        .isEqualTo(
            "[true,0.5,-1.25,1000000000000000000000000000000.5,aGk=,2026-01-31,23:59:58.000007,"
                + "2026-01-31T01:02:03.500,2026-01-31T01:02:03,[1],1-2 3 4:5:6,7,[[[a,b]]]]");
  }

  @Test
  void appliesPipelinedChangesInOrder() throws Exception {
    answer("CREATE TABLE shop.stock (id INT64 PRIMARY KEY NOT ENFORCED, n INT64)");
    TableSchema.Builder schema = TableSchema.newBuilder();
    for (String name : List.of("id", "n", "_CHANGE_TYPE", "_CHANGE_SEQUENCE_NUMBER")) {
      schema
          .addFieldsBuilder()
          .setName(name)
          .setMode(TableFieldSchema.Mode.NULLABLE)
          .setType(
              name.startsWith("_") ? TableFieldSchema.Type.STRING : TableFieldSchema.Type.INT64);
    }

    try (var writer =
        JsonStreamWriter.newBuilder(TABLES + "stock", schema.build(), writes).build()) {
      List<ApiFuture<AppendRowsResponse>> replies = new ArrayList<>();
      for (int n = 0; n < 900; n++) {
        replies.add(writer.append(rows(Map.of("id", n % 3, "n", n, "_CHANGE_TYPE", "UPSERT"))));
      }
      replies.add(
          writer.append(
              rows(Map.of("id", 0, "_CHANGE_TYPE", "DELETE", "_CHANGE_SEQUENCE_NUMBER", "B"))));
      replies.add(
          writer.append(
              rows(Map.of("id", 0, "_CHANGE_TYPE", "UPSERT", "_CHANGE_SEQUENCE_NUMBER", "A"))));
      for (ApiFuture<AppendRowsResponse> reply : replies) {
        reply.get();
      }
      assertThatThrownBy(
              writer.append(rows(Map.of("id", 5), Map.of("_CHANGE_TYPE", "DELETE")))::get)
          .cause()
          .isInstanceOfSatisfying(
              Exceptions.AppendSerializtionError.class,
              error ->
                  assertThat(error.getRowIndexToErrorMessage())
                      .isEqualTo(Map.of(1, "The key column id cannot be null")));
    }

    assertThat(answer("SELECT * FROM shop.stock ORDER BY id")).isEqualTo("[1,898][2,899]");
  }

  @Test
  void commitsAPendingStreamOnce() throws Exception {
    answer("CREATE TABLE shop.batch (id INT64)");
    String stream =
        writes
            .createWriteStream(
                TABLES + "batch",
                WriteStream.newBuilder().setType(WriteStream.Type.PENDING).build())
            .getName();

    try (var writer = JsonStreamWriter.newBuilder(stream, writes).build()) {
      writer.append(rows(Map.of("id", 1), Map.of("id", 2)), 0).get();
      assertThatThrownBy(writer.append(rows(Map.of("id", 2)), 1)::get)
          .cause()
          .isInstanceOfSatisfying(
              Exceptions.OffsetAlreadyExists.class,
              error -> assertThat(error.getExpectedOffset()).isEqualTo(2));
      assertThatThrownBy(writer.append(rows(Map.of("id", 9)), 9)::get)
          .hasCauseInstanceOf(Exceptions.OffsetOutOfRange.class);
      writer.append(rows(Map.of("id", 3)), 2).get();
    }
    assertThat(writes.finalizeWriteStream(stream).getRowCount()).isEqualTo(3);
    assertThat(answer("SELECT id FROM shop.batch")).isEmpty();
    writes.batchCommitWriteStreams(
        BatchCommitWriteStreamsRequest.newBuilder()
            .setParent(TABLES + "batch")
            .addWriteStreams(stream)
            .build());

    assertThat(answer("SELECT id FROM shop.batch ORDER BY id")).isEqualTo("[1][2][3]");
  }

  @Test
  void readsSeveralStreamsInBothFormats() throws Exception {
    answer(
        "CREATE TABLE shop.numbers AS SELECT n, 'x' AS unread FROM UNNEST(GENERATE_ARRAY(1,"
            + " 300000)) n");

    for (DataFormat format : List.of(DataFormat.ARROW, DataFormat.AVRO)) {
      ReadSession.Builder asked =
          ReadSession.newBuilder().setTable(TABLES + "numbers").setDataFormat(format);
      asked.getReadOptionsBuilder().addSelectedFields("n").setRowRestriction("MOD(n, 2) = 0");
      ReadSession session = reads.createReadSession("projects/local", asked.build(), 4);
      List<Long> values = new ArrayList<>();
      for (ReadStream stream : session.getStreamsList()) {
        for (ReadRowsResponse reply :
            reads
                .readRowsCallable()
                .call(ReadRowsRequest.newBuilder().setReadStream(stream.getName()).build())) {
          values.addAll(format == DataFormat.ARROW ? arrow(session, reply) : avro(session, reply));
        }
      }

      assertThat(session.getStreamsCount()).isEqualTo(2);
      assertThat(values.stream().sorted().toList())
          .isEqualTo(LongStream.rangeClosed(1, 150_000).map(n -> 2 * n).boxed().toList());
    }
  }

  private static List<Long> arrow(ReadSession session, ReadRowsResponse reply) throws IOException {
    ByteString messages =
        session
            .getArrowSchema()
            .getSerializedSchema()
            .concat(reply.getArrowRecordBatch().getSerializedRecordBatch());
    try (var allocator = new RootAllocator();
        var reader = new ArrowStreamReader(messages.newInput(), allocator)) {
      reader.loadNextBatch();
      FieldVector column = reader.getVectorSchemaRoot().getVector("n");
      return IntStream.range(0, column.getValueCount())
          .mapToObj(row -> (Long) column.getObject(row))
          .toList();
    }
  }

  private static List<Long> avro(ReadSession session, ReadRowsResponse reply) throws IOException {
    var reader =
        new GenericDatumReader<GenericRecord>(
            new Schema.Parser().parse(session.getAvroSchema().getSchema()));
    Decoder decoder =
        DecoderFactory.get()
            .binaryDecoder(reply.getAvroRows().getSerializedBinaryRows().toByteArray(), null);
    List<Long> values = new ArrayList<>();
    while (values.size() < reply.getRowCount()) {
      values.add((Long) reader.read(null, decoder).get("n"));
    }
    return values;
  }

  private static JSONArray rows(Map<?, ?>... rows) {
    return new JSONArray(List.of(rows));
  }

  /// The rows end to end, as lists.
  private static String answer(String sql) throws Exception {
    var rows = new StringBuilder();
    server.client().query(Client.message(sql)).rows().forEach(rows::append);
    return rows.toString().replace(", ", ",");
  }
}
