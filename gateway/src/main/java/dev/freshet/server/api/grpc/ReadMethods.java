package dev.freshet.server.api.grpc;

import com.google.cloud.bigquery.storage.v1.CreateReadSessionRequest;
import com.google.cloud.bigquery.storage.v1.ReadRowsRequest;
import com.google.cloud.bigquery.storage.v1.ReadSession;
import com.google.cloud.bigquery.storage.v1.ReadSession.TableReadOptions;
import com.google.cloud.bigquery.storage.v1.SplitReadStreamRequest;
import com.google.cloud.bigquery.storage.v1.SplitReadStreamResponse;
import dev.freshet.server.access.AccessRole;
import dev.freshet.server.access.Permissions;
import dev.freshet.server.readsession.ReadSessions;
import dev.freshet.server.readsession.RowSpan;
import dev.freshet.server.readsession.SessionScan;
import dev.freshet.server.result.StoredResults;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.TableName;
import io.vertx.grpc.common.GrpcStatus;
import java.util.List;
import java.util.concurrent.Semaphore;

/// The methods of `BigQueryRead`.
final class ReadMethods {
  private static final int MAX_STREAMS = 1_000;

  /// For a client that sets no limit, and may start a thread for each.
  private static final int USUAL_STREAMS = 8;

  /// Keeps a session's reply within what a gRPC client takes by default.
  private static final int MAX_NAMES_BYTES = 2 << 20;

  /// A reader holds a window of rows and two replies, for as long as its client takes.
  private final int maxReaders =
      Math.clamp(Runtime.getRuntime().maxMemory() >> 25, USUAL_STREAMS, 256);

  private final Semaphore readers = new Semaphore(maxReaders);
  private final ReadSessions sessions;

  ReadMethods(ReadSessions sessions) {
    this.sessions = sessions;
  }

  ReadSession create(Permissions may, CreateReadSessionRequest request) {
    ReadSession asked = request.getReadSession();
    TableReadOptions options = asked.getReadOptions();
    refuseUnbuilt(options);
    int least = request.getPreferredMinStreamCount();
    int most =
        request.getMaxStreamCount() == 0
            ? Math.max(least, USUAL_STREAMS)
            : request.getMaxStreamCount();
    if (least < 0 || most < least) {
      throw FreshetException.invalid(
          "Stream counts must have 0 <= preferred_min_stream_count <= max_stream_count");
    }
    TableName table = Resources.table(asked.getTable());
    may.require(AccessRole.READER, table);
    ReadSession.TableModifiers modifiers = asked.getTableModifiers();
    ReadSessions.Opened opened =
        sessions.open(
            table,
            modifiers.hasSnapshotTime() ? Resources.instant(modifiers.getSnapshotTime()) : null,
            options.getSelectedFieldsList(),
            options.getRowRestriction());
    SessionScan scan = opened.scan();
    var contents =
        new ReadStreamName.Contents(
            may.user().name(),
            opened.snapshot(),
            asked.getDataFormat(),
            options.getArrowSerializationOptions().getBufferCompression());
    String name = ReadStreamName.sessionOf(contents);
    ReadSession.Builder session =
        asked.toBuilder()
            .setName(name)
            .clearStreams()
            .setExpireTime(Resources.timestamp(opened.expiry()))
            .setEstimatedRowCount(scan.rowsToScan())
            .setEstimatedTotalBytesScanned(scan.bytesProcessed())
            .setEstimatedTotalPhysicalFileSize(scan.storedBytes());
    ReadEncoding.of(contents, scan.fields()).describe(session);
    // Clients read streams side by side, which would undo a result's order.
    int limit =
        StoredResults.isResult(table) ? 1 : Math.min(MAX_STREAMS, MAX_NAMES_BYTES / name.length());
    for (RowSpan span : scan.streams(least, Math.min(most, limit))) {
      session.addStreams(new ReadStreamName(name, span).toStream());
    }
    return session.build();
  }

  /// A response's compression is only a wish, and a reply says whether it was met.
  private static void refuseUnbuilt(TableReadOptions options) {
    if (options.hasSamplePercentage() && options.getSamplePercentage() != 100) {
      throw FreshetException.notImplemented("sample_percentage in a read session");
    }
    if (options.getAvroSerializationOptions().getEnableDisplayNameAttribute()) {
      throw FreshetException.notImplemented("enable_display_name_attribute in a read session");
    }
  }

  void readRows(Permissions may, ReadRowsRequest request, GrpcCall call)
      throws InterruptedException {
    ReadStreamName name = ReadStreamName.parse(request.getReadStream());
    if (request.getOffset() < 0) {
      throw FreshetException.invalid("An offset cannot be negative");
    }
    if (!readers.tryAcquire()) {
      // The one code on which every client tries a read again.
      throw new Refusal(
          GrpcStatus.UNAVAILABLE, "This node is already serving " + maxReaders + " read streams");
    }
    try {
      ReadStreamName.Contents contents = name.contents();
      SessionScan scan = resume(may, contents);
      var sender = new RowSender(call, ReadEncoding.of(contents, scan.fields()));
      if (!scan.read(name.span(), request.getOffset(), sender)) {
        throw new Refusal(
            GrpcStatus.FAILED_PRECONDITION,
            "Offset " + request.getOffset() + " is beyond the end of the stream");
      }
    } finally {
      readers.release();
    }
  }

  SplitReadStreamResponse split(Permissions may, SplitReadStreamRequest request) {
    ReadStreamName name = ReadStreamName.parse(request.getName());
    double fraction = request.getFraction() == 0 ? 0.5 : request.getFraction();
    if (!(fraction > 0 && fraction < 1)) {
      throw FreshetException.invalid("The fraction must be between 0 and 1");
    }
    List<RowSpan> parts = resume(may, name.contents()).split(name.span(), fraction);
    var response = SplitReadStreamResponse.newBuilder();
    if (parts.size() == 2) {
      response
          .setPrimaryStream(new ReadStreamName(name.session(), parts.getFirst()).toStream())
          .setRemainderStream(new ReadStreamName(name.session(), parts.getLast()).toStream());
    }
    return response.build();
  }

  private SessionScan resume(Permissions may, ReadStreamName.Contents contents) {
    may.require(AccessRole.READER, contents.snapshot().table());
    may.user().requireOwner(contents.user(), "The read session");
    return sessions
        .resume(contents.snapshot())
        .orElseThrow(
            () ->
                new Refusal(
                    GrpcStatus.FAILED_PRECONDITION,
                    "The read session has expired: it lasts six hours, or until its version of the"
                        + " table leaves the retention window"));
  }
}
