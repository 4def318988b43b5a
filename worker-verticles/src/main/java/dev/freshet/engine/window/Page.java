package dev.freshet.engine.window;

import dev.freshet.storage.vector.Batch;

/// Rows to compute a function for, with the partition and the peers of each.
///
/// @param first the number of the first row
record Page(long first, Batch rows, Spans partitions, Spans peers) {
  int size() {
    return rows.size();
  }
}
