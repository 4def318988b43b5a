package dev.freshet.storage.error;

/// BigQuery's error reasons, each with the HTTP status that goes with it.
public enum Reason {
  INVALID_QUERY("invalidQuery", 400),
  INVALID("invalid", 400),
  NOT_FOUND("notFound", 404),
  DUPLICATE("duplicate", 409),
  ACCESS_DENIED("accessDenied", 403),
  /// The request has no valid token.
  UNAUTHENTICATED("accessDenied", 401),
  RESOURCE_IN_USE("resourceInUse", 400),
  CONDITION_NOT_MET("conditionNotMet", 412),
  RESOURCES_EXCEEDED("resourcesExceeded", 400),
  RATE_LIMIT_EXCEEDED("rateLimitExceeded", 403),
  BYTES_BILLED_LIMIT_EXCEEDED("bytesBilledLimitExceeded", 400),
  STOPPED("stopped", 400),
  /// BigQuery says 501, but its clients retry on 5xx, and asking again will not build the feature.
  NOT_IMPLEMENTED("notImplemented", 400),
  /// The store failed or is damaged, or no node can do the work; the same request may succeed
  /// later.
  BACKEND_ERROR("backendError", 503),
  /// A node left or cannot be reached. The mixer runs such a query again where it can.
  NODE_LOST("backendError", 503),
  /// A join on disk mixes the rows of many splits, so none can run again by itself. The mixer runs
  /// the query again without that.
  JOIN_SPILLED("backendError", 503),
  /// A bug.
  INTERNAL_ERROR("internalError", 500);

  private final String wireName;
  private final int httpStatus;

  Reason(String wireName, int httpStatus) {
    this.wireName = wireName;
    this.httpStatus = httpStatus;
  }

  public String wireName() {
    return wireName;
  }

  public int httpStatus() {
    return httpStatus;
  }
}
