package dev.freshet.storage.vector;

/// Rows whose columns are fetched on demand, so that a scan decodes only what a filter lets by.
public interface Columns {
  /// The values of one column for `rows`, with no gaps between them.
  Vector column(int index, Selection rows, Allocator allocator);
}
