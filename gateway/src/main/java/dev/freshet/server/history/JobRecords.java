package dev.freshet.server.history;

import java.util.stream.Stream;

/// The jobs of every gateway, running and ended. Its methods block.
public interface JobRecords {
  /// A project's jobs, the newest first.
  Stream<JobRecord> list(String project);
}
