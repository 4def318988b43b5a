package dev.freshet.server.api.grpc;

import static java.util.Objects.requireNonNull;

import com.google.cloud.bigquery.storage.v1.BatchCommitWriteStreamsRequest;
import com.google.cloud.bigquery.storage.v1.CreateReadSessionRequest;
import com.google.cloud.bigquery.storage.v1.CreateWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.FinalizeWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.FlushRowsRequest;
import com.google.cloud.bigquery.storage.v1.GetWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.ReadRowsRequest;
import com.google.cloud.bigquery.storage.v1.SplitReadStreamRequest;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import dev.freshet.server.access.Permissions;
import dev.freshet.server.api.http.RequestLimit;
import dev.freshet.server.change.ChangeService;
import dev.freshet.server.writestream.WriteStreams;
import dev.freshet.storage.error.FreshetException;
import io.vertx.core.Context;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.grpc.common.GrpcStatus;
import io.vertx.grpc.server.GrpcServer;
import io.vertx.grpc.server.GrpcServerOptions;
import io.vertx.grpc.server.GrpcServerRequest;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/// Runs each call's method as plain blocking code, on a virtual thread of its own.
final class StorageServer {
  private static final int MAX_CALLS = 512;
  private static final String PACKAGE = "google.cloud.bigquery.storage.v1.";

  private final Semaphore calls = new Semaphore(MAX_CALLS);
  private final Context eventLoop;
  private final ChangeService changes;
  private final WriteStreams streams;
  private final ReadMethods reads;
  private final GrpcServer grpc;

  /// The request that is being handed to `grpc`, which counts messages and not their bytes.
  private @Nullable HttpServerRequest arriving;

  private @Nullable Permissions caller;

  private interface Unary<T> {
    MessageLite answer(T request) throws InterruptedException;
  }

  StorageServer(Context eventLoop, ChangeService changes, WriteStreams streams, ReadMethods reads) {
    this.eventLoop = eventLoop;
    this.changes = changes;
    this.streams = streams;
    this.reads = reads;
    var options = new GrpcServerOptions().setMaxMessageSize(RequestLimit.MAX_BYTES);
    grpc = GrpcServer.server(eventLoop.owner(), options).callHandler(this::start);
  }

  void handle(HttpServerRequest request, Permissions may) {
    caller = may;
    arriving = request;
    grpc.handle(request);
    arriving = null;
    caller = null;
  }

  private void start(GrpcServerRequest<Buffer, Buffer> request) {
    var call = new GrpcCall(requireNonNull(arriving), request, eventLoop);
    if (!calls.tryAcquire()) {
      call.finish(
          new Refusal(
              GrpcStatus.RESOURCE_EXHAUSTED,
              "This node is already serving " + MAX_CALLS + " gRPC calls"));
      return;
    }
    String method = request.fullMethodName();
    Permissions may = requireNonNull(caller);
    Thread.startVirtualThread(
        () -> {
          Refusal refusal = null;
          try {
            serve(method, call, may);
          } catch (Throwable failure) {
            refusal = Refusal.of(failure);
          }
          calls.release();
          call.finish(refusal);
        });
  }

  private void serve(String method, GrpcCall call, Permissions may) throws InterruptedException {
    var writes = new WriteMethods(changes, streams, may);
    switch (method) {
      case PACKAGE + "BigQueryWrite/CreateWriteStream" ->
          unary(call, CreateWriteStreamRequest.parser(), writes::create);
      case PACKAGE + "BigQueryWrite/GetWriteStream" ->
          unary(call, GetWriteStreamRequest.parser(), writes::get);
      case PACKAGE + "BigQueryWrite/FinalizeWriteStream" ->
          unary(call, FinalizeWriteStreamRequest.parser(), writes::finish);
      case PACKAGE + "BigQueryWrite/BatchCommitWriteStreams" ->
          unary(call, BatchCommitWriteStreamsRequest.parser(), writes::commit);
      case PACKAGE + "BigQueryWrite/FlushRows" ->
          unary(call, FlushRowsRequest.parser(), writes::flush);
      case PACKAGE + "BigQueryWrite/AppendRows" -> writes.appendRows(call);
      case PACKAGE + "BigQueryRead/CreateReadSession" ->
          unary(call, CreateReadSessionRequest.parser(), it -> reads.create(may, it));
      case PACKAGE + "BigQueryRead/SplitReadStream" ->
          unary(call, SplitReadStreamRequest.parser(), it -> reads.split(may, it));
      case PACKAGE + "BigQueryRead/ReadRows" ->
          reads.readRows(may, call.request(ReadRowsRequest.parser()), call);
      default -> throw FreshetException.notImplemented("the gRPC method " + method);
    }
  }

  private static <T> void unary(GrpcCall call, Parser<T> parser, Unary<T> method)
      throws InterruptedException {
    call.send(List.of(method.answer(call.request(parser))));
  }
}
