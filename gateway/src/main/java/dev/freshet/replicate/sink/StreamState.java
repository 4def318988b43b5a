package dev.freshet.replicate.sink;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The value of a stream's position: where to resume, and what INFORMATION_SCHEMA shows. It is
/// stored as JSON, so its components keep their names.
///
/// @param id tells the stream from others of the same source, as in its slot's name
/// @param serial counts commits, since a position may not have one value twice
public record StreamState(
    String id,
    String source,
    long serial,
    long reportedMillis,
    long deadLetters,
    Progress progress,
    Report report) {
  /// How much of a database's log is in the dataset.
  ///
  /// @param position every transaction before it is; 0 until the log is open
  /// @param split a later transaction of which a part is
  /// @param sequence the last change's number
  /// @param server whose log it is
  public record Progress(long position, @Nullable Split split, long sequence, String server) {
    public static final Progress NONE = new Progress(0, null, 0, "");

    /// The same stream at another place in the log.
    public Progress at(long otherPosition, String otherServer) {
      return new Progress(otherPosition, otherPosition == 0 ? null : split, sequence, otherServer);
    }
  }

  /// A transaction too large for one commit, and how many of its events each table has had.
  public record Split(long transaction, Map<String, Long> events) {}

  public enum Phase {
    BACKFILLING,
    STREAMING,
    FAILED
  }

  /// What the replicator is doing.
  public record Report(
      Phase phase,
      String detail,
      @Nullable String position,
      @Nullable Long lagMillis,
      @Nullable Double rowsPerSecond,
      @Nullable Long retainedBytes) {
    private static final int MAX_DETAIL = 4000;

    public Report {
      detail = detail.length() > MAX_DETAIL ? detail.substring(0, MAX_DETAIL) : detail;
    }

    public static Report of(Phase phase, String detail) {
      return new Report(phase, detail, null, null, null, null);
    }
  }
}
