package dev.freshet.server.history;

/// What tells a job from every other. Its location is no part of that.
public record JobKey(String project, String id) {
  /// The spelling of BigQuery's messages.
  @Override
  public String toString() {
    return project + ":" + id;
  }
}
