package dev.freshet.replicate.source;

import java.sql.Connection;

/// An open transaction that sees exactly the part of the log before `position`.
public record Snapshot(Connection connection, long position) implements AutoCloseable {
  @Override
  public void close() {
    Jdbc.abort(connection);
  }
}
