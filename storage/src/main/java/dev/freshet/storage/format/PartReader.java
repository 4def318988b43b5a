package dev.freshet.storage.format;

import dev.freshet.storage.vector.Batch;
import org.jspecify.annotations.Nullable;

/// Reads one part of a file into the columns that a load wants.
///
/// After those come flags: a BOOL for each column that has a default, true where the file has no
/// value for it, not even a null.
public interface PartReader extends AutoCloseable {
  /// The next rows, in arrays of their own and perhaps none, or null at the end of the part.
  @Nullable Batch next();

  @Override
  default void close() {}
}
