package dev.freshet.storage.table;

/// A segment, by its key in the store.
///
/// @param rows how many positions it has, tombstones included
/// @param tombstones how many of its last positions are the keys of deleted rows, and not rows
public record DataFile(String key, long rows, long bytes, long tombstones) {
  public DataFile(String key, long rows, long bytes) {
    this(key, rows, bytes, 0);
  }

  public Positions liveTombstones(Positions deleted) {
    return Positions.range(Math.toIntExact(rows - tombstones), Math.toIntExact(rows))
        .minus(deleted);
  }

  /// The rows that a scan sees, given the file's deleted positions.
  public long liveRows(Positions deleted) {
    int end = Math.toIntExact(rows - tombstones);
    return (long) end - deleted.count(0, end);
  }
}
