package dev.freshet.storage.table;

/// When something was made, and when its rows or definition last changed, in milliseconds since
/// 1970. The catalog sets them, and compaction is no change.
public record Times(long createdMillis, long modifiedMillis) {
  /// For what is not committed yet.
  public static final Times NONE = new Times(0, 0);

  public Times modifiedAt(long millis) {
    return new Times(createdMillis, millis);
  }
}
