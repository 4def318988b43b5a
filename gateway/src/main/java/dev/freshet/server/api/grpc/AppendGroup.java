package dev.freshet.server.api.grpc;

import static java.util.Objects.requireNonNull;

import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.cloud.bigquery.storage.v1.AppendRowsResponse.AppendResult;
import com.google.cloud.bigquery.storage.v1.RowError;
import com.google.cloud.bigquery.storage.v1.StorageError.StorageErrorCode;
import com.google.protobuf.Int64Value;
import dev.freshet.server.api.grpc.rows.ExtraFields;
import dev.freshet.server.api.grpc.rows.WrittenRows;
import dev.freshet.server.writestream.StoredStream;
import dev.freshet.server.writestream.StreamState;
import dev.freshet.server.writestream.WriteStreams;
import dev.freshet.storage.change.BadRow;
import dev.freshet.storage.change.TableWrite;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Entity;
import io.vertx.grpc.common.GrpcStatus;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Appends to one stream that commit together. One that is refused is left out whole, and the
/// others go on as if it had not been sent.
final class AppendGroup {
  /// Short rows for a wide table take far more memory than their requests did.
  private static final long MAX_BYTES = 32 << 20;

  /// Keeps a reply within what clients take by default.
  private static final int MAX_ROW_ERRORS = 10_000;

  private final Entity.Table table;
  private final @Nullable StoredStream stream;
  private final List<TableWrite.Rows> accepted = new ArrayList<>();
  private long end;
  private long bytes;

  /// No stream means the table's default one.
  AppendGroup(Entity.Table table, @Nullable StoredStream stream) {
    this.table = table;
    this.stream = stream;
    this.end = stream == null ? 0 : stream.state().rows();
  }

  /// Takes as many of the first appends as fit, and gives the replies that hold once it commits.
  List<AppendRowsResponse.Builder> take(List<Append> appends) {
    List<AppendRowsResponse.Builder> responses = new ArrayList<>();
    while (responses.size() < appends.size() && bytes < MAX_BYTES) {
      responses.add(take(appends.get(responses.size())));
    }
    return responses;
  }

  private AppendRowsResponse.Builder take(Append append) {
    var response = AppendRowsResponse.newBuilder();
    try {
      checkPlace(append);
      WrittenRows.Decoded decoded =
          append.decode(
              table, stream != null && stream.state().kind() != StreamState.Kind.COMMITTED);
      if (!decoded.bad().isEmpty()) {
        return refuse(response, decoded.bad());
      }
      if (decoded.rows().values().size() == 0) {
        throw FreshetException.invalid("The request has no rows");
      }
      AppendResult.Builder result = AppendResult.newBuilder();
      response.setAppendResult(stream == null ? result : result.setOffset(Int64Value.of(end)));
      accepted.add(decoded.rows());
      end += decoded.rows().values().size();
      bytes += decoded.rows().values().retainedBytes();
      return response;
    } catch (ExtraFields extra) {
      return response.setError(
          append.stream()
              .refusal(
                  GrpcStatus.INVALID_ARGUMENT,
                  StorageErrorCode.SCHEMA_MISMATCH_EXTRA_FIELDS,
                  requireNonNull(extra.getMessage()))
              .status());
    } catch (FreshetException | Refusal refusal) {
      return response.setError(Refusal.of(refusal).status());
    }
  }

  /// Java's client reads the two offsets out of these messages.
  private void checkPlace(Append append) {
    WriteStreamName name = append.stream();
    long offset = append.request().hasOffset() ? append.request().getOffset().getValue() : end;
    if (stream == null && append.request().hasOffset()) {
      throw FreshetException.invalid("The default stream takes no offsets");
    }
    if (offset < 0) {
      throw FreshetException.invalid("An offset cannot be negative");
    }
    if (stream != null && stream.state().phase() != StreamState.Phase.OPEN) {
      throw name.refusal(
          GrpcStatus.INVALID_ARGUMENT,
          StorageErrorCode.STREAM_FINALIZED,
          "The stream is finalized, and takes no more rows.");
    }
    String offsets = "expected offset %s, received %s".formatted(end, offset);
    if (offset < end) {
      throw name.refusal(
          GrpcStatus.ALREADY_EXISTS,
          StorageErrorCode.OFFSET_ALREADY_EXISTS,
          "The offset is within stream, " + offsets);
    }
    if (offset > end) {
      throw name.refusal(
          GrpcStatus.OUT_OF_RANGE,
          StorageErrorCode.OFFSET_OUT_OF_RANGE,
          "The offset is beyond stream, " + offsets);
    }
  }

  private static AppendRowsResponse.Builder refuse(
      AppendRowsResponse.Builder response, List<BadRow> bad) {
    for (BadRow row : bad.subList(0, Math.min(bad.size(), MAX_ROW_ERRORS))) {
      response
          .addRowErrorsBuilder()
          .setIndex(row.row())
          .setCode(RowError.RowErrorCode.FIELDS_ERROR)
          .setMessage(row.message());
    }
    String message =
        "Nothing was appended. Bad rows: %s; the first is row %s: %s"
            .formatted(bad.size(), bad.getFirst().row(), bad.getFirst().message());
    return response.setError(new Refusal(GrpcStatus.INVALID_ARGUMENT, message).status());
  }

  /// Makes the accepted rows durable. False if the stream or the table has changed meanwhile.
  boolean commit(WriteStreams streams) throws InterruptedException {
    return accepted.isEmpty() || streams.append(table, stream, accepted);
  }
}
