package dev.freshet.server.api.grpc;

import static java.util.Objects.requireNonNull;

import com.google.cloud.bigquery.storage.v1.BatchCommitWriteStreamsRequest;
import com.google.cloud.bigquery.storage.v1.BatchCommitWriteStreamsResponse;
import com.google.cloud.bigquery.storage.v1.CreateWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.FinalizeWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.FinalizeWriteStreamResponse;
import com.google.cloud.bigquery.storage.v1.FlushRowsRequest;
import com.google.cloud.bigquery.storage.v1.FlushRowsResponse;
import com.google.cloud.bigquery.storage.v1.GetWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.StorageError.StorageErrorCode;
import com.google.cloud.bigquery.storage.v1.WriteStream;
import com.google.cloud.bigquery.storage.v1.WriteStreamView;
import dev.freshet.server.access.AccessRole;
import dev.freshet.server.access.Permissions;
import dev.freshet.server.change.ChangeService;
import dev.freshet.server.destination.Decorated;
import dev.freshet.server.result.StoredResults;
import dev.freshet.server.writestream.StoredStream;
import dev.freshet.server.writestream.StreamState;
import dev.freshet.server.writestream.StreamState.Kind;
import dev.freshet.server.writestream.StreamState.Phase;
import dev.freshet.server.writestream.WriteStreams;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.change.TableWrite;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.segment.PartitionIds;
import dev.freshet.storage.table.Entity;
import io.vertx.grpc.common.GrpcStatus;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// The methods of `BigQueryWrite`, for one caller.
record WriteMethods(ChangeService changes, WriteStreams streams, Permissions may) {
  /// How often a method starts again, when its stream or its table's layout changes under it.
  static final int MAX_ATTEMPTS = 10;

  static Refusal keepsChanging(String entity) {
    return new Refusal(
        GrpcStatus.ABORTED, "The stream or its table changed at each try. Entity: " + entity);
  }

  WriteStream create(CreateWriteStreamRequest request) {
    Decorated name = Decorated.of(Resources.table(request.getParent()));
    if (name.partition() != null) {
      throw FreshetException.notImplemented(
          "a partition decorator on a stream other than the default");
    }
    Kind kind =
        switch (request.getWriteStream().getType()) {
          case COMMITTED -> Kind.COMMITTED;
          case PENDING -> Kind.PENDING;
          case BUFFERED -> Kind.BUFFERED;
          case TYPE_UNSPECIFIED, UNRECOGNIZED ->
              throw FreshetException.invalid(
                  "A stream's type must be COMMITTED, PENDING or BUFFERED");
        };
    Entity.Table table = table(dataset(name), name);
    StoredStream stream = streams.create(may.user(), table, kind);
    return describe(stream.state())
        .setName(request.getParent() + "/streams/" + stream.id())
        .setTableSchema(TableSchemas.of(table.layout()))
        .build();
  }

  WriteStream get(GetWriteStreamRequest request) {
    WriteStreamName name = WriteStreamName.parse(request.getName()).usedBy(may.user());
    Dataset dataset = dataset(name.table());
    Entity.Table table = table(dataset, name.table());
    WriteStream.Builder stream =
        name.id() == null
            ? WriteStream.newBuilder().setType(WriteStream.Type.COMMITTED)
            : describe(name.find(streams, dataset, table).state());
    if (request.getView() == WriteStreamView.FULL) {
      stream.setTableSchema(TableSchemas.of(table.layout()));
    }
    return stream.setName(name.text()).setLocation(Resources.LOCATION).build();
  }

  private static WriteStream.Builder describe(StreamState state) {
    WriteStream.Builder stream =
        WriteStream.newBuilder()
            .setType(WriteStream.Type.valueOf(state.kind().name()))
            .setCreateTime(Resources.timestamp(Instant.ofEpochMilli(state.createdMillis())));
    if (state.kind() == Kind.COMMITTED) {
      stream.setCommitTime(stream.getCreateTime());
    } else if (state.phase() == Phase.COMMITTED) {
      stream.setCommitTime(Resources.timestamp(Instant.ofEpochMilli(state.changedMillis())));
    }
    return stream;
  }

  void appendRows(GrpcCall call) throws InterruptedException {
    new Appender(this, call).run();
  }

