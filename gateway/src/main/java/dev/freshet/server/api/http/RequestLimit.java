package dev.freshet.server.api.http;

import dev.freshet.storage.error.FreshetException;

/// The bound on a request's JSON, whether it is an HTTP body or a socket's message.
public final class RequestLimit {
  public static final int MAX_BYTES = 10 << 20;

  private RequestLimit() {}

  public static FreshetException exceeded() {
    return FreshetException.invalid("The request is larger than " + (MAX_BYTES >> 20) + " MiB");
  }
}
