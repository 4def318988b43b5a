package dev.freshet.server.api.grpc;

import static java.util.Objects.requireNonNull;

import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.cloud.bigquery.storage.v1.CreateReadSessionRequest;
import com.google.cloud.bigquery.storage.v1.ReadRowsRequest;
import com.google.cloud.bigquery.storage.v1.ReadRowsResponse;
import com.google.cloud.bigquery.storage.v1.ReadSession;
import com.google.cloud.bigquery.storage.v1.ReadStream;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import dev.freshet.server.TestNode;
import io.vertx.core.Context;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.SocketAddress;
import io.vertx.grpc.client.GrpcClient;
import io.vertx.grpc.client.GrpcClientOptions;
import io.vertx.grpc.client.GrpcClientRequest;
import io.vertx.grpc.common.GrpcStatus;
import io.vertx.grpc.common.ServiceName;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/// Calls one node's Storage API.
final class StorageClient {
  static final String TABLES = "projects/local/datasets/d/tables/";

  private final GrpcClient client;
  private final SocketAddress address;
  private final Context context;

  StorageClient(Vertx vertx, TestNode node) {
    client = GrpcClient.client(vertx, new GrpcClientOptions().setMaxMessageSize(4 << 20));
    address = SocketAddress.inetSocketAddress(node.port(), "127.0.0.1");
    context = vertx.getOrCreateContext();
  }

  /// A call in progress.
  record Call(
      Context context, GrpcClientRequest<Buffer, Buffer> request, BlockingQueue<Object> replies) {
    void send(Message message) {
      context.runOnContext(_ -> request.write(Buffer.buffer(message.toByteArray())));
    }

    void end() {
      context.runOnContext(_ -> request.end());
    }

    /// The next reply, or null at the end. A failure is thrown as `CODE: message`.
    <T> T next(Parser<T> parser) throws Exception {
      return switch (requireNonNull(replies.poll(1, TimeUnit.MINUTES))) {
        case Buffer reply -> parser.parseFrom(reply.getBytes());
        case GrpcStatus _ -> null;
        case Object failure -> throw new IllegalStateException(failure.toString());
      };
    }
  }

  Call open(String method) {
    Promise<Call> opened = Promise.promise();
    context.runOnContext(
        _ -> client.request(address).map(request -> start(request, method)).onComplete(opened));
    return opened.future().await();
  }

  private Call start(GrpcClientRequest<Buffer, Buffer> request, String method) {
    var replies = new LinkedBlockingQueue<Object>();
    String service = method.contains("Read") ? "BigQueryRead" : "BigQueryWrite";
    request
        .serviceName(ServiceName.create("google.cloud.bigquery.storage.v1", service))
        .methodName(method);
    request
        .response()
        .onFailure(replies::add)
        .onSuccess(
            response -> {
              response.handler(replies::add);
              response
                  .end()
                  .onComplete(
                      _ ->
                          replies.add(
                              response.status() == GrpcStatus.OK
                                  ? GrpcStatus.OK
                                  : response.status().name() + ": " + response.statusMessage()));
            });
    return new Call(context, request, replies);
  }

  <T> List<T> stream(String method, List<? extends Message> requests, Parser<T> parser)
      throws Exception {
    Call call = open(method);
    requests.forEach(call::send);
    call.end();
    List<T> replies = new ArrayList<>();
    for (T reply = call.next(parser); reply != null; reply = call.next(parser)) {
      replies.add(reply);
    }
    return replies;
  }

  <T> T call(String method, Message.Builder request, Parser<T> parser) throws Exception {
    return stream(method, List.of(request.build()), parser).getFirst();
  }

  List<AppendRowsResponse> append(List<AppendRowsRequest.Builder> requests) throws Exception {
    return stream(
        "AppendRows",
        requests.stream().map(AppendRowsRequest.Builder::build).toList(),
        AppendRowsResponse.parser());
  }

  AppendRowsResponse append(AppendRowsRequest.Builder request) throws Exception {
    return append(List.of(request)).getFirst();
  }

  ReadSession session(CreateReadSessionRequest.Builder request) throws Exception {
    return call("CreateReadSession", request, ReadSession.parser());
  }

  List<ReadRowsResponse> read(ReadStream stream, long offset) throws Exception {
    var request = ReadRowsRequest.newBuilder().setReadStream(stream.getName()).setOffset(offset);
    return stream("ReadRows", List.of(request.build()), ReadRowsResponse.parser());
  }
}
