package dev.freshet.server.job;

import dev.freshet.server.history.JobRecord;
import dev.freshet.server.history.JobSpec;
import dev.freshet.storage.error.FreshetException;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import org.slf4j.event.Level;

/// What the log says of jobs. SQL stays out of it, since it holds users' values; the job's id finds
/// it in the history.
final class JobLog {
  private static final Logger LOG = LoggerFactory.getLogger(JobLog.class);
  private static final Duration LONG_JOB = Duration.ofSeconds(10);

  private JobLog() {}

  /// As [Failures#report], with the job named on what that logs.
  static FreshetException report(JobSpec job, Throwable failure) {
    try (var _ = MDC.putCloseable("job", job.fullId())) {
      return Failures.report(failure);
    }
  }

  static void ended(JobRecord job, String outcome, long millis) {
    Level level = millis >= LONG_JOB.toMillis() ? Level.INFO : Level.DEBUG;
    if (LOG.isEnabledForLevel(level)) {
      try (var _ = MDC.putCloseable("job", job.spec().fullId());
          var _ = MDC.putCloseable("user", job.spec().user());
          var _ = MDC.putCloseable("outcome", outcome);
          var _ = MDC.putCloseable("ms", Long.toString(millis))) {
        LOG.atLevel(level).log("The {} job has ended", job.spec().kind().field());
      }
    }
  }
}