  FinalizeWriteStreamResponse finish(FinalizeWriteStreamRequest request) {
    WriteStreamName name = WriteStreamName.parse(request.getName()).usedBy(may.user());
    for (int attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
      Dataset dataset = dataset(name.table());
      Entity.Table table = table(dataset, name.table());
      StoredStream stream = name.find(streams, dataset, table);
      if (stream.state().phase() != Phase.OPEN || streams.finish(table, stream)) {
        return FinalizeWriteStreamResponse.newBuilder().setRowCount(stream.state().rows()).build();
      }
    }
    throw keepsChanging(name.text());
  }

  /// Commits all of the streams, or none and says what is wrong with each.
  BatchCommitWriteStreamsResponse commit(BatchCommitWriteStreamsRequest request) {
    Decorated parent = Decorated.of(Resources.table(request.getParent()));
    List<WriteStreamName> names =
        request.getWriteStreamsList().stream()
            .map(text -> WriteStreamName.parse(text).usedBy(may.user()))
            .toList();
    if (names.isEmpty() || !names.stream().allMatch(name -> name.table().equals(parent))) {
      throw FreshetException.invalid(
          "A commit takes one or more streams, all of table " + parent.table());
    }
    for (int attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
      Dataset dataset = dataset(parent);
      Entity.Table table = table(dataset, parent);
      var response = BatchCommitWriteStreamsResponse.newBuilder();
      Map<StoredStream, Long> ends = new LinkedHashMap<>();
      for (WriteStreamName name : names) {
        try {
          StoredStream stream = name.find(streams, dataset, table);
          requireCommittable(name, stream.state());
          ends.put(stream, stream.state().rows());
        } catch (Refusal refusal) {
          response.addStreamErrors(requireNonNull(refusal.detail()));
        }
      }
      if (response.getStreamErrorsCount() > 0) {
        return response.build();
      }
      Optional<Instant> time = streams.publish(table, ends);
      if (time.isPresent()) {
        return response.setCommitTime(Resources.timestamp(time.get())).build();
      }
    }
    throw keepsChanging(request.getParent());
  }

  private static void requireCommittable(WriteStreamName name, StreamState state) {
    GrpcStatus code = GrpcStatus.INVALID_ARGUMENT;
    if (state.kind() != Kind.PENDING) {
      throw name.refusal(
          code, StorageErrorCode.INVALID_STREAM_TYPE, "Only a PENDING stream can be committed.");
    }
    if (state.phase() == Phase.OPEN) {
      throw name.refusal(
          code, StorageErrorCode.INVALID_STREAM_STATE, "The stream is not finalized.");
    }
    if (state.phase() == Phase.COMMITTED) {
      throw name.refusal(
          code, StorageErrorCode.STREAM_ALREADY_COMMITTED, "The stream is already committed.");
    }
  }

  FlushRowsResponse flush(FlushRowsRequest request) {
    WriteStreamName name = WriteStreamName.parse(request.getWriteStream()).usedBy(may.user());
    long last = request.getOffset().getValue();
    if (!request.hasOffset() || last < 0) {
      throw FreshetException.invalid("A flush needs the offset of its last row");
    }
    for (int attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
      Dataset dataset = dataset(name.table());
      Entity.Table table = table(dataset, name.table());
      StoredStream stream = name.find(streams, dataset, table);
      if (stream.state().kind() != Kind.BUFFERED) {
        throw name.refusal(
            GrpcStatus.INVALID_ARGUMENT,
            StorageErrorCode.INVALID_STREAM_TYPE,
            "Only a BUFFERED stream can be flushed.");
      }
      if (last >= stream.state().rows()) {
        // With no detail, since Java's client would look in it for an append's two offsets.
        throw new Refusal(
            GrpcStatus.OUT_OF_RANGE,
            "Offset %s is beyond the end of the stream Entity: %s".formatted(last, name.text()));
      }
      if (last < stream.state().visible()
          || streams.publish(table, Map.of(stream, last + 1)).isPresent()) {
        return FlushRowsResponse.newBuilder().setOffset(last).build();
      }
    }
    throw keepsChanging(name.text());
  }

  /// Every method starts here, and a connection at each commit.
  Dataset dataset(Decorated name) {
    may.user().requireSignedIn();
    may.require(AccessRole.WRITER, name.table().dataset());
    return changes.dataset(name.table().dataset());
  }

  static Entity.Table table(Dataset dataset, Decorated name) {
    if (StoredResults.isResult(name.table())) {
      throw FreshetException.invalid("Cannot write rows to the query result " + name.table());
    }
    Entity.Table table = TableWrite.target(dataset, name.table().table());
    if (name.partition() != null) {
      PartitionIds.check(table, name.partition());
    }
    return table;
  }
}
