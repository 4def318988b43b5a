package dev.freshet.server.api.grpc;

import com.google.cloud.bigquery.storage.v1.ReadRowsResponse;
import dev.freshet.server.readsession.SessionScan;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import java.util.List;

/// Sends the rows of one `ReadRows` call.
final class RowSender implements SessionScan.Sink {
  /// Half of what a gRPC client takes by default.
  private static final int MAX_RESPONSE_BYTES = 2 << 20;

  private final GrpcCall call;
  private final ReadEncoding encoding;
  private boolean hasSentSchema;
  private double reported;

  RowSender(GrpcCall call, ReadEncoding encoding) {
    this.call = call;
    this.encoding = encoding;
  }

  @Override
  @SuppressWarnings("ThreadPriorityCheck")
  public void checkOpen() {
    call.checkOpen();
    // Nothing else takes a virtual thread off its carrier while a filter finds no rows.
    Thread.yield();
  }

  @Override
  public void accept(Batch rows, double progress) throws InterruptedException {
    ReadRowsResponse.Builder response = encoding.encode(rows);
    int parts =
        Math.min(
            rows.size(), Math.ceilDiv(response.build().getSerializedSize(), MAX_RESPONSE_BYTES));
    if (parts > 1) {
      double start = reported;
      int step = Math.ceilDiv(rows.size(), parts);
      for (int from = 0; from < rows.size(); from += step) {
        int to = Math.min(rows.size(), from + step);
        accept(rows.slice(from, to, Allocator.HEAP), start + (progress - start) * to / rows.size());
      }
      return;
    }
    if (!hasSentSchema) {
      encoding.describe(response);
      hasSentSchema = true;
    }
    response
        .getStatsBuilder()
        .getProgressBuilder()
        .setAtResponseStart(reported)
        .setAtResponseEnd(progress);
    reported = progress;
    call.send(List.of(response.setRowCount(rows.size()).build()));
  }
}
