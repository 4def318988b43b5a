package dev.freshet.storage.table;

/// What a clone or a snapshot was made from.
///
/// @param timeMillis the moment of `base` that it holds, since 1970
public record Origin(Kind kind, TableName base, long timeMillis) {
  /// A clone can be written, and a snapshot cannot.
  public enum Kind {
    CLONE,
    SNAPSHOT
  }
}
