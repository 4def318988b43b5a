package dev.freshet.server.api.grpc;

import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import com.google.cloud.bigquery.storage.v1.AppendRowsRequest.MissingValueInterpretation;
import dev.freshet.server.api.grpc.rows.ArrowFormat;
import dev.freshet.server.api.grpc.rows.ProtoFormat;
import dev.freshet.server.api.grpc.rows.RowFormat;
import dev.freshet.server.api.grpc.rows.WrittenRows;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Entity;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// A request of `AppendRows`, with what it takes from earlier ones on its connection.
///
/// @param otherwise what a missing value means in a column for which the request does not say
record Append(
    AppendRowsRequest request,
    WriteStreamName stream,
    RowFormat format,
    MissingValueInterpretation otherwise) {

  /// Reads a connection's next request.
  ///
  /// @throws FreshetException if it leaves open where its rows go, or how to read them
  static Append after(@Nullable Append before, AppendRowsRequest request) {
    String name = request.getWriteStream();
    WriteStreamName stream =
        before != null && (name.isEmpty() || name.equals(before.stream.text()))
            ? before.stream
            : WriteStreamName.parse(name);
    MissingValueInterpretation given = request.getDefaultMissingValueInterpretation();
    boolean inherits = given == MissingValueInterpretation.MISSING_VALUE_INTERPRETATION_UNSPECIFIED;
    return new Append(
        request,
        stream,
        format(before, request),
        before != null && inherits ? before.otherwise : given);
  }

  private static RowFormat format(@Nullable Append before, AppendRowsRequest request) {
    if (request.getProtoRows().hasWriterSchema()) {
      return new ProtoFormat(request.getProtoRows().getWriterSchema().getProtoDescriptor());
    }
    if (request.getArrowRows().hasWriterSchema()) {
      return new ArrowFormat(request.getArrowRows().getWriterSchema().getSerializedSchema());
    }
    if (before == null || request.hasArrowRows() != (before.format instanceof ArrowFormat)) {
      throw FreshetException.invalid(
          "A connection's first rows in a format must come with a writer_schema");
    }
    return before.format;
  }

  /// Decodes and checks the rows.
  ///
  /// @param isStaged whether they will wait for a commit or a flush
  WrittenRows.Decoded decode(Entity.Table table, boolean isStaged) {
    Map<String, MissingValueInterpretation> byColumn = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    byColumn.putAll(request.getMissingValueInterpretationsMap());
    var rows =
        new WrittenRows(
            table,
            format.names(),
            column ->
                byColumn.getOrDefault(column, otherwise)
                    == MissingValueInterpretation.DEFAULT_VALUE);
    if (isStaged && rows.capturesChanges()) {
      throw FreshetException.invalid("_CHANGE_TYPE needs the default stream or a COMMITTED one");
    }
    format.decode(request, rows);
    return rows.finish(stream.table().partition(), Instant.now());
  }
}
