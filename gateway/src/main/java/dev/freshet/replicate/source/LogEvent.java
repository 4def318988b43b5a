package dev.freshet.replicate.source;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What a database's log says. Positions grow along the log.
public sealed interface LogEvent extends Serializable {
  /// A transaction starts. It is in every snapshot whose position is greater than this one.
  record Begin(long position, long timeMillis) implements LogEvent {}

  /// A transaction has ended, or none is open. The log can be read again from `position`.
  record Boundary(long position) implements LogEvent {}

  /// A row's values are the source's text, null, or [Row#UNCHANGED].
  ///
  /// @param before null for an insert, and for an update whose old key was not logged
  /// @param after null for a delete
  record Row(
      Shape shape,
      @Nullable Object @Nullable [] before,
      @Nullable Object @Nullable [] after,
      boolean inserts)
      implements LogEvent {
    /// A large value that the log leaves out, since the update did not touch it.
    public static final Object UNCHANGED = new Object();
  }

  record Truncate(String table) implements LogEvent {}

  /// Some table may have been altered.
  record Definition() implements LogEvent {}

  /// A table, as `schema.name`, and its columns at the time of a change.
  record Shape(String table, List<String> columns) implements Serializable {}
}
