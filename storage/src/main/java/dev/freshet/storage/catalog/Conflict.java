package dev.freshet.storage.catalog;

/// A write was computed from something that has changed since. Nothing was committed, and the
/// caller computes it again from a newer version.
public final class Conflict extends RuntimeException {
  public Conflict(String message) {
    super(message, null, true, false);
  }
}
