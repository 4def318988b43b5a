package dev.freshet.server.job;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import io.reactivex.rxjava3.exceptions.CompositeException;
import io.reactivex.rxjava3.exceptions.UndeliverableException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Tells users' mistakes from the server's own failures, which are logged.
public final class Failures {
  private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

  private Failures() {}

  /// What to tell the user. Call it once a failure, for it also logs.
  public static FreshetException report(Throwable failure) {
    Throwable cause = failure.getCause();
    if (failure instanceof UndeliverableException && cause != null) {
      return report(cause);
    }
    // A query can fail at the moment that it is cancelled.
    if (failure instanceof CompositeException several) {
      return several.getExceptions().stream().map(Failures::report).toList().getFirst();
    }
    FreshetException known = FreshetException.from(failure);
    if (known.reason() == Reason.INTERNAL_ERROR) {
      LOG.error(known.getMessage(), failure);
    } else if (known.reason() == Reason.BACKEND_ERROR || known.reason() == Reason.NODE_LOST) {
      LOG.warn(known.getMessage(), known.getCause());
    }
    return known;
  }
}
