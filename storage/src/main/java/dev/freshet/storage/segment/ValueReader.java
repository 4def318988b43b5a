package dev.freshet.storage.segment;

import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.Vector;

/// Reads the values in one part of a chunk, and in the parts under it.
interface ValueReader {
  /// The values at `first + rows[i]`.
  Vector read(int first, Selection rows, Allocator allocator);
}
