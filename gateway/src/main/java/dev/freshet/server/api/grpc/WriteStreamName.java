package dev.freshet.server.api.grpc;

import com.google.cloud.bigquery.storage.v1.StorageError.StorageErrorCode;
import dev.freshet.server.access.User;
import dev.freshet.server.destination.Decorated;
import dev.freshet.server.writestream.StoredStream;
import dev.freshet.server.writestream.WriteStreams;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.table.Entity;
import io.vertx.grpc.common.GrpcStatus;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// The name of a write stream, as a client spelled it.
///
/// @param id null for a table's default stream
record WriteStreamName(String text, Decorated table, @Nullable String id) {
  private static final Pattern NAME =
      Pattern.compile(
          "(projects/[^/]+/datasets/[^/]+/tables/[^/]+)/(?:(?:streams/)?_default|streams/([0-9a-f-]{36}(?:-u[0-9a-f]{32})?))");

  static WriteStreamName parse(String text) {
    Matcher parts = NAME.matcher(text);
    if (!parts.matches()) {
      throw new Refusal(GrpcStatus.INVALID_ARGUMENT, "Invalid stream name. Entity: " + text);
    }
    return new WriteStreamName(text, Decorated.of(Resources.table(parts.group(1))), parts.group(2));
  }

  Refusal refusal(GrpcStatus code, StorageErrorCode kind, String message) {
    return new Refusal(code, kind, message, text);
  }

  /// An id ends with the tag of the user who created its stream.
  WriteStreamName usedBy(User user) {
    if (id != null && !id.endsWith(user.tag()) && !user.isAdmin()) {
      throw user.denied("Stream " + text, "did not create it");
    }
    return this;
  }

  Refusal notFound() {
    return refusal(
        GrpcStatus.NOT_FOUND, StorageErrorCode.STREAM_NOT_FOUND, "Requested entity was not found.");
  }

  /// The stream that was created under this name, unless it has expired.
  StoredStream find(WriteStreams streams, Dataset dataset, Entity.Table in) {
    return Optional.ofNullable(id)
        .flatMap(it -> streams.find(dataset, in, it))
        .orElseThrow(this::notFound);
  }
}
