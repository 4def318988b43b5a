package dev.freshet.loadtests.client;

import java.io.IOException;

/// A query ended in an `error` frame.
public final class QueryFailure extends IOException {
  private static final long serialVersionUID = 1;

  private final String reason;

  QueryFailure(String reason, String message) {
    super(reason + ": " + message);
    this.reason = reason;
  }

  public String reason() {
    return reason;
  }
}
