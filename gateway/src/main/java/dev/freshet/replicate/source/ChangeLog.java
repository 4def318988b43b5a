package dev.freshet.replicate.source;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/// A database's committed transactions, in order.
public interface ChangeLog extends AutoCloseable {
  /// The next event, or null if none has arrived.
  @Nullable LogEvent poll() throws SQLException;

  /// Lets the source discard what comes before `position`.
  void acknowledge(long position) throws SQLException;

  @Override
  void close();
}
