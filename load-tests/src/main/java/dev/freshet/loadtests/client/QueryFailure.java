package dev.freshet.loadtests.client;

import java.io.IOException;

/// A query ended in an `error` frame.
public final class QueryFailure extends IOException {
  private static final long serialVersionUID = 1;

  private final String reason;
  private final boolean cameAfterRows;

  QueryFailure(String reason, String message, boolean cameAfterRows) {
    super(reason + ": " + message);
    this.reason = reason;
    this.cameAfterRows = cameAfterRows;
  }

  /// Whether final rows had been sent.
  public boolean cameAfterRows() {
    return cameAfterRows;
  }

  public String reason() {
    return reason;
  }
}
