package dev.freshet.server.api.grpc;

import static dev.freshet.server.api.grpc.StorageClient.TABLES;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.bigquery.storage.v1.BatchCommitWriteStreamsRequest;
import com.google.cloud.bigquery.storage.v1.CreateReadSessionRequest;
import com.google.cloud.bigquery.storage.v1.CreateWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.DataFormat;
import com.google.cloud.bigquery.storage.v1.FlushRowsRequest;
import com.google.cloud.bigquery.storage.v1.GetWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.ReadRowsRequest;
import com.google.cloud.bigquery.storage.v1.SplitReadStreamRequest;
import com.google.cloud.bigquery.storage.v1.WriteStream;
import com.google.protobuf.Empty;
import com.google.protobuf.Int64Value;
import com.google.protobuf.Message;
import dev.freshet.server.Mutator;
import dev.freshet.server.api.http.RequestLimit;
import io.vertx.core.buffer.Buffer;
import io.vertx.grpc.common.GrpcMessage;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

/// A message that is damaged, swollen or names a path gives a clean error.
class BadMessagesTest extends WithGateways {
  @Test
  void damagedMessages() throws Exception {
    List<Map.Entry<String, Message.Builder>> requests = validRequests();
    var mutator = new Mutator();
    for (int i = 0; i < 300 * Mutator.SCALE; i++) {
      Map.Entry<String, Message.Builder> valid = mutator.any(requests);
      byte[] mutant = mutator.bytes(valid.getValue().build().toByteArray());
      mutator.check(
          valid.getKey() + " " + HexFormat.of().formatHex(mutant),
          () -> send(valid.getKey(), "identity", mutant));
    }
    mutator.assertClean();
  }

  @Test
  void theLimitHoldsAfterDecompression() throws Exception {
    var bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(new byte[RequestLimit.MAX_BYTES + 1]);
    }
    assertThat(send("AppendRows", "gzip", bytes.toByteArray()))
        .isEqualTo("INVALID_ARGUMENT: The request is larger than 10 MiB");
  }

  @Test
  void aStreamsNameIsNoPath() throws Exception {
    for (String name :
        List.of(
            TABLES + "t/streams/../../out",
            TABLES + "t/streams/..",
            "projects/../datasets/../tables/t/_default")) {
      byte[] request = GetWriteStreamRequest.newBuilder().setName(name).build().toByteArray();
      assertThat(send("GetWriteStream", "identity", request)).startsWith("INVALID_ARGUMENT");
    }
  }

  private static List<Map.Entry<String, Message.Builder>> validRequests() throws Exception {
    node.run("CREATE TABLE d.t AS SELECT 1 n, 'a' s, DATE '2025-01-02' d, NUMERIC '1' p, [1.5] f");
    var create = CreateWriteStreamRequest.newBuilder().setParent(TABLES + "t");
    create.getWriteStreamBuilder().setType(WriteStream.Type.BUFFERED);
    String stream = first.call("CreateWriteStream", create, WriteStream.parser()).getName();
    var read =
        CreateReadSessionRequest.newBuilder().setParent("projects/local").setMaxStreamCount(1);
    read.getReadSessionBuilder()
        .setTable(TABLES + "t")
        .setDataFormat(DataFormat.ARROW)
        .getReadOptionsBuilder()
        .addSelectedFields("s")
        .setRowRestriction("n > 0");
    String rows = first.session(read).getStreams(0).getName();
    ProtoWriter writer = ProtoWriter.of("n:int64 s:string d:int32 p:bytes *f:double");
    String row = "n: 2 s: 'b' d: 20000 p: '\\001' f: 1 f: 2";
    return List.of(
        Map.entry("CreateWriteStream", create),
        Map.entry("AppendRows", writer.rows(TABLES + "t/_default", row, row, row)),
        Map.entry("AppendRows", writer.rows(stream, row).setOffset(Int64Value.of(1))),
        Map.entry(
            "FlushRows",
            FlushRowsRequest.newBuilder().setWriteStream(stream).setOffset(Int64Value.of(1))),
        Map.entry(
            "BatchCommitWriteStreams",
            BatchCommitWriteStreamsRequest.newBuilder()
                .setParent(TABLES + "t")
                .addWriteStreams(stream)),
        Map.entry("CreateReadSession", read),
        Map.entry("ReadRows", ReadRowsRequest.newBuilder().setReadStream(rows).setOffset(1)),
        Map.entry(
            "SplitReadStream", SplitReadStreamRequest.newBuilder().setName(rows).setFraction(0.5)));
  }

  /// The replies as text, or the call's failure.
  private static String send(String method, String encoding, byte[] message) throws Exception {
    StorageClient.Call call = first.open(method);
    call.context()
        .runOnContext(
            _ ->
                call.request()
                    .encoding(encoding)
                    .endMessage(GrpcMessage.message(encoding, Buffer.buffer(message))));
    StringBuilder replies = new StringBuilder();
    try {
      for (Empty reply = call.next(Empty.parser());
          reply != null;
          reply = call.next(Empty.parser())) {
        replies.append(reply);
      }
      return replies.toString();
    } catch (IllegalStateException failure) {
      return failure.getMessage();
    }
  }
}
