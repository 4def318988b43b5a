package dev.freshet.loadtests.fault;

/// Something that happens to a worker.
public enum Fault {
  /// SIGKILL, then a new process.
  KILL,
  /// SIGTERM, then a new process.
  DRAIN,
  /// SIGSTOP, for too short a time to be taken for dead, then SIGCONT.
  PAUSE,
  /// SIGSTOP until the cluster has given it up, then SIGCONT.
  FREEZE
}
