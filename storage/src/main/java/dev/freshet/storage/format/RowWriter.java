package dev.freshet.storage.format;

import dev.freshet.storage.vector.Batch;
import java.io.IOException;

/// Encodes rows as one file, on a stream that it does not close.
public interface RowWriter {
  void write(Batch rows) throws IOException;

  /// The heap that rows not yet written take up.
  default long bufferedBytes() {
    return 0;
  }

  /// Writes all that is left of the file.
  void finish() throws IOException;
}
