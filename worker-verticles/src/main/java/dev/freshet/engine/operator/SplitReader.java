package dev.freshet.engine.operator;

import dev.freshet.engine.function.Environment;
import dev.freshet.engine.plan.ScanLimit;
import dev.freshet.engine.plan.Source;
import dev.freshet.engine.plan.Split;
import dev.freshet.engine.plan.Stage;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.vector.Batch;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Reads a source's splits for one lane, one after another.
public interface SplitReader {
  static SplitReader of(Stage stage, LaneContext context) {
    return switch (stage.source()) {
      case Source.Scan scan ->
          new SegmentScan(
              scan,
              ScanLimit.of(stage).orElse(null),
              context.segments(),
              context.environment(),
              context.builds());
      case Source.Files files -> new FileScan(files, context);
      case Source.Receive _, Source.Values _ ->
          throw new IllegalArgumentException(stage.source() + " has no splits");
    };
  }

  /// For a scan outside any query.
  static SplitReader of(Source.Scan scan, Segments segments, Environment environment) {
    return new SegmentScan(scan, null, segments, environment, Map.of());
  }

  void open(Split split);

  /// The open split's next rows, on loan and perhaps none; or nothing at its end.
  @Nullable Batch next();

  /// The rows read so far, whether or not a filter let them by.
  long rowsScanned();

  long bytesRead();

  /// Lets go of the open split, if there is one.
  default void close() {}
}
